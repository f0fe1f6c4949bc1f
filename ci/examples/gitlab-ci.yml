# Include from .gitlab-ci.yml. The runner needs clreport, and the repository a baseline:
#   clreport --reproducible --anonymous -o opencl/baseline.json
opencl:
  tags: [gpu]
  script:
    - >
      clreport diff opencl/baseline.json --save report.json --reproducible --anonymous
      --policy opencl/policy.yaml --also diff.xml
    - clreport check report.json --policy opencl/policy.yaml --also check.xml
  artifacts:
    when: always
    paths: [report.json]
    reports:
      junit: [diff.xml, check.xml]
