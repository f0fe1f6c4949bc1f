# Include from .gitlab-ci.yml. The runner needs clreport, and the repository a baseline:
#   clreport --reproducible --anonymous -o opencl/baseline.json
opencl:
  tags: [gpu]
  script:
    # With 3, a driver broke off but the report is written. The diff then says so, and fails.
    - clreport -o report.json || test $? -eq 3
    - clreport diff opencl/baseline.json report.json --policy opencl/policy.yaml --also diff.xml
    - clreport check report.json --policy opencl/policy.yaml --also check.xml
  artifacts:
    when: always
    paths: [report.json]
    reports:
      junit: [diff.xml, check.xml]
