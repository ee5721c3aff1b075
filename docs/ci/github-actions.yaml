# Save as .github/workflows/rollouts.yaml. The secret HUB_KUBECONFIG holds a read-only kubeconfig.
name: rollouts
on:
  pull_request:
    # A label approves deletions, and an edit can change the target branch.
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:

# The runs of one pull request write the same comment, so they take turns.
concurrency: rollouts-${{ github.event.pull_request.number || github.ref }}

jobs:
  review:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/mwrs@v0.1.0
        # If an earlier step fails, this one replaces the old verdict with an error.
        if: always()
        with:
          paths: manifests
          kubeconfig: ${{ secrets.HUB_KUBECONFIG }}
