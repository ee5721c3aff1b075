#!/usr/bin/env bash
# A stand-in for `gh api`. It keeps pull request 7 of shop/fleet in the folder $STAND_IN.
set -euo pipefail
cd "$STAND_IN"

refuse() {
  echo "gh: $1" >&2
  exit 1
}

update() {
  jq "${@:2}" "$1" > next.json
  mv next.json "$1"
}

[ "$1" = api ] || refuse "unknown command $1"
[ "$GH_TOKEN" = workflow-token ] || refuse "HTTP 401"
shift
method=GET pages=1
while [ $# -gt 0 ]; do
  case $1 in
    --method) method=$2 && shift ;;
    --input) input=$2 && shift ;;
    --raw-field) shift ;;
    --paginate) pages=1000 ;;
    -*) refuse "unknown flag $1" ;;
    *) path=${1#repos/shop/fleet/} ;;
  esac
  shift
done
[ ! -e down ] || refuse "HTTP 502"
# A fault names the request that fails, and how often.
if [ -e fault ] && read -r times request < fault && [[ $times -gt 0 && "$method $path" = "$request"* ]]; then
  echo "$((times - 1)) $request" > fault
  refuse "HTTP 502"
fi
[ "$method" = GET ] || [ ! -e read-only ] || refuse "HTTP 403"
[ -z "${input-}" ] || [ "$(jq '.body | length' "$input")" -le 65536 ] || refuse "HTTP 422"

# Each write and each label takes one second.
if [ "$method" != GET ]; then update clock.json '. + 1'; fi
now=$(jq -r todate clock.json)

# shellcheck disable=SC2016 # These are variables of jq.
case "$method ${path%%\?*}" in
  "GET graphql") echo '{"data": {"viewer": {"login": "github-actions[bot]"}}}' ;;
  "GET pulls/7") cat pull.json ;;
  "GET issues/7/comments") jq --argjson pages "$pages" '.[:$pages][] | [.]' comments.json ;;
  "GET issues/7/events") cat events.json ;;
  "POST issues/7/comments")
    update comments.json --slurpfile new "$input" --arg now "$now" \
      '. + [$new[0] + {id: length, updated_at: $now, user: {login: "github-actions[bot]"}}]'
    ;;
  "PATCH issues/comments/"*) update comments.json --slurpfile new "$input" ".[${path##*/}] += \$new[0] + {updated_at: \"$now\"}" ;;
  "DELETE issues/7/labels/"*) update pull.json --arg name "${path##*/}" '.labels |= map(select(.name | @uri != $name))' ;;
  *) refuse "HTTP 404" ;;
esac
