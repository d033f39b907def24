// The memory that a plan's host threads need beside their stacks.
#pragma once

#include <cstddef>
#include <oblong/detail/problem.hpp>

#include "arch/kokkos.hpp"

namespace oblong::detail {

template <class Space>
std::size_t host_scratch_bytes([[maybe_unused]] const Space& space,
                               [[maybe_unused]] Index thread_scratch_bytes) {
  if constexpr (is_host<Space>) {
    if (thread_scratch_bytes > 0) {
      const int threads =
          must_run_on_calling_thread(space) ? 1 : ThreadNumbers<Space>(space).size();
      return static_cast<std::size_t>(threads * thread_scratch_bytes);
    }
  }
  return 0;
}

}  // namespace oblong::detail
