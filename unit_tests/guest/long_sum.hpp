#pragma once

#include <oblong/gemm.hpp>

namespace oblong::test {

/// Whether "T","N", 8 x 8 x 100000 of ones, which takes workspace, gives 100000.
template <class Space>
bool long_sum_is_right() {
  const Kokkos::View<float**, Space> A("A", 100000, 8);
  const Kokkos::View<float**, Space> C("C", 8, 8);
  Kokkos::deep_copy(A, 1);
  gemm("T", "N", 1, A, A, 0, C);
  Kokkos::fence();
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), C)(7, 7) == 100000;
}

inline bool long_sums_are_right() {
  return long_sum_is_right<Kokkos::DefaultExecutionSpace>() &&
         long_sum_is_right<Kokkos::DefaultHostExecutionSpace>();
}

}  // namespace oblong::test
