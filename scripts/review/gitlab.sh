#!/usr/bin/env bash
# The GitLab job: reviews the result of a merge request. docs/ci/gitlab.md lists the variables.
# With --start it only takes back the old verdict, before the steps that may fail.
# shellcheck source-path=SCRIPTDIR source=review.sh
source "$(dirname "$0")/review.sh"

# A renderer or a build inherits neither secret.
token=$MWRS_GITLAB_TOKEN kubeconfig=$HUB_KUBECONFIG
unset MWRS_GITLAB_TOKEN HUB_KUBECONFIG
head=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA} target=$CI_MERGE_REQUEST_TARGET_BRANCH_NAME
[ "$CI_MERGE_REQUEST_EVENT_TYPE" != merge_train ] || ahead=$CI_MERGE_REQUEST_TARGET_BRANCH_SHA
then_rerun=', and run this job again'
how_to_approve="set the label \`$label\`$then_rerun."
request=projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID
marker=''

# api PATH FLAGS... The token goes through stdin, as other processes can read arguments.
api() {
  curl --silent --show-error --fail --max-time 60 --header @- --url "$CI_API_V4_URL/$1" "${@:2}" <<< "PRIVATE-TOKEN: $token"
}

fetch() {
  git fetch --quiet --no-tags "$@"
}

read_request() {
  api "$request" > "$work/request.json"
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
    list notes | jq -s --argjson me "$me" --arg marker "$marker" \
      'map(select(.author.id == $me and (.body | startswith($marker)))) | max_by(.id) // {}' > "$work/found.json" &&
    mv "$work/found.json" "$work/old.json"
}

# write_comment FILE. A slow or repeated job must not cover the report of a newer commit.
write_comment() {
  local newest comment record
  read_request && newest=$(jq -er .sha "$work/request.json") || return 1
  if [ "$newest" != "$head" ]; then
    echo "The merge request has a newer commit, so the comment is left to the job for that commit."
    return 0
  fi
  find_comment && comment=$(jq -r '.id // empty' "$work/old.json") && record=$(next_record) || return 1
  # GitLab takes a line that starts with a slash for a command.
  sed 's|^/|\\/|' "$1" | jq -Rs --arg top "$marker$record" '{body: ($top + "\n\n" + .)}' > "$work/body.json" || return 1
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
  if [ -n "$marker" ] && [ -z "$ahead" ] && ! retry write_comment "$work/comment.md"; then
    complain "The comment could not be written, and an old one may be wrong. MWRS_GITLAB_TOKEN needs the scope 'api'."
    return 1
  fi
}

# Writes when the label was set, or nothing if it is not set now.
read_label_time() {
  list resource_label_events | jq -rs --arg name "$label" \
    'map(select(.label.name == $name)) | max_by(.id) | select(.action == "add").created_at' > "$work/time"
}

judge_label() {
  if ! { retry read_label_time && retry find_comment; }; then
    label_is_unreadable
  elif [ -s "$work/time" ]; then
    label_time=$(cat "$work/time") label_state=early
  fi
}

require git jq curl
[ -n "$CI_MERGE_REQUEST_IID" ] || stop "This job works only in a merge request pipeline."
if [ -n "$token" ]; then
  marker="<!-- mwrs-review:$(digest "$CI_JOB_NAME") -->"
  retry read_request || stop "The merge request could not be read. MWRS_GITLAB_TOKEN needs the scope 'api'."
  if [ "$(jq -r .state "$work/request.json")" = merged ]; then
    echo "The merge request is merged, so its report is left as it is."
    leave
  fi
  # A train may have squashed or rebased the commit that was approved.
  [ -z "$ahead" ] || head=$(jq -r .sha "$work/request.json")
  [ -z "$label" ] || judge_label
  # Now, because a job that is killed later cannot replace the old verdict. A train writes no comment.
  pending > "$work/pending.md"
  [ -n "$ahead" ] || retry write_comment "$work/pending.md" || true
else
  how_to_approve="set the label \`$label\`. It counts only if the job has MWRS_GITLAB_TOKEN, which shows when it was set."
fi
[ "$1" != --start ] || leave

# Otherwise mwrs would print the kubeconfig, as the name of a file that it cannot find.
[ -z "$kubeconfig" ] || [ -f "$kubeconfig" ] || stop "HUB_KUBECONFIG must be a variable of type File."
# In a fork, origin is the fork.
remote=origin
[ "$CI_PROJECT_ID" = "$CI_MERGE_REQUEST_PROJECT_ID" ] || remote=$CI_MERGE_REQUEST_PROJECT_URL.git
fetch_target "$remote"
[ -n "$ahead" ] || merge_target HEAD
install_mwrs "$MWRS_REPOSITORY" "$work/bin"
review
