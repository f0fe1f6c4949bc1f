# What check, diff --check and fleet require of one and the same device.
require:
  - cl_khr_fp64
  - max_mem_alloc_size >= 256 MiB
  - version >= 1.2

# How diff and fleet judge.
fail_on: regression
tolerances:
  global_mem_size: 5%
severities:
  - {property: max_clock_frequency, severity: info}
accept:
  - rule: extension-lost
    item: cl_khr_gl_*
    reason: The runners have no display.
