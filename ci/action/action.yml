name: clreport
description: Check this runner's OpenCL devices against a policy, and compare them with a baseline.
inputs:
  baseline:
    description: The report to compare with. Without one, only the policy is checked.
    default: ""
  policy:
    description: A policy file. Its requirements and kernels are checked too.
    default: ""
  any-machine:
    description: If true, judge the driver and not the processor or memory of the runner.
    default: "false"
  fail-on:
    description: The mildest finding that fails, which is regression, warning, change or never.
    default: ""
  kernels:
    description: Files, folders or patterns of OpenCL C to build on each device, one on a line.
    default: ""
  build-options:
    description: The compiler's options for them.
    default: ""
  artifact:
    description: The name of the artifact with the report. Give each job of a matrix its own.
    default: opencl-report
  clreport:
    description: The program. By default it is taken from the PATH, or else built from this checkout.
    default: clreport
outputs:
  report:
    description: The path of this runner's report.
    value: ${{ steps.compare.outputs.report }}
runs:
  using: composite
  steps:
    - name: Judge this runner
      id: compare
      shell: bash
      # Inputs go through the environment, so that none is ever read as code.
      env:
        BASELINE: ${{ inputs.baseline }}
        POLICY: ${{ inputs.policy }}
        ANY_MACHINE: ${{ inputs.any-machine }}
        FAIL_ON: ${{ inputs.fail-on }}
        KERNELS: ${{ inputs.kernels }}
        BUILD_OPTIONS: ${{ inputs.build-options }}
        CLREPORT: ${{ inputs.clreport }}
      run: bash "$GITHUB_ACTION_PATH/compare"
    - name: Keep the report
      if: ${{ !cancelled() && steps.compare.outputs.report != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.compare.outputs.folder }}
