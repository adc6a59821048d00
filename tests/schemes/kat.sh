#!/usr/bin/env bash
# Gives polymul_kat small files, good and bad.
# Usage: kat.sh POLYMUL_KAT
set -euo pipefail
program=$(realpath "$1")
vectors=$(dirname "$(realpath "$0")")/vectors.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

repeat() { for ((i = 0; i < $2; ++i)); do printf %s "$1"; done; }

# expect STATUS TEXT LAST_LINE COMMAND...
expect() {
  local status=0 output
  output=$("${@:4}" 2>&1) || status=$?
  if ((status != $1)) || [[ $output != *"$2"* || (-n $3 && ${output##*$'\n'} != "$3") ]]; then
    echo "FAILED: wanted status $1, \"$2\" and \"$3\", but got status $status and: $output" >&2
    exit 1
  fi
}

# good FILE CONTENT RECORDS
good() {
  printf %b "$2" >"$1"
  expect 0 "" "$3 passed, 0 failed" "$program" "$1"
}

# bad FILE CONTENT TEXT [PASSED]
bad() {
  printf %b "$2" >"$1"
  expect 1 "$1:$3" "${4:-0} passed, 1 failed" "$program" "$1"
}

# The transform of the constant 0xABC holds it in each piece.
ntt=ml-kem-512-ntt.txt
poly=BC0A00$(repeat 000000 127)
image=$(repeat BC0A00 128)
record="poly = $poly\nntt = $image\n"

good $ntt "# A comment\n\ncount = 0\n$record\n\n# Another\n$record" 2
good $ntt "${record//\\n/\\r\\n}\r\n${record//\\n/\\r\\n}" 2
good $ntt "${record,,}" 1
good $ntt "\xEF\xBB\xBF ntt\t=$image \n# Inside\npoly=$poly" 1
good ml-dsa-44-verify-pure.txt "pk =\nmessage =\ncontext = \nsignature =\nvalid = 00\n" 1
good ml-kem-512-ekcheck.txt "ek = $(repeat 00 800)\nvalid = 01\n\nek = $(repeat FF 800)\nvalid = 00\n" 2
good ml-dsa-44-ntt.txt "poly = FFFFFFFF$(repeat 00000000 255)\nntt = $(repeat 00E07F00 256)\n" 1

bad $ntt "$record\npoly = $poly\nntt = BD${image:2}\n" "5: ntt differs at coefficient 0" 1
bad $ntt "poly = ${poly}0\nntt = $image\n\n$record" "1: poly has an odd number of hex digits" 1
bad $ntt "poly = $poly\nntt = 0x$image\n" '2: ntt is not hex: its character 2 is "x"'
bad $ntt "poly = ${poly}00\nntt = $image\n" "1: poly has 385 bytes, and should have 384"
bad $ntt "poly = 010D${poly:4}\nntt = $image\n" "1: poly has a coefficient that is not reduced"
bad $ntt "\n\npoly = $poly\n" "3: the record that starts here has no ntt"
bad $ntt "$record$record" "3: poly was given already on line 1"
bad $ntt "${record}extra = 00\n" '3: unknown field "extra"'
bad $ntt "${record}ntt\n" '3: expected "name = HEX"'
bad $ntt "count = A\n$record" "1: count must be a decimal number"
bad $ntt "# A comment\r${record//\\n/\\r}" "1: lines must end in LF or CRLF"
bad $ntt "\xFF\xFE#\x00" "1: this is not plain text"
bad $ntt "" " it has no records"
bad $ntt "# Only a comment\n\n" " it has no records"
bad ml-kem-513-ntt.txt "$record" " its name gives no known scheme"
bad ml-kem-512-ekcheck.txt "ek =\nvalid = 01\n" "2: valid is 01, but the scheme refuses"
bad ml-kem-512-ekcheck.txt "ek =\nvalid = 02\n" "2: valid must be 00 or 01"
bad ml-kem-512-decaps.txt "dk = 00\nc = 00\nk = 00\n" "1: the scheme refuses this record's dk or c"
bad ml-kem-512-keygen.txt "d = 00\nz = $(repeat 00 32)\nek =\ndk =\n" "1: d has 1 bytes, and should have 32"
bad saber-kat.txt "seed =\npk =\nsk =\nct =\nss =\n" "1: seed has 0 bytes, and should have 48"
bad saber-kat.txt "seed = $(repeat 00 48)\npk = $(repeat 00 992)\nsk =\nct =\nss =\n" "2: pk differs at byte"
bad falcon512-verify.txt "msg =\npk =\nsm =\n" "1: the scheme refuses"
bad sntrup653.txt "sha256 = $(repeat 00 32)\n" "1: sha256 differs at byte"

good $ntt "$record" 1
expect 1 "gone/$ntt: cannot open it" "2 passed, 1 failed" "$program" $ntt gone/$ntt $ntt
expect 1 "it is a folder" "0 passed, 1 failed" "$program" .
expect 2 "Usage" "" "$program"
expect 0 "Usage" "" "$program" --help
expect 0 "ml-dsa-87-sign-pure.txt" "" "$program" --list

mkdir empty
expect 77 "Skipped" "" env -u POLYMUL_VECTORS bash "$vectors" "$program"
expect 1 "empty/saber/saber-kat.txt: cannot open it" "" env POLYMUL_VECTORS=empty bash "$vectors" "$program"
