#!/usr/bin/env bash
# The action's install step. It puts the released binary of this source's version in $RUNNER_TEMP/zdiag/bin,
# and sets the output `installed`. That is `false` if there is no such binary, and the action then compiles one.
set -euo pipefail

no_release() {
  echo "$1 Building zdiag from source."
  echo "installed=false" >> "$GITHUB_OUTPUT"
  exit 0
}

fail() {
  echo "::error title=zdiag::$1"
  exit 1
}

# Returns 1 if the release has no such file. Any other failure ends the step.
download() {
  local status
  status=$(curl --silent --show-error --location --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$1" --write-out '%{http_code}' "$release/$1") || fail "Cannot download $1."
  [[ $status == 404 ]] && return 1
  [[ $status == 200 ]] || fail "Cannot download $1: the server answered $status."
}

version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$(dirname "$0")/../Cargo.toml" | head -n 1)
# `uses: ./` has no repository.
[[ -n ${ZDIAG_DOWNLOAD_URL:-}${ACTION_REPOSITORY:-} ]] || no_release "The action is a local copy."
release=${ZDIAG_DOWNLOAD_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) archive=zdiag-x86_64-unknown-linux-musl.tar.gz ;;
  Linux-ARM64) archive=zdiag-aarch64-unknown-linux-gnu.tar.gz ;;
  macOS-X64) archive=zdiag-x86_64-apple-darwin.tar.gz ;;
  macOS-ARM64) archive=zdiag-aarch64-apple-darwin.tar.gz ;;
  Windows-X64 | Windows-ARM64) archive=zdiag-x86_64-pc-windows-msvc.zip ;;
  *) no_release "No release has a binary for $RUNNER_OS on $RUNNER_ARCH." ;;
esac

scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
cd "$scratch"

download "$archive" || no_release "Release $version has no $archive, or is not published."
download SHA256SUMS || fail "Release $version has no SHA256SUMS, so $archive cannot be checked."
expected=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' SHA256SUMS)
# Older macOS has only shasum.
actual=$(sha256sum "$archive" 2> /dev/null || shasum -a 256 "$archive")
[[ ${actual%% *} == "$expected" ]] || fail "The checksum of $archive is not the one in SHA256SUMS."

if [[ $archive == *.zip ]]; then unzip -q "$archive"; else tar xzf "$archive"; fi
binary=$(find . -maxdepth 2 -type f \( -name zdiag -o -name zdiag.exe \))
[[ -f $binary ]] || fail "$archive has no zdiag binary."
mkdir -p "$RUNNER_TEMP/zdiag/bin"
install -m 755 "$binary" "$RUNNER_TEMP/zdiag/bin/"
echo "Installed $archive of release $version."
echo "installed=true" >> "$GITHUB_OUTPUT"
