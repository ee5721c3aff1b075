# shellcheck shell=bash
# What github.sh and gitlab.sh share: run check and diff, and end in one report and one exit code.
# However the run ends, the caller's `publish` gets $work/comment.md, and its `keep_report` $work/report.md.
# They run in a trap, where a `return` with no number gives the status from before the trap.
# Written for bash 3.2 too, which macOS has, and where `set -u` refuses an empty array.
set -eo pipefail

# In characters. GitHub refuses a longer comment.
readonly COMMENT_SIZE=65536 RECORD_SIZE=7000 CHECK_SIZE=12000 DIFF_SIZE=46000

scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
touch "$work"/{notes,check,diff}.md "$work"/{approved,diff.json}
echo '{}' > "$work/old.json"
# Never empty, as not every grep reads an empty list of patterns in the same way.
echo :: > "$work/annotated"
trap finish EXIT
trap 'exit 2' INT TERM

label=${MWRS_APPROVE_LABEL-mwrs-approved}
fail_on=${MWRS_FAIL_ON-deletes,prunes,errors}
fail_on=${fail_on//[[:space:]]/}

# The caller sets these. In a merge queue, `ahead` is the commit that has the requests ahead of this one.
head='' target='' since='' ahead='' kubeconfig='' log_format=table error_prefix='error: '
# The label is absent, current, or early until mwrs finds a report from before `label_time`.
label_state=absent label_time='' how_to_approve='' then_rerun='' is_fork=false

# shellcheck source-path=SCRIPTDIR source=approval.sh
source "$scripts/review/approval.sh"

# 0 passed, 1 failed, 2 could not be judged. Only a review that reaches its end lowers it.
verdict=2 check_status=0 diff_status=0 has_hub=true

note() {
  printf '%s\n\n' "$1" >> "$work/notes.md"
}

complain() {
  printf '%s%s\n' "$error_prefix" "$1"
}

stop() {
  complain "$1"
  note "$1"
  exit 2
}

digest() {
  printf '%s\0' "$@" | git hash-object --stdin
}

# Forges answer 502 now and then.
retry() {
  "$@" || { sleep 1 && "$@"; } || { sleep 2 && "$@"; }
}

require() {
  local program
  for program; do
    command -v "$program" > /dev/null || stop "The review needs $program, which is not on PATH."
  done
}

# install_mwrs REPOSITORY_URL FOLDER
install_mwrs() {
  if [ "$MWRS_VERSION" = path ]; then
    require mwrs
    mwrs=mwrs
  else
    mwrs=$2/mwrs
    [ -x "$mwrs" ] || "$scripts/install.sh" "$1" "$MWRS_VERSION" "$2" ||
      stop "mwrs could not be installed. The log of the job says why."
  fi
}

# fetch_target REMOTE sets `since` to the tip of the target branch. The caller has `fetch`.
fetch_target() {
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
    retry fetch --unshallow origin "$(git rev-parse HEAD)" ||
      stop "The checkout is shallow, and git could not fetch its history."
  fi
  retry fetch "$1" "refs/heads/$target" || stop "The target branch could not be fetched."
  since=$(git rev-parse FETCH_HEAD)
}

check_out() {
  git checkout --quiet --detach "$1" && git submodule --quiet update --recursive
}

# merge_target COMMIT. A branch, or an old merge, may lack what the target has gained, which would look deleted.
merge_target() {
  check_out "$1" || stop "The branch could not be checked out. An earlier step may have edited its files."
  if ! git -c user.name=mwrs -c user.email=mwrs@example.invalid merge --quiet --no-edit --no-verify --no-gpg-sign "$since"; then
    git merge --abort || true
    stop "The branch does not merge into its target, so there is no result to judge. Resolve the conflicts."
  fi
  check_out HEAD || stop "The submodules of the merge could not be checked out."
}

# Sets `words`. xargs knows quotes, and unlike the shell it runs and expands nothing.
split() {
  local word
  words=()
  [[ $1 = *[![:space:]]* ]] || return 0
  xargs printf '%s\0' <<< "$1" > "$work/words" || stop "The extra flags have a quote that is not closed."
  while IFS= read -r -d '' word; do
    [ "$word" != --show-secrets ] || stop "The flag --show-secrets is refused, because the report is published."
    words+=("$word")
  done < "$work/words"
}

# add_paths FLAG LINES. A path that the change deletes has nothing to check, and diff reports it.
add_paths() {
  local path
  while read -r path; do
    [ -n "$path" ] || continue
    diff_flags+=("$1=$path")
    [ ! -e "$path" ] || check_flags+=("$1=$path")
  done <<< "$2"
}

add_manifests() {
  add_paths --filename "$MWRS_PATHS"
  add_paths --kustomize "$MWRS_KUSTOMIZE"
  if [ -n "$MWRS_RENDER" ]; then
    diff_flags+=("--render=$MWRS_RENDER")
    check_flags+=("--render=$MWRS_RENDER")
  fi
  [ ${#diff_flags[@]} -gt 0 ] || stop "No manifests are named. Set paths, kustomize or render."
}

add_hub() {
  if [ -n "$kubeconfig" ]; then
    diff_flags+=("--kubeconfig=$kubeconfig")
  elif [ -n "$MWRS_BASE" ]; then
    diff_flags+=("--base=$MWRS_BASE")
  elif ! [[ $MWRS_ARGS =~ --(kubeconfig|server|base) ]]; then
    has_hub=false
    note "**No hub was read.** The job has no kubeconfig and no snapshot, as is usual for a fork. \
Only the manifests were checked and compared. Which clusters get an update or lose a workload was not checked."
  fi
}

add_gates() {
  [ -n "$fail_on" ] || stop "The list of gates is empty. Write 'none' if you want no gate."
  if [ "$fail_on" = none ]; then
    note "No gate is set, so a deletion does not fail this job."
  else
    diff_flags+=("--fail-on=$fail_on")
  fi
}

# A runner's own kubeconfig or service account must not pass for the hub.
isolated() {
  KUBECONFIG=/dev/null "$mwrs" "$@"
}

# run VERB SIZE FLAGS... writes VERB.md, and sets `status`.
run() {
  local verb=$1 size=$2
  shift 2
  status=0
  isolated "$verb" -o "$log_format" --also "markdown=$work/$verb.md" --max-size "$size" "$@" \
    > "$work/log" 2> "$work/errors" || status=$?
  cat "$work/errors" >&2
  # diff repeats the annotations of check that the change causes.
  grep -vxFf "$work/annotated" "$work/log" || true
  grep '^::' "$work/log" >> "$work/annotated" || true

  if [ "$status" -gt 1 ] || [ ! -s "$work/$verb.md" ]; then
    status=2
    note "**\`mwrs $verb\` ended with an error.** The log of the job has the whole message."
    # A message about a live hub can name its address, and a comment is not masked as a log is.
    if [ "$verb" = check ] || ! [[ -n $kubeconfig || $MWRS_ARGS =~ --(kubeconfig|server) ]]; then
      note "$(jq -Rrs '.[:2000] | split("\n")[] | "    " + .' "$work/errors")"
    fi
  fi
}

review() {
  local check_flags=() diff_flags=() words status
  add_manifests
  add_hub
  add_gates

  split "$MWRS_CHECK_ARGS"
  if [ ${#check_flags[@]} -gt 0 ]; then
    run check "$CHECK_SIZE" --allow-empty "${check_flags[@]}" "${words[@]}"
    check_status=$status
  fi
  split "$MWRS_ARGS"
  diff_flags+=("--since=$since" "${words[@]}")
  [ -z "$ahead" ] || diff_flags+=("--ahead=$ahead")
  [ -z "$label_time" ] || diff_flags+=("--approved-at=$label_time")
  old_record > "$work/shown.json" || stop "The old comment was edited, and cannot be read. Delete it."
  run diff "$DIFF_SIZE" --approved "$work/approved" --shown "$work/shown.json" --also "json=$work/diff.json" "${diff_flags[@]}"
  diff_status=$status

  if [ "$status" -lt 2 ]; then explain_approval; else : > "$work/diff.json"; fi
  verdict=$((check_status > status ? check_status : status))
}

# heading TEXT. The commit shows a reader whether the report is current.
heading() {
  printf '## mwrs%s: %s\n\n' "${MWRS_NAME:+ ($MWRS_NAME)}" "$1"
  [ -z "$head" ] || printf 'This report is about commit %s.\n\n' "$head"
}

pending() {
  heading "no result yet"
  echo "The review has started. If this text stays, the job failed or was stopped, and the commit was not judged."
}

section() {
  [ ! -s "$work/$1.md" ] || printf -- '---\n\n**mwrs %s**\n\n%s\n\n' "$1" "$(cat "$work/$1.md")"
}

report() {
  case $verdict$has_hub in
    0true) heading passed ;;
    0false) heading "passed, but no hub was read" ;;
    1*) heading failed ;;
    *) heading "error, the change was not fully judged" ;;
  esac
  cat "$work/notes.md"
  # Failed gates come first.
  if [ "$check_status" -eq 0 ] || [ "$diff_status" -eq 1 ]; then
    section diff && section check
  else
    section check && section diff
  fi
}

# shorten SIZE FILE ADVICE. mwrs exceeds --max-size rather than leave out a deletion.
shorten() {
  jq -Rrs --argjson size "$1" --arg advice "$3" 'if length < $size then . else
    "**This report is cut short, so it may not list every deletion.** \($advice)\n\n" + .[:$size - 200]
  end' "$2"
}

# Ends the job with no report.
leave() {
  trap - EXIT
  rm -rf "$work"
  exit 0
}

finish() {
  trap - EXIT
  set +e
  report > "$work/report.md"
  shorten $((COMMENT_SIZE - RECORD_SIZE)) "$work/report.md" "See the summary or the artifact of the job." > "$work/comment.md"
  if ! publish; then
    verdict=2
    note "**The comment could not be written, so this job fails.** An old comment may be wrong."
    report > "$work/report.md"
  fi
  keep_report || verdict=2
  rm -rf "$work"
  [ "$verdict" -eq 0 ] || complain "The review of the rollouts did not pass. The report says why."
  exit "$verdict"
}
