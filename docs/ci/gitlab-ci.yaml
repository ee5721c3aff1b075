# Include this in .gitlab-ci.yml. HUB_KUBECONFIG is a variable of type File, with a read-only kubeconfig.
.mwrs:
  image: rust:1.95
  cache:
    key: mwrs
    paths: [.mwrs]
  before_script:
    - cargo install --locked --root .mwrs --git "$MWRS_REPOSITORY"
    - export PATH="$PWD/.mwrs/bin:$PATH"

check-rollouts:
  extends: .mwrs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - mwrs check -f manifests

diff-rollouts:
  extends: .mwrs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $HUB_KUBECONFIG
  variables:
    GIT_DEPTH: "0"
  script:
    - git worktree add --force --detach .previous "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - mkdir -p .previous/manifests
    - >
      mwrs diff --kubeconfig "$HUB_KUBECONFIG" -f manifests --previous .previous/manifests
      --fail-on deletes,errors -o markdown > diff.md
  after_script:
    - cat diff.md
  artifacts:
    when: always
    expose_as: rollout diff
    paths: [diff.md]
