#!/bin/sh
# Runs netlib's level-3 tester of one precision on its GEMM alone.
# Arguments: s, d, c or z; the folder of the testers and their input files; the shim.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

# Sizes around the tiles, up to the tester's largest. Its error exits expect XERBLA, not exceptions.
sed -e 's/^[0-9]* *\( NUMBER OF VALUES OF N\)/7 \1/' -e 's/^[0-9 ]* \(VALUES OF N\)/0 1 2 7 16 33 65 \1/' \
  -e '/ERROR EXITS/s/^T/F/' -e '/PUT F FOR NO TEST/{/^.GEMM /!s/ T PUT/ F PUT/;}' \
  "$2/$1blat3.in" >input
LD_PRELOAD=$3 "$2/xblat3$1" <input >output
cat "$1blat3.out" output

# Seven sizes of m, n and k, and three each of both modes, alpha and beta.
grep -q 'GEMM  *PASSED THE COMPUTATIONAL TESTS ( *27783 CALLS)' "$1blat3.out"
grep -q 'oblong made 27783 calls' output
