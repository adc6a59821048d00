#!/usr/bin/env bash
# Usage: constexpr_limit.sh COMPILER
# shellcheck source=tests/binary/common.sh
source "$(dirname "$0")/common.sh"

compile -fsyntax-only "$here/constexpr_limit.cpp"
