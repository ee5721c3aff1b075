name: mwrs
description: Check the manifests of a pull request, and report what its merge does to multi-cluster rollouts
branding:
  icon: layers
  color: blue

inputs:
  paths:
    description: Files or folders with manifests, one on each line (-f)
  kustomize:
    description: Folders to render with Kustomize, one on each line (-k)
  render:
    description: A shell command that prints manifests, such as helm template (--render)
  kubeconfig:
    description: The contents of a read-only kubeconfig for the hub. Take it from a secret
  base:
    description: A snapshot of the hub. It is used when kubeconfig is empty
  fail-on:
    description: The gates of mwrs diff, separated by commas, or "none"
    default: deletes,prunes,errors
  args:
    description: More flags for mwrs diff
  check-args:
    description: More flags for mwrs check
  approve-label:
    description: The label that accepts the deletions and gaps that the report lists. Empty turns approval off
    default: mwrs-approved
  name:
    description: A name for the heading of the report, if a workflow uses this action more than once
  version:
    description: >-
      A release such as v0.1.0, "source" to build the action's checkout, or "path" for the mwrs on PATH.
      By default it is the version in the action's checkout
  github-token:
    description: The token that writes the comment and removes the label
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    # One step, so that a failed installation replaces the comment too.
    - name: Review the rollouts
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/review/github.sh"'
      env:
        MWRS_PATHS: ${{ inputs.paths }}
        MWRS_KUSTOMIZE: ${{ inputs.kustomize }}
        MWRS_RENDER: ${{ inputs.render }}
        MWRS_KUBECONFIG: ${{ inputs.kubeconfig }}
        MWRS_BASE: ${{ inputs.base }}
        MWRS_FAIL_ON: ${{ inputs.fail-on }}
        MWRS_ARGS: ${{ inputs.args }}
        MWRS_CHECK_ARGS: ${{ inputs.check-args }}
        MWRS_APPROVE_LABEL: ${{ inputs.approve-label }}
        MWRS_NAME: ${{ inputs.name }}
        MWRS_VERSION: ${{ inputs.version }}
        MWRS_GITHUB_TOKEN: ${{ inputs.github-token }}
        MWRS_REPOSITORY: ${{ github.action_repository }}
        MWRS_JOB_STATUS: ${{ job.status }}
        MWRS_MATRIX: ${{ toJSON(matrix) }}
