# Copy to .github/workflows/opencl.yml. The runner needs clreport, and the repository a baseline:
#   clreport diff opencl/baseline.json --policy opencl/policy.yaml --update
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
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Compare with the baseline, and check the policy
        run: |
          clreport diff opencl/baseline.json --policy opencl/policy.yaml --check \
            --save report.json -f github --also summary.md
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: if [ -e summary.md ]; then cat summary.md >>"$GITHUB_STEP_SUMMARY"; fi
      - name: Keep the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: opencl-report
          path: report.json
