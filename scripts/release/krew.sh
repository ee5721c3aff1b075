#!/usr/bin/env bash
# Prints the krew manifest of a release: krew.yaml with the address, the tag and the checksums.
set -euo pipefail
[ $# -eq 3 ] || { echo "usage: krew.sh REPOSITORY_URL TAG SHA256SUMS" >&2; exit 2; }

manifest=$(grep -v '^#' "$(dirname "$0")/krew.yaml")
manifest=${manifest//@REPOSITORY_URL@/"$1"}
manifest=${manifest//@TAG@/"$2"}
while read -r sum archive; do
  manifest=${manifest//"@$archive@"/"$sum"}
done < "$3"

if grep '@.*@' <<< "$manifest" >&2; then
  echo "error: $3 has no checksum for these archives" >&2
  exit 1
fi
printf '%s\n' "$manifest"
