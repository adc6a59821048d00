#!/usr/bin/env bash
# Usage: digests.sh HOST_PROGRAM EMULATOR... TARGET_PROGRAM
set -euo pipefail

expected=$("$1")
actual=$("${@:2}" </dev/null)
[[ -n $expected ]] || { echo "FAILED: the host printed no digest" >&2; exit 1; }
diff <(echo "$expected") <(echo "$actual")
