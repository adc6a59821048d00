# shellcheck shell=bash
# Shared by the tests that build programs of their own. Each takes the compiler as its first argument.
set -euo pipefail

compiler=$1
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

compile() { "$compiler" -std=c++20 -I"$root/include" "$@"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}
