// Launches every kernel that the device may be given once, on products of no consequence.
#pragma once

#include <algorithm>
#include <oblong/detail/block_dispatch.hpp>
#include <stdexcept>
#include <string>

#include "kernels/fused/launch.hpp"
#include "kernels/variable/launch.hpp"
#include "runtime/device.hpp"
#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

/// On a GPU, those of the block calls. `memory` starts with a zero, and has room for a few more
/// scalars.
template <class Scalar, class Space>
void launch_each_block_kernel(const Space& space, Device device, Scalar* memory) {
  const auto launch_pass = [&](Index cols, Index pitch, Index j = 0,
                               int basis_bytes = sizeof(Scalar)) {
    const BlockPass pass{
        {memory, 0, j, 1, pitch, basis_bytes}, {}, {memory, 0, cols, 1, pitch, sizeof(Scalar)}};
    if (const auto plan = plan_fused(pass, kind_of<Scalar>, device, 0))
      launch_fused<Space, Scalar>(space, pass, *plan, {});
  };
  for (Index cols = 1; cols <= narrow_columns; cols *= 2) launch_pass(cols, 2);
  constexpr int least_basis_bytes =
      takes_float_basis<Scalar> && !is_complex<Scalar> ? sizeof(float) : sizeof(Scalar);
  for (const Index cols : {1, 2}) {
    launch_pass(cols, 2, narrow_columns);
    launch_pass(cols, 2, narrow_columns, least_basis_bytes);
  }
  for (const Capabilities lacks :
       {Capabilities(), capability::wide_fp64_mma, capability::fp64_mma}) {
    device.capabilities = device.capabilities.without(lacks);
    for (const Index pitch : {1, 2}) {
      launch_pass(narrow_columns + 1, pitch);
      launch_pass(narrow_columns, pitch, 1, least_basis_bytes);
    }
  }
  auto* status = reinterpret_cast<int*>(memory + 1);
  const BlockKernels<Space>& kernels = compiled_block_kernels<Space, Scalar>(true);
  kernels.factor(space, {0, 0, 0, 0, {memory, memory}, memory, memory, {}, {}, status});
  kernels.solve(space, {{memory, 1, 0, 0, 0, sizeof(Scalar)}, {}, {}, status});
  const Submatrix zero{memory, 1, 1, 0, 0, sizeof(Scalar)};
  kernels.subtract(space, {zero, zero, status});
}

/// Fences `space`. Its memory is not from CUDA's pools, so that it also runs on a GPU that has
/// none. Throws std::runtime_error without memory.
template <class Scalar, class Space>
void launch_each_kernel(const Space& space) {
  const Device device = device_of(space);
  const std::vector<Example> examples = plan_each_kernel(kind_of<Scalar>, device);
  // The buffer holds a zero, C, the workspace and a host's scratch.
  constexpr Index c_start = 64;
  const auto workspace_start = [](const Shape& shape) {
    return c_start + round_up(shape.batch * shape.m * shape.n * Index{sizeof(Scalar)}, 64);
  };
  const auto scratch_start = [&](const Example& example) {
    return workspace_start(example.shape) + round_up(example.plan.workspace_bytes, 64);
  };
  // Enough for any scalar, so that the next need not replace it.
  std::size_t bytes = std::size_t{is_host<Space> ? 1 : 3} << 20;
  for (const Example& example : examples) {
    bytes = std::max(bytes, static_cast<std::size_t>(scratch_start(example)) +
                                host_scratch_bytes(space, example.plan.thread_scratch_bytes));
  }
  const PooledBuffer buffer(space, Use::prepare, bytes);
  if (buffer.data() == nullptr)
    throw std::runtime_error("no memory for " + std::to_string(bytes) + " bytes");
  char* memory = static_cast<char*>(buffer.data());

  // The first launch writes the zero that the others multiply.
  auto* zero = static_cast<Scalar*>(buffer.data());
  const Shape no_terms{1, 1, 0, 1};
  launch(space, Problem<Scalar>{no_terms, {}, {}, {zero, 0, 1, 0}, 0, 0},
         *make_plan({no_terms, kind_of<Scalar>}, device), {});
  const Input<Scalar> zeros{zero, 0, 0, 0};
  for (const Example& example : examples) {
    const Shape& shape = example.shape;
    const Output<Scalar> c{reinterpret_cast<Scalar*>(memory + c_start), shape.n, 1,
                           shape.m * shape.n};
    launch(space, Problem<Scalar>{shape, zeros, zeros, c, 1, 0}, example.plan,
           {memory + workspace_start(shape), memory + scratch_start(example)});
  }
  launch_each_reduction(space, zero);
  launch(space, Writeback{1, 1, {zero, 0, 1, 0}, {zero + 1, 0, 1, 0}}, Scalar{1}, Scalar{});
  if constexpr (!is_host<Space>) launch_each_block_kernel(space, device, zero);
  if constexpr (built_for<Space>().has(capability::fp64_mma)) {
    if (device.capabilities.has(capability::fp64_mma))
      launch_variable_dmma(space, {}, Scalar{}, Scalar{}, true);
  }
  space.fence();
}

}  // namespace oblong::detail
