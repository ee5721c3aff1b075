# Add this to .gitlab-ci.yml. HUB_KUBECONFIG is a variable of type File, with a read-only kubeconfig.
# MWRS_GITLAB_TOKEN is a masked variable, with a project access token that has the scope api.

# Without this, the merge request's pipeline would hold only the review, and "Pipelines must succeed"
# would no longer check your other jobs. If you have a workflow already, it needs the first rule.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_COMMIT_REF_PROTECTED != "true"
      when: never
    - when: always

review-rollouts:
  image: debian:12-slim
  # A failure in an earlier stage must not skip the job, which would leave the old verdict.
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    MWRS_REPOSITORY: https://github.com/OWNER/mwrs
    MWRS_VERSION: v0.1.0
    MWRS_PATHS: manifests
    GIT_DEPTH: "0"
  before_script:
    - apt-get update && apt-get install --yes --no-install-recommends ca-certificates curl git jq
    - scripts=$(mktemp -d)
    - git clone --quiet --depth 1 --branch "$MWRS_VERSION" "$MWRS_REPOSITORY" "$scripts"
    - '"$scripts/scripts/review/gitlab.sh" --start'
    # Steps of your own go here. If one fails, the comment no longer shows the old verdict.
  script:
    - '"$scripts/scripts/review/gitlab.sh"'
  artifacts:
    when: always
    expose_as: rollout review
    paths: [mwrs-report.md]
