#!/usr/bin/env bash
# Puts mwrs into FOLDER: the binary of a release, or a build of this checkout if there is no such release.
# VERSION is a release such as v0.1.0, or `source`. An empty one is the version of this checkout.
set -euo pipefail
[ $# -eq 3 ] || { echo "usage: install.sh REPOSITORY_URL VERSION FOLDER" >&2; exit 2; }

checkout=$(cd "$(dirname "$0")/.." && pwd)
repository=${1%/} folder=$3
version=${2:-$(sed -n '/^version = /{s/.*"\(.*\)"/\1/p;q;}' "$checkout/Cargo.toml")}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

fail() {
  echo "error: $1" >&2
  exit 1
}

deliver() {
  mkdir -p "$folder"
  install -m 755 "$1" "$folder/mwrs"
  exit
}

build() {
  echo "$1 Building mwrs from $checkout, which takes minutes." >&2
  command -v cargo > /dev/null || fail "that needs Rust, and cargo is not on PATH"
  # From there, so that the Cargo settings of the repository under review do not count.
  (cd "$checkout" && cargo install --locked --path . --root "$stage")
  deliver "$stage/bin/mwrs"
}

# Prints the HTTP status.
download() {
  curl --silent --show-error --location --retry 2 --connect-timeout 30 --max-time 300 \
    --write-out '%{http_code}' --output "$stage/$1" --url "${repository%.git}/releases/download/$tag/$1"
}

[ "$version" != source ] || build "The version is 'source'."
[[ $version =~ ^v?[0-9]+\.[0-9]+\.[0-9]+[-.0-9A-Za-z]*$ ]] || fail "'$version' is not a version such as v0.1.0"
tag=v${version#v}
[ -n "$repository" ] || build "No repository is known."

case $(uname -sm) in
  "Linux x86_64") name=mwrs-x86_64-unknown-linux-musl ;;
  "Linux aarch64") name=mwrs-aarch64-unknown-linux-musl ;;
  "Darwin x86_64") name=mwrs-x86_64-apple-darwin ;;
  "Darwin arm64") name=mwrs-aarch64-apple-darwin ;;
  *) build "This script installs no release on $(uname -sm)." ;;
esac

status=$(download SHA256SUMS)
[ "$status" != 404 ] || build "There is no public release $tag."
[ "$status" = 200 ] || fail "the download of SHA256SUMS ended with HTTP $status"
status=$(download "$name.tar.gz")
[ "$status" = 200 ] || fail "the download of $name.tar.gz ended with HTTP $status"

cd "$stage"
sum=$(sha256sum "$name.tar.gz" 2> /dev/null || shasum -a 256 "$name.tar.gz")
grep -qxF "$sum" SHA256SUMS || fail "the checksum of $name.tar.gz is not the one in SHA256SUMS"
tar -xzf "$name.tar.gz" "$name/mwrs"
cd "$OLDPWD"
deliver "$stage/$name/mwrs"
