# shellcheck shell=bash
# Which report the label approves. What that accepts is up to `mwrs diff --approved`.
# The comment keeps the keys of its report, each with the time since which it has been shown, and the forge
# tells when the label was set. No run has to see the label arrive, so no failed or cancelled run can lose it.
# The caller puts the comment in $work/old.json. These variables belong to review.sh.
# shellcheck disable=SC2154,SC2034

# More keys would crowd out the report. The first key stands for the whole list, however long it is.
readonly MOST_KEYS=400

# shellcheck disable=SC2016 # These are variables of jq.
readonly RECORD='
  def seconds: capture("^(?<time>.{19})(?<part>\\.\\d+)?(Z|(?<sign>[-+])(?<h>\\d\\d):(?<m>\\d\\d))$")
    | (.time + "Z" | fromdate) + ("0" + .part | tonumber)
      - (if .sign == "-" then -60 else 60 end) * ((.h // 0 | tonumber) * 60 + (.m // 0 | tonumber));
  def record: .updated_at as $written
    | (.body // "" | split("\n")[0] // "" | capture("<!-- listed:\($scope) (?<list>\\S+) -->").list | fromjson) // []
    | map(.at //= ($written | seconds));'

# with_record FILTER FLAGS... A record is about one commit and one target branch.
with_record() {
  TZ=UTC jq -r --arg scope "$(digest "$head" "$target")" "${@:2}" "$RECORD $1" "$work/old.json"
}

# Prints the record for the next comment. Until there is a new report, the old record stays.
# shellcheck disable=SC2016
next_record() {
  with_record 'record
    | if $report == [] then . else
        $report[0].approval.keys[:$most] as $keys
        | map(.keys -= .keys - $keys) + [{keys: ($keys - map(.keys[]))}] | map(select(.keys != []))
      end
    | "<!-- listed:\($scope) \(tojson) -->"' --slurpfile report "$work/diff.json" --argjson most "$MOST_KEYS"
}

# approve TIME accepts what the comment showed when the label was set. It fails if that was nothing.
# shellcheck disable=SC2016
approve() {
  with_record 'record[] | select(.at < ($set | seconds)).keys[]' --arg set "$1" > "$work/approved" &&
    [ -s "$work/approved" ] && label_state=current
}

label_is_unreadable() {
  note "The label \`$label\` could not be read, so it approves nothing in this run. Run the job again."
}

# Says what the label did, and what it can do.
explain_approval() {
  local reason=''
  if jq -e .approval.liftsGate "$work/diff.json" > /dev/null; then
    [ "$label_state" != current ] ||
      note "**The label \`$label\` approves the deletions and gaps that the report listed when it was set.**"
    [ -z "$ahead" ] || note "The deletions and gaps that the queue has without this change do not count here."
  fi
  [ -n "$label" ] && jq -e .approval.isNeeded "$work/diff.json" > /dev/null || return 0
  case $label_state in
    current) reason="This report lists more than the label \`$label\` approved. " ;;
    early) reason="The label \`$label\` is ignored, because it was set before this report. " ;;
  esac
  [ -z "$reason" ] || how_to_approve="remove the label and set it again$then_rerun."
  note "${reason}To accept the deletions and gaps below, $how_to_approve"
}
