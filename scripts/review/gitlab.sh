#!/usr/bin/env bash
# The GitLab job: reviews the result of a merge request. docs/ci/gitlab.md lists the variables.
# shellcheck source-path=SCRIPTDIR source=review.sh
source "$(dirname "$0")/review.sh"

# A renderer or a build inherits neither secret.
token=$MWRS_GITLAB_TOKEN kubeconfig=$HUB_KUBECONFIG
unset MWRS_GITLAB_TOKEN HUB_KUBECONFIG
head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
how_to_approve="set the label \`$label\` and run this job again."
request=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID
marker='' comment=''

# api PATH FLAGS... The token goes through stdin, as other processes can read arguments.
api() {
  curl --silent --show-error --fail --max-time 60 --header @- --url "$CI_API_V4_URL/$1" "${@:2}" <<< "PRIVATE-TOKEN: $token"
}

# Prints the items of every page.
list() {
  local page=1 items
  while items=$(api "$request/$1?per_page=100&page=$page") || return 1; do
    jq '.[]' <<< "$items" || return 1
    [ "$(jq length <<< "$items")" -eq 100 ] || return 0
    page=$((page + 1))
  done
}

# Anyone can quote the marker, so the author must be the token's own account too.
find_comment() {
  local me
  me=$(api user | jq -e .id) &&
    comment=$(list notes | jq -s --argjson me "$me" --arg marker "$marker" \
      'map(select(.author.id == $me and (.body | startswith($marker))).id) | max // empty')
}

# write_comment FILE. A slow or repeated job must not cover the report of a newer commit.
write_comment() {
  local newest
  newest=$(api "$request" | jq -er .sha) || return 1
  if [ "$newest" != "$head" ]; then
    echo "The merge request has a newer commit, so the comment is left to the job for that commit."
    return 0
  fi
  [ -n "$comment" ] || find_comment || return 1
  # GitLab takes a line that starts with a slash for a command.
  sed 's|^/|\\/|' "$1" | jq -Rs --arg top "$marker" '{body: ($top + "\n\n" + .)}' > "$work/body.json" || return 1
  local method=POST
  [ -z "$comment" ] || method=PUT
  api "$request/notes${comment:+/$comment}" --request "$method" \
    --header 'Content-Type: application/json' --data-binary "@$work/body.json" > /dev/null
}

keep_report() {
  cat "$work/notes.md"
  cp "$work/report.md" mwrs-report.md
}

publish() {
  if [ -n "$marker" ] && ! write_comment "$work/comment.md"; then
    complain "The comment could not be written, and an old one may be wrong. MWRS_GITLAB_TOKEN needs the scope 'api'."
    return 1
  fi
}

# Each push makes a new version of the merge request. The label counts if it was set after the last one.
judge_label() {
  local state
  { list versions > "$work/versions.json" && list resource_label_events > "$work/events.json"; } ||
    stop "The labels of the merge request could not be read. MWRS_GITLAB_TOKEN needs the scope 'api'."
  state=$(TZ=UTC jq -rn --arg name "$label" --arg head "$head" \
    --slurpfile versions "$work/versions.json" --slurpfile events "$work/events.json" '
    def seconds: .created_at | capture("^(?<time>.{19})(?<part>\\.\\d+)?(Z|(?<sign>[-+])(?<h>\\d\\d):(?<m>\\d\\d))$")
      | (.time + "Z" | fromdate) + ("0" + .part | tonumber)
        - (if .sign == "-" then -60 else 60 end) * ((.h // 0 | tonumber) * 60 + (.m // 0 | tonumber));
    ($versions | max_by(.id)) as $push | ($events | map(select(.label.name == $name)) | max_by(.id)) as $set
    | if $set.action != "add" then "absent"
      elif $push.head_commit_sha == $head and ($set | seconds) > ($push | seconds) then "current"
      else "old" end')
  if [ "$state" = current ]; then
    is_approved=true
  elif [ "$state" != absent ]; then
    note "The label \`$label\` is ignored, because it was not set for this commit."
    how_to_approve="remove the label \`$label\`, set it again, and run this job again."
  fi
}

# A merge request pipeline checks out the source branch, which may lack what the target has gained.
merge_target() {
  local remote=origin
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    git fetch --quiet --no-tags --unshallow origin "$CI_COMMIT_SHA" ||
      stop "The checkout is shallow, and git could not fetch more. Set GIT_DEPTH to 0."
  fi
  # In a fork, origin is the fork.
  [ "$CI_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ] || remote=$CI_MERGE_REQUEST_PROJECT_URL.git
  git fetch --quiet --no-tags "$remote" "refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" ||
    stop "The target branch could not be fetched."
  since=$(git rev-parse FETCH_HEAD)
  git checkout --quiet --detach
  if ! git -c user.name=mwrs -c user.email=mwrs@example.invalid merge --quiet --no-edit --no-verify --no-gpg-sign "$since"; then
    git merge --abort || true
    stop "The branch does not merge into its target, so there is no result to judge. Resolve the conflicts."
  fi
}

require git jq curl
[ -n "$CI_MERGE_REQUEST_IID" ] || stop "This job works only in a merge request pipeline."
if [ -n "$token" ]; then
  marker="<!-- mwrs-review:$(digest "$CI_JOB_NAME") -->"
  # Now, because a job that is killed later cannot replace the old verdict.
  pending > "$work/pending.md"
  write_comment "$work/pending.md" || true
  [ -z "$label" ] || judge_label
else
  how_to_approve="set the label \`$label\`. It counts only if the job has MWRS_GITLAB_TOKEN, which shows when it was set."
fi

# Otherwise mwrs would print the kubeconfig, as the name of a file that it cannot find.
[ -z "$kubeconfig" ] || [ -f "$kubeconfig" ] || stop "HUB_KUBECONFIG must be a variable of type File."
merge_target
install_mwrs "$MWRS_REPOSITORY" "$work/bin"
review
