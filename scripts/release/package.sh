#!/usr/bin/env bash
# Packs one binary with its completions and man pages, and adds the archive to FOLDER/SHA256SUMS.
# Run it at the top of the repository, on Linux.
set -euo pipefail
[ $# -eq 3 ] || { echo "usage: package.sh TARGET BINARY FOLDER" >&2; exit 2; }
target=$1 binary=$2 name=mwrs-$1

mkdir -p "$3"
out=$(cd "$3" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/$name"
cp -R LICENSE README.md completions man "$stage/$name"

case $target in
  *-windows-*)
    archive=$name.zip
    install -m 755 "$binary" "$stage/$name/mwrs.exe"
    (cd "$stage" && zip -qr "$archive" "$name")
    ;;
  *)
    archive=$name.tar.gz
    install -m 755 "$binary" "$stage/$name/mwrs"
    tar -C "$stage" --owner=0 --group=0 --numeric-owner -czf "$stage/$archive" "$name"
    ;;
esac

mv "$stage/$archive" "$out"
cd "$out"
sha256sum mwrs-* > SHA256SUMS
