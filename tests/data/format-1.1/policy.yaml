# Frozen: every later release must read this as release 0.2.0 did.
schema: clreport-policy
schema_version: "1.1"
require:
  - cl_amd_fp64 or cl_khr_fp64
  - card.link_width >= 16
  - host.kernel >= 6.8
  - label.rack = r7
  - measured_fp32 >= 50 TFLOPS
count: all
groups:
  - {hosts: label.rack=b4, count: 8}
  - {hosts: [label.rack=r7, host.memory>=64GiB], require: name~H100, count: 1}
tolerances:
  max_clock_frequency:
    - 10 MHz
    - {within: 20%, devices: name~H100}
    - {within: 90%, devices: name~Laptop}
accept:
  - rule: limit-reduced
    property: [max_samplers, max_constant_args]
    down_to: 8
    count: 1
    device: =NVIDIA H100 80GB HBM3
    platform: NVIDIA
    host: gpu-0*
    reason: a known limit
  - {rule: extension-lost, item: cl_khr_fp64, with: [double_fp_config], reason: too narrow to hold}
