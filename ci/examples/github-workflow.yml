# Copy to .github/workflows/opencl.yml. The runner needs clreport, and the repository a baseline:
#   clreport --reproducible --anonymous -o opencl/baseline.json
name: OpenCL
# Not pull_request: a stranger's pull request would run on your machine, and could edit any
# condition in this file away. Your own branches get the check through their pushes.
on:
  push:
  schedule:
    - cron: "17 4 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  snapshot:
    runs-on: [self-hosted, linux]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Compare with the baseline
        # An output that is named by its descriptor is appended to, not replaced.
        run: >
          clreport diff opencl/baseline.json --save report.json --reproducible --anonymous
          --policy opencl/policy.yaml -f github --also markdown:/dev/fd/3 3>>"$GITHUB_STEP_SUMMARY"
      - name: Check the requirements
        run: clreport check report.json --policy opencl/policy.yaml -f github
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: opencl-report
          path: report.json
