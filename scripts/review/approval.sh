# shellcheck shell=bash
# Carries the record of `mwrs diff --shown` from one comment to the next. mwrs decides what the label accepts.
# The forge tells when the comment was written and when the label was set, so no run has to see the label arrive,
# and no failed or cancelled run can lose it.
# The caller puts the comment in $work/old.json. These variables belong to review.sh.
# shellcheck disable=SC2154,SC2034

# A record is about one commit and one target branch.
scope() {
  digest "$head" "$target"
}

# Prints the record of the old comment. What was new in it has been shown since that comment was written.
old_record() {
  jq -c --arg scope "$(scope)" '.updated_at as $written
    | (.body // "" | split("\n")[0] // "" | capture("<!-- listed:\($scope) (?<list>\\S+) -->").list | fromjson) // []
    | map(.at //= $written)' "$work/old.json"
}

# The old record stays until there is a new report, and also if mwrs got an older one or none, as after a 502.
next_record() {
  local record
  record=$(old_record) || return 1
  if [ -s "$work/diff.json" ] && [ "$record" = "$(cat "$work/shown.json")" ]; then
    record=$(jq -c .history.shown "$work/diff.json") || return 1
  fi
  echo "<!-- listed:$(scope) $record -->"
}

label_is_unreadable() {
  note "The label \`$label\` could not be read, so it approves nothing in this run. Run the job again."
}

# Says what the label did, and what it can do.
explain_approval() {
  local reason='' key
  if [ "$label_state" = early ] && jq -e .history.approves "$work/diff.json" > /dev/null; then label_state=current; fi
  if jq -e .approval.liftsGate "$work/diff.json" > /dev/null; then
    [ "$label_state" != current ] ||
      note "**The label \`$label\` approves the deletions and gaps that the report listed when it was set.**"
    key=$(jq -r '.approval.keys[0]' "$work/diff.json")
    ! grep -qxF "$key" "$work/approved" || note "**The label \`$label-$key\` approves the deletions and gaps below.**"
    [ -z "$ahead" ] || note "The deletions and gaps that the queue has without this change do not count here."
  fi
  [ -n "$label" ] && jq -e .approval.isNeeded "$work/diff.json" > /dev/null || return 0
  if $is_fork; then
    note "To accept the deletions and gaps below, create and set the label \`$label-$(jq -r '.approval.keys[0]' "$work/diff.json")\`."
    return 0
  fi
  case $label_state in
    current) reason="This report lists more than the label \`$label\` approved. " ;;
    early) reason="The label \`$label\` is ignored, because it was set before this report. " ;;
  esac
  [ -z "$reason" ] || how_to_approve="remove the label and set it again$then_rerun."
  note "${reason}To accept the deletions and gaps below, $how_to_approve"
}
