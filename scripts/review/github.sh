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
number='' marker='' record='' is_fork=false

api() {
  GH_HOST=${GITHUB_SERVER_URL#*://} GH_TOKEN=$token GH_ENTERPRISE_TOKEN=$token gh api "$@"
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
    ' > "$work/old.json"
}

read_pull() {
  api "$repository/pulls/$number" > "$work/pull.json"
}

is_newest() {
  [ "$(jq -r '.head.sha + " " + .base.ref' "$work/pull.json")" = "$head $target" ]
}

# write_comment FILE. A slow or repeated run must not cover the report of a newer commit.
write_comment() {
  local comment
  read_pull || return 1
  if ! is_newest; then
    echo "The pull request has changed since this run began, so the comment is left to the newer run."
    return 0
  fi
  find_comment && comment=$(jq -r '.id // empty' "$work/old.json") || return 1
  jq -Rs --arg top "$marker$record" '{body: ($top + "\n\n" + .)}' "$1" > "$work/body.json" || return 1
  if [ -n "$comment" ]; then
    api --method PATCH "$repository/issues/comments/$comment" --input "$work/body.json" > /dev/null
  else
    api --method POST "$repository/issues/$number/comments" --input "$work/body.json" > /dev/null
  fi
}

keep_report() {
  # A summary holds 1 MiB, and a character has up to 4 bytes.
  shorten 250000 "$work/report.md" "Run mwrs diff yourself for all of it." >> "$GITHUB_STEP_SUMMARY"
}

publish() {
  if [ -z "$marker" ] || write_comment "$work/comment.md"; then
    return 0
  elif $is_fork; then
    echo "::notice title=mwrs::A pull request from a fork cannot be commented on. The report is in the job summary."
  else
    complain "The comment could not be written, and an old one may be wrong. The job needs 'pull-requests: write'."
    return 1
  fi
}

# The label counts for the commit that it was set on, which the comment remembers. That it is
# still there proves nothing: the run that should have removed it may never have happened.
judge_label() {
  local action approval present
  [ -n "$label" ] && is_newest || return 0
  present=$(jq -r --arg name "$label" \
    '[.labels[].name | select(ascii_downcase == ($name | ascii_downcase))][0] // empty' "$work/pull.json")
  [ -n "$present" ] || return 0

  action=$(event .action)
  approval="<!-- approved:$(digest "$head" "$target") -->"
  if [[ $action = labeled && $(event .label.name) = "$present" ]] ||
    jq -e --arg top "$marker$approval" '.body // "" | startswith($top)' "$work/old.json" > /dev/null; then
    is_approved=true record=$approval
  elif [ "$action" = synchronize ] &&
    api --method DELETE "$repository/issues/$number/labels/$(jq -rn --arg name "$present" '$name | @uri')" > /dev/null; then
    note "The label \`$label\` was removed, because it does not cover new commits."
  else
    note "The label \`$label\` is ignored, because it is not known to be set for this commit."
    how_to_approve="remove the label \`$label\` and set it again."
  fi
}

# GitHub checks out the merge of the pull request. Its first parent is the target branch.
find_target() {
  local parents
  parents=$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p') ||
    stop "There is no checkout. Put actions/checkout before this action."
  [ "${parents#*$'\n'}" = "$head" ] && [ "$parents" != "$head" ] ||
    stop "The checkout is not the merge of this pull request. Use actions/checkout without 'ref'."
  since=${parents%%$'\n'*}
  git rev-parse --quiet --verify 'HEAD^1' > /dev/null ||
    git fetch --quiet --no-tags --depth=2 origin "$(git rev-parse HEAD)" ||
    stop "The checkout is shallow, and git could not fetch more. Give actions/checkout 'fetch-depth: 2'."
}

require git jq gh
number=$(event .pull_request.number) head=$(event .pull_request.head.sha) target=$(event .pull_request.base.ref)
[ -n "$number" ] || stop "This action works only for the event pull_request."
[ "$(event .pull_request.head.repo.full_name)" = "$GITHUB_REPOSITORY" ] || is_fork=true
choose_marker
# pull_request_target would give the hub's credentials to a fork.
[ "$GITHUB_EVENT_NAME" = pull_request ] || stop "This action works only for the event pull_request."

if read_pull && find_comment; then judge_label; fi
# Now, because a job that is killed later cannot replace the old verdict.
pending > "$work/pending.md"
write_comment "$work/pending.md" 2> /dev/null || true

find_target
folder=$RUNNER_TEMP/mwrs-$(digest "$MWRS_REPOSITORY" "$MWRS_VERSION" "$scripts")
install_mwrs "${MWRS_REPOSITORY:+$GITHUB_SERVER_URL/$MWRS_REPOSITORY}" "$folder"
[ "$MWRS_VERSION" = path ] || echo "$folder" >> "$GITHUB_PATH"

if [ -n "$credentials" ]; then
  kubeconfig=$work/kubeconfig
  (umask 077 && printf '%s\n' "$credentials" > "$kubeconfig")
fi
review
