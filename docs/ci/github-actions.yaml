# Save as .github/workflows/rollouts.yaml. The secret HUB_KUBECONFIG holds a read-only kubeconfig.
name: rollouts
on:
  pull_request:
    paths: ["manifests/**"]

jobs:
  review:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    env:
      # A fork's pull request gets no secrets, and so only the check.
      HAS_HUB: ${{ secrets.HUB_KUBECONFIG != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install mwrs
        env:
          MWRS_REPOSITORY: ${{ vars.MWRS_REPOSITORY }}
        run: cargo install --locked --git "$MWRS_REPOSITORY"
      - name: Check the manifests
        # The folder is gone once its last manifest is, which diff reports.
        run: test ! -e manifests || mwrs check -f manifests --allow-empty -o github

      - name: Compare with the hub, also if the check failed
        if: ${{ !cancelled() && env.HAS_HUB == 'true' }}
        env:
          HUB_KUBECONFIG: ${{ secrets.HUB_KUBECONFIG }}
        run: |
          printf '%s' "$HUB_KUBECONFIG" > "$RUNNER_TEMP/kubeconfig"
          mwrs diff --kubeconfig "$RUNNER_TEMP/kubeconfig" -f manifests --since "origin/$GITHUB_BASE_REF" \
            --fail-on deletes,errors -o markdown > "$RUNNER_TEMP/diff.md"
      - name: Comment, also if a gate failed
        if: ${{ !cancelled() && env.HAS_HUB == 'true' }}
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
        run: |
          [ -s "$RUNNER_TEMP/diff.md" ] || exit 0
          issues="repos/$GITHUB_REPOSITORY/issues"
          mine='.[] | select(.user.type == "Bot" and (.body | contains("<!-- mwrs:diff -->"))) | .id'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$mine" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/diff.md"
          else
            gh api "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/diff.md"
          fi
