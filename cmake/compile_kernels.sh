#!/bin/sh
# Runs a compiler command, and fails if ptxas ignored setmaxnreg or serialised wgmma. ptxas reports
# both as mere information, and the kernel would be right but far slower.
#
# A first argument --nvcc-flags=<flags> gives nvcc flags that nvcc_wrapper would not pass on.
case $1 in
  --nvcc-flags=*)
    export NVCC_APPEND_FLAGS="${NVCC_APPEND_FLAGS:-} ${1#*=}"
    shift
    ;;
esac
output=$("$@" 2>&1)
status=$?
[ -z "$output" ] || printf '%s\n' "$output" >&2
if printf '%s\n' "$output" | grep -Eq "setmaxnreg' ignored|wgmma.* serialized"; then
  echo "oblong: ptxas slowed the wgmma kernels down, as it says above." \
    "Build them without relocatable device code and without -G." >&2
  # Otherwise the next build would take the object as done.
  while [ $# -gt 1 ]; do
    [ "$1" != -o ] || rm -f -- "$2"
    shift
  done
  exit 1
fi
exit "$status"
