# Frozen: every later release must read this as release 0.1.0 did.
schema: clreport-policy
schema_version: "1.0"
require:
  - cl_khr_fp64
  - "!cl_khr_fp16"
  - max_mem_alloc_size >= 2 GiB
  - driver_version >= 535.104
  - name ~ H100
  - probe_kernel
count: 1
devices: type=gpu
fail_on: warning
tolerances:
  global_mem_size: 5%
  max_clock_frequency: 100 MHz
severities:
  - {rule: limit-reduced, property: max_samplers, severity: info}
accept:
  - {rule: extension-lost, property: extensions, item: cl_khr_gl_*, device: H100, reason: no display, expires: 2999-12-31}
  - {item: cl_khr_fp64, reason: long ago, expires: 2020-01-01}
