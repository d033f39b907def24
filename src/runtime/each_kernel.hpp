// Launches every kernel that the device may be given once, on products of no consequence.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "plan/each_kernel.hpp"
#include "runtime/device.hpp"
#include "runtime/host_teams.hpp"
#include "runtime/launch.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

/// Fences `space`. Its memory is not from CUDA's pools, so that it also runs on a GPU that has
/// none. Throws std::runtime_error without memory.
template <class Scalar, class Space>
void launch_each_kernel(const Space& space) {
  const auto products = plan_each_kernel(kind_of<Scalar>, device_of(space));
  constexpr std::size_t operand_bytes = 64;
  // Enough for any scalar, so that the next need not replace it.
  std::size_t bytes = std::size_t{1} << 20;
  for (const auto& [k, plan] : products) {
    bytes = std::max(bytes, operand_bytes +
                                static_cast<std::size_t>(round_up(plan.workspace_bytes, 64)) +
                                host_scratch_bytes(space, plan));
  }
  const PooledBuffer buffer(space, Use::prepare, bytes);
  if (buffer.data() == nullptr)
    throw std::runtime_error("no memory for " + std::to_string(bytes) + " bytes");
  char* workspace = static_cast<char*>(buffer.data()) + operand_bytes;

  // The first launch writes the zero that the others multiply.
  auto* zero = static_cast<Scalar*>(buffer.data());
  launch(space, Problem<Scalar>{{1, 1, 0, 1}, {}, {}, {zero, 0, 1, 0}, 0, 0}, {Variant::scale}, {});
  for (const auto& [k, plan] : products) {
    const Input<Scalar> zeros{zero, 0, 0, 0};
    launch(space, Problem<Scalar>{{1, 1, k, 1}, zeros, zeros, {zero + 1, 0, 1, 0}, 1, 0}, plan,
           {workspace, workspace + round_up(plan.workspace_bytes, 64)});
  }
  launch(space, Handover{1, 1, {zero, 0, 1, 0}, {zero + 1, 0, 1, 0}}, Scalar{1}, Scalar{});
  space.fence();
}

}  // namespace oblong::detail
