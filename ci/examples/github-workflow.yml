# Copy to .github/workflows/opencl.yml. The runner needs clreport, and the repository a baseline:
#   clreport --reproducible --anonymous -o opencl/baseline.json
name: OpenCL
on:
  pull_request:
  schedule:
    - cron: "17 4 * * *"
permissions:
  contents: read
jobs:
  snapshot:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
      - name: Snapshot the machine
        # With 3, a driver broke off but the report is written. The diff then says so, and fails.
        run: clreport -o report.json || test $? -eq 3
      - name: Keep the report
        uses: actions/upload-artifact@v4
        with:
          name: opencl-report
          path: report.json
      - name: Compare with the baseline
        # An output that is named by its descriptor is appended to, not replaced.
        run: >
          clreport diff opencl/baseline.json report.json --policy opencl/policy.yaml
          -f github --also markdown:/dev/fd/3 3>>"$GITHUB_STEP_SUMMARY"
      - name: Check the requirements
        run: clreport check report.json --policy opencl/policy.yaml -f github
