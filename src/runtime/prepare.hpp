// The work that a device needs once, before any call on it.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/call.hpp>

namespace oblong::detail {

template <class Space>
void prepare(const Space& /*space*/, const Call& /*call*/) {}

#ifdef KOKKOS_ENABLE_CUDA
/// Launches every kernel once. A kernel's first launch loads its code and may synchronise the
/// device, and Kokkos notes it in a map that has no lock.
void prepare(const Kokkos::Cuda& space, const Call& call);
#endif

}  // namespace oblong::detail
