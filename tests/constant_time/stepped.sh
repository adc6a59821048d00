#!/usr/bin/env bash
# Usage: stepped.sh COMPILER
# shellcheck source=tests/support/common.sh
source "$(dirname "$0")/../support/common.sh"

for level in -O0 -O1 -O2 -O3 -Os; do
  echo "$level"
  compile "$level" "$here/stepped.cpp" -o "$work/program"
  "$work/program"
done
