#!/bin/sh
# Builds oblong with the mock compiler beside this file. Takes a build folder, Kokkos's architecture
# and patterns. Each must match a line of the output or of oblong.pc, or none if it starts with !.
set -eu
build=$1 architecture=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)
rm -rf "$build"
mkdir -p "$build"

{
  "$CMAKE" -S "$here/../other_kokkos" -B "$build" "-DSOURCE=$SOURCE" -DVERSION=40701 \
    -DSETTINGS=ENABLE_CUDA "-DOPTIONS=-arch=$architecture" -DCMAKE_RULE_MESSAGES=OFF \
    "-DLAUNCHER=sh \"$here/kokkos_launch_compiler\" /mock/nvcc_wrapper c++" &&
    "$CMAKE" --build "$build" --target oblong && cat "$build/oblong/oblong.pc" &&
    echo "The build succeeded"
} >"$build/output" 2>&1 || true
cat "$build/output"

for pattern in "$@"; do
  wanted=true found=true
  [ "$pattern" = "${pattern#!}" ] || wanted=false
  grep -Eq -e "${pattern#!}" "$build/output" || found=false
  if [ "$found" != "$wanted" ]; then
    echo "The output does not satisfy: $pattern"
    exit 1
  fi
done
