# Frozen: every later release must read this as release 0.3.0 did.
schema: clreport-policy
schema_version: "1.2"
require:
  - cl_khr_fp64 >= 1.0
  - card.power_limit >= 650 W
  - card.mig_mode = disabled
  - "!card.row_remap_failed"
fail_on: never
any_machine: true
retired: [spare, "old-*"]
kernels:
  - kernels/c*.cl
  - {files: [kernels/scale.cl], options: -I kernels/include -DREAL=double, name: double}
tolerances:
  max_compute_units: {within: 10%, devices: platform.name~CUDA}
accept:
  - {rule: limit-reduced, property: max_mem_alloc_size, down_to: 20%, reason: a known limit}
