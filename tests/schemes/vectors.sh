#!/usr/bin/env bash
# Runs every published vector in the folder $POLYMUL_VECTORS. Exits with 77 if that is not set.
# Usage: vectors.sh POLYMUL_KAT
set -euo pipefail
program=$1

if [[ -z ${POLYMUL_VECTORS:-} ]]; then
  echo "Skipped the published vectors: POLYMUL_VECTORS does not name their folder."
  exit 77
fi

expected=(
  ml-kem/ml-kem-{512,768,1024}-{keygen,encaps,decaps,ekcheck,dkcheck}.txt
  ml-kem/ml-kem-{512,768}-{ntt,intermediate}.txt
  ml-dsa/ml-dsa-{44,65,87}-{keygen,{sign,verify}-{pure,internal}}.txt
  ml-dsa/ml-dsa-{44,65}-{ntt,matvec}.txt
  ntru/ntru{hps2048509,hps2048677,hps4096821,hrss701}-kat.txt
  ntruprime/{sntrup,ntrulpr}{653,761,857,953,1013,1277}-kat.txt
  saber/{light,,fire}saber-kat.txt
  newhope/newhope{512,1024}{cpa,cca}-kat.txt
  falcon/falcon{512,1024}-verify.txt
  digests/{sntrup,ntrulpr}{653,761,857,953,1013,1277}.txt
  digests/newhope{512,1024}{cpa,cca}.txt
)

# Files that the list does not expect run too.
shopt -s nullglob
mapfile -t files < <(printf '%s\n' "${expected[@]/#/"$POLYMUL_VECTORS"/}" "$POLYMUL_VECTORS"/*/*.txt | sort -u)
summary=$("$program" "${files[@]}") || { echo "$summary"; exit 1; }
echo "$summary"

# No check may pass whatever it is given: with its last digit changed, every record must fail.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
awk -v folder="$scratch" '
  function flush(last) {
    if (held == "") return
    if (last) held = substr(held, 1, length(held) - 1) (held ~ /0$/ ? "1" : "0")
    print held > out
    if (last) print "" > out
    held = ""
  }
  FNR == 1 { flush(1); close(out); out = FILENAME; sub(/.*\//, "", out); out = folder "/" out }
  { sub(/\r$/, "") }
  /^#/ { next }
  { flush(NF == 0); if (NF > 0) held = $0 }
  END { flush(1) }' "${files[@]}"
spoiled=$("$program" "$scratch"/*.txt 2>/dev/null) || true
if [[ $spoiled != "0 passed, ${summary%% *} failed" ]]; then
  echo "FAILED: with every record spoiled, polymul_kat says: $spoiled" >&2
  exit 1
fi
