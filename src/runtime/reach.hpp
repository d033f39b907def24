// Checks that an execution space can reach a call's memory. Each needs a DriverScope.
#pragma once

#include <oblong/options.hpp>
#include <string>

#include "arch/devices.hpp"
#include "problem/checks.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {

inline std::string on_foreign_gpu(const std::string& what, int gpu) {
  return what + " is on GPU " + std::to_string(gpu) + ", which the execution space cannot reach";
}

/// Only those that the call reads or writes.
template <class Space>
void check_reach(const Space& space, const Call& call, const Shape& shape) {
  if (is_empty(shape)) return;
  for (const Operand* operand : {&call.a, &call.b, &call.c}) {
    if (shape.k == 0 && operand != &call.c) continue;
    if (const auto gpu = foreign_gpu(space, operand->data))
      refuse(call, on_foreign_gpu(operand->role, *gpu));
  }
}

template <class Space>
void check_own_workspace(const Space& space, const Call& call, const Options& options,
                         Index needed) {
  check_workspace(call, options, needed);
  if (is_beyond_gpu(space, options.workspace))
    refuse(call, "the execution space cannot reach the workspace");
  if (const auto gpu = foreign_gpu(space, options.workspace))
    refuse(call, on_foreign_gpu("the workspace", *gpu));
}

}  // namespace oblong::detail
