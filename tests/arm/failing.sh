#!/usr/bin/env bash
# Usage: failing.sh EMULATOR... PROGRAM
# Checks that a program reports a wrong product, both in its output and in its exit code.
set -euo pipefail

status=0
output=$("$@" </dev/null) || status=$?
echo "$output"
((status == 1)) && [[ $output == *"FAILED "*"== expected"* ]]
