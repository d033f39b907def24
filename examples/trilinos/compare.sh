#!/bin/sh
# Takes the program, a solver and the cube's side. Solves without oblong and with it, and fails
# unless both meet the tolerance within one iteration of each other, and oblong answered every call.
# It leaves the logs in the folders <solver>_off and <solver>_on.
set -eu
program=$1 solver=$2 side=$3

solve() {
  mkdir -p "${solver}_$1"
  rm -f "${solver}_$1"/log*.csv
  OBLONG_KOKKOS_KERNELS=$1 OBLONG_LOG=${solver}_$1/log.csv "$program" "$solver" "$side"
}
fail() {
  echo "$solver: $1" >&2
  exit 1
}

off=$(solve off) || fail "without oblong: $off"
on=$(solve on) || fail "with oblong: $on"
echo "$solver without oblong: $off"
echo "$solver with oblong:    $on"

difference=$((${on%% *} - ${off%% *}))
[ "${difference#-}" -le 1 ] || fail "the iterations differ by $difference"
grep -q 'OBLONG_KOKKOS_KERNELS is off' "${solver}_off"/log*.csv || fail "no call was passed on while off"
grep -q ',KokkosBlas::gemm,$' "${solver}_on"/log*.csv || fail "no call came through to oblong"
if grep ',kokkos_kernels,' "${solver}_on"/log*.csv; then fail "these calls were passed on"; fi
