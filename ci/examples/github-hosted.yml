# A gate on GitHub's own runners, whose processors vary, with PoCL as the driver. Copy this to
# .github/workflows/opencl.yml, and add clreport's repository as the submodule third_party/clreport.
# The action builds the program. Its first run fails, and uploads a report to commit as the baseline.
name: OpenCL
on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * *"
permissions:
  contents: read
jobs:
  opencl:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
          persist-credentials: false
      - name: Install PoCL
        run: sudo apt-get update -qq && sudo apt-get install -qq -y --no-install-recommends pocl-opencl-icd
      - uses: ./third_party/clreport/ci/action
        with:
          baseline: opencl/baseline.json
          policy: opencl/policy.yaml
          any-machine: true
