# The same gate as github-workflow.yml, through the action. Copy this to .github/workflows/opencl.yml,
# and the folder ci/action to .github/actions/clreport.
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
      - uses: ./.github/actions/clreport
        with:
          baseline: opencl/baseline.json
          policy: opencl/policy.yaml
