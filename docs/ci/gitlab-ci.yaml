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
    # The folder is gone once its last manifest is, which diff reports.
    - test ! -e manifests || mwrs check -f manifests --allow-empty

diff-rollouts:
  extends: .mwrs
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $HUB_KUBECONFIG
  variables:
    GIT_DEPTH: "0"
  script:
    - >
      mwrs diff --kubeconfig "$HUB_KUBECONFIG" -f manifests --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
      --fail-on deletes,errors -o markdown > diff.md
  after_script:
    - cat diff.md
  artifacts:
    when: always
    expose_as: rollout diff
    paths: [diff.md]
