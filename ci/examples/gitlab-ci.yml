# Include from .gitlab-ci.yml. The runner needs clreport, and the repository a baseline:
#   clreport diff opencl/baseline.json --policy opencl/policy.yaml --update
opencl:
  tags: [gpu]
  script:
    - >
      clreport diff opencl/baseline.json --policy opencl/policy.yaml --check
      --save report.json --also opencl.xml
  artifacts:
    when: always
    paths: [report.json]
    reports:
      junit: [opencl.xml]
