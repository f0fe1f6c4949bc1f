name: clreport
description: Compare this runner's OpenCL devices with a baseline, and check a policy's requirements.
inputs:
  baseline:
    description: The report to compare with.
    required: true
  policy:
    description: A policy file. Its requirements are checked too.
    default: ""
  kernels:
    description: Files of OpenCL C to build on each device, one on a line.
    default: ""
  build-options:
    description: The compiler's options for them.
    default: ""
  artifact:
    description: The name of the artifact with the report. Give each job of a matrix its own.
    default: opencl-report
  clreport:
    description: The program, if it is not on the PATH.
    default: clreport
outputs:
  report:
    description: The path of this runner's report.
    value: ${{ steps.compare.outputs.report }}
runs:
  using: composite
  steps:
    - name: Compare with the baseline
      id: compare
      shell: bash
      # Inputs go through the environment, so that none is ever read as code.
      env:
        BASELINE: ${{ inputs.baseline }}
        POLICY: ${{ inputs.policy }}
        KERNELS: ${{ inputs.kernels }}
        BUILD_OPTIONS: ${{ inputs.build-options }}
        CLREPORT: ${{ inputs.clreport }}
      run: bash "$GITHUB_ACTION_PATH/compare"
    - name: Keep the report
      if: ${{ !cancelled() && steps.compare.outputs.report != '' }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.compare.outputs.folder }}
