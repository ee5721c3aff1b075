#!/usr/bin/env bash
# The GitHub Action: reviews a pull request, and keeps one comment up to date. action.yml lists the inputs.
# shellcheck source-path=SCRIPTDIR source=review.sh
source "$(dirname "$0")/review.sh"

# A renderer or a build inherits neither secret.
token=$MWRS_GITHUB_TOKEN credentials=$MWRS_KUBECONFIG
unset MWRS_GITHUB_TOKEN MWRS_KUBECONFIG
log_format=github error_prefix='::error title=mwrs::'
how_to_approve="set the label \`$label\`."
repository=repos/$GITHUB_REPOSITORY
number='' marker='' checkout='' is_job_sound=false

with_token() {
  GH_HOST=${GITHUB_SERVER_URL#*://} GH_TOKEN=$token GH_ENTERPRISE_TOKEN=$token "$@"
}

api() {
  with_token gh api "$@"
}

# The checkout may have kept no credentials.
remote_git() {
  with_token git -c credential.helper= -c 'credential.helper=!gh auth git-credential' "$@"
}

fetch() {
  remote_git fetch --quiet --no-tags "$@"
}

event() {
  jq -r "$1 // empty" "$GITHUB_EVENT_PATH"
}

# Each use of the action has a comment of its own. The folder counts the equal uses of one job.
choose_marker() {
  local use
  use=$(digest "${MWRS_NAME:-$MWRS_PATHS $MWRS_KUSTOMIZE $MWRS_RENDER}")
  while [ -e "$RUNNER_TEMP/mwrs-use-$use" ]; do use=$(digest "$use"); done
  mkdir "$RUNNER_TEMP/mwrs-use-$use"
  job_marker="<!-- mwrs-review:$(digest "$GITHUB_WORKFLOW" "$GITHUB_JOB" "$MWRS_MATRIX"):"
  marker="$job_marker$use -->"
}

# Anyone can quote the marker, so the author must be the token's own account too. When a commit
# edits the inputs, the use has no comment yet, and takes over one that its job wrote earlier.
find_comment() {
  local me
  me=$(api graphql --raw-field 'query={viewer{login}}' | jq -er .data.viewer.login) &&
    api --paginate "$repository/issues/$number/comments?per_page=100" |
    jq -s --arg me "$me" --arg job "$job_marker" --arg marker "$marker" --arg head "$head" '
      map(.[] | select(.user.login == $me and (.body | startswith($job))))
      | (map(select(.body | startswith($marker))) | last) // (map(select(.body | contains($head) | not)) | last) // {}
    ' > "$work/found.json" && mv "$work/found.json" "$work/old.json"
}

read_pull() {
  api "$repository/pulls/$number" > "$work/pull.json"
}

is_newest() {
  [ "$(jq -r '.head.sha + " " + .base.ref' "$work/pull.json")" = "$head $target" ]
}

# write_comment FILE. A slow or repeated run must not cover the report of a newer commit.
write_comment() {
  local comment record
  read_pull || return 1
  if ! is_newest; then
    echo "The pull request has changed since this run began, so the comment is left to the newer run."
    return 0
  fi
  find_comment && comment=$(jq -r '.id // empty' "$work/old.json") && record=$(next_record) || return 1
  jq -Rs --arg top "$marker$record" '{body: ($top + "\n\n" + .)}' "$1" > "$work/body.json" || return 1
  if [ -n "$comment" ]; then
    api --method PATCH "$repository/issues/comments/$comment" --input "$work/body.json" > /dev/null
  else
    api --method POST "$repository/issues/$number/comments" --input "$work/body.json" > /dev/null
  fi
}

keep_report() {
  [ "$verdict" -eq 0 ] || ! $is_job_sound || touch "$RUNNER_TEMP/mwrs-review-failed"
  # A summary holds 1 MiB, and a character has up to 4 bytes.
  shorten 250000 "$work/report.md" "Run mwrs diff yourself for all of it." >> "$GITHUB_STEP_SUMMARY" || return 1
  # Later steps expect the files that the job checked out.
  [ -z "$checkout" ] || check_out "$checkout"
}

publish() {
  if [ -z "$marker" ] || [ -n "$ahead" ] || retry write_comment "$work/comment.md"; then
    return 0
  elif $is_fork; then
    echo "::notice title=mwrs::A pull request from a fork cannot be commented on. The report is in the job summary."
  else
    complain "The comment could not be written, and an old one may be wrong. The job needs 'pull-requests: write'."
    return 1
  fi
}

# read_label_time NAME writes when the label was last set.
read_label_time() {
  api --paginate "$repository/issues/$number/events?per_page=100" | jq -rs --arg name "$1" \
    'map(.[] | select(.event == "labeled" and .label.name == $name).created_at) | max // empty' > "$work/time"
}

judge_label() {
  local present
  [ -n "$label" ] && is_newest || return 0
  # A fork has no comment to record its report, so its label names the report's key.
  jq -r --arg start "$label-" '.labels[].name | select(startswith($start)) | ltrimstr($start)' "$work/pull.json" > "$work/approved"
  present=$(jq -r --arg name "$label" \
    '[.labels[].name | select(ascii_downcase == ($name | ascii_downcase))][0] // empty' "$work/pull.json")
  [ -n "$present" ] || return 0

  label_state=early
  if ! { retry find_comment && retry read_label_time "$present"; }; then
    label_state=absent
    label_is_unreadable
    return 0
  fi
  label_time=$(cat "$work/time")
  if [ "$(event .action)" = synchronize ] && ! jq -e --arg head "$head" '.body // "" | contains($head)' "$work/old.json" > /dev/null &&
    api --method DELETE "$repository/issues/$number/labels/$(jq -rn --arg name "$present" '$name | @uri')" > /dev/null; then
    label_state=absent
    note "The label \`$label\` was removed, because it does not cover new commits."
  fi
}

# GitHub checks out a merge of the pull request, which it may have made hours ago.
find_merge() {
  local parents tip
  parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p') ||
    stop "There is no checkout. Put actions/checkout before this action."
  [ "${parents#*$'\n'}" = "$head" ] && [ "$parents" != "$head" ] ||
    stop "The checkout is not the merge of this pull request. Use actions/checkout without 'ref'."
  since=${parents%%$'\n'*}
  tip=$(retry remote_git ls-remote origin "refs/heads/$target") || stop "The target branch could not be fetched."
  if [ "$tip" != "$since"$'\t'"refs/heads/$target" ]; then
    checkout=$(git rev-parse HEAD)
    fetch_target origin
    merge_target "$head"
  elif ! git rev-parse --quiet --verify 'HEAD^1' > /dev/null; then
    retry fetch --depth=2 origin "$(git rev-parse HEAD)" ||
      stop "The checkout is shallow, and git could not fetch more. Give actions/checkout 'fetch-depth: 2'."
  fi
}

# The step also runs after a failure, to replace the old verdict. The files may then be missing or stale.
# A review that failed, as for another hub, is no such reason.
require_sound_job() {
  [ "$MWRS_JOB_STATUS" != cancelled ] || stop "The job was cancelled before the review."
  [ "$MWRS_JOB_STATUS" != failure ] || [ -e "$RUNNER_TEMP/mwrs-review-failed" ] ||
    stop "An earlier step of the job failed, so nothing was judged."
  is_job_sound=true
}

# The comment and the job's result stay as they were when the pull request was merged.
leave_if_merged() {
  if jq -e "$1.merged" "$2" > /dev/null; then
    echo "The pull request is merged, so its report is left as it is."
    leave
  fi
}

start_pull_request() {
  leave_if_merged .pull_request "$GITHUB_EVENT_PATH"
  number=$(event .pull_request.number) head=$(event .pull_request.head.sha) target=$(event .pull_request.base.ref)
  [ "$(event .pull_request.head.repo.full_name)" = "$GITHUB_REPOSITORY" ] || is_fork=true
  choose_marker
  if retry read_pull; then
    leave_if_merged '' "$work/pull.json"
    judge_label
  else
    label_is_unreadable
  fi
  # Now, because a job that is killed later cannot replace the old verdict.
  pending > "$work/pending.md"
  write_comment "$work/pending.md" 2> /dev/null || true
  require_sound_job
  find_merge
}

# The queue reads the approval in the pull request's comment, and writes no comment.
start_merge_group() {
  ahead=$(event .merge_group.base_sha) target=$(event '.merge_group.base_ref | ltrimstr("refs/heads/")')
  # Only the name of the queue's branch tells which pull request it is for.
  number=$(event '.merge_group.head_ref | capture("/pr-(?<number>[0-9]+)-[0-9a-f]+$").number')
  require_sound_job
  [ "$(git rev-parse HEAD)" = "$(event .merge_group.head_sha)" ] ||
    stop "The checkout is not the result of the queue. Use actions/checkout without 'ref'."
  choose_marker
  if retry read_pull; then
    head=$(jq -r .head.sha "$work/pull.json")
    judge_label
  else
    label_is_unreadable
  fi
  fetch_target origin
}

require git jq gh
case $GITHUB_EVENT_NAME in
  pull_request) start_pull_request ;;
  merge_group) start_merge_group ;;
  # pull_request_target would give the hub's credentials to a fork.
  *) stop "This action works only for the event pull_request, and for merge_group." ;;
esac

folder=$RUNNER_TEMP/mwrs-$(digest "$MWRS_REPOSITORY" "$MWRS_VERSION" "$scripts")
install_mwrs "${MWRS_REPOSITORY:+$GITHUB_SERVER_URL/$MWRS_REPOSITORY}" "$folder"
[ "$MWRS_VERSION" = path ] || echo "$folder" >> "$GITHUB_PATH"

if [ -n "$credentials" ]; then
  kubeconfig=$work/kubeconfig
  (umask 077 && printf '%s\n' "$credentials" > "$kubeconfig")
fi
review
