// What a family's launch is given.
#pragma once

#include <string>

#include <cstddef>
#include <type_traits>

#include "arch/built.hpp"
#include "arch/kokkos.hpp"
#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "kernels/common/tile_scheduler.hpp"

namespace oblong::detail {

/// One pass of a plan over k. The problem is already transposed if the plan says so. With several
/// slices, each writes a matrix of C's batch of its own, and the reduction follows.
template <class Space, class Scalar>
struct Pass {
  const Space& space;
  Problem<Scalar> problem;
  const Decomposition& plan;
  /// The plan's thread_scratch_bytes for each host thread.
  void* thread_scratch;
  /// The plan's kernel_workspace_bytes.
  void* workspace = nullptr;
  /// For a kernel that another falls back on: the work tiles to compute. By default, all.
  TileList only = {};

  [[nodiscard]] TileScheduler<Scalar> scheduler() const {
    return {problem, plan.block, plan.slice_k};
  }

  /// Of this pass's problem.
  [[nodiscard]] Formats formats() const {
    Formats formats = plan.transposed ? plan.formats.transposed() : plan.formats;
    if (plan.slices > 1) formats.c = Format::own;
    return formats;
  }

  template <class Element>
  [[nodiscard]] Element* workspace_at(Index byte) const {
    return reinterpret_cast<Element*>(static_cast<char*>(workspace) + byte);
  }

  /// For a further launch of this pass, such as "::pack".
  [[nodiscard]] std::string label(const char* step) const {
    return plan.variant.label() + std::string(step);
  }

  template <class Kernel>
  void launch(int teams, const Kernel& kernel) const {
    launch_teams(plan.variant.label(), space, teams, kernel);
  }

  /// Launches a team for each work tile, of a kernel that is made from the scheduler.
  template <class Kernel, class... Arguments>
  void launch_tiles(const Arguments&... arguments) const {
    const TileScheduler<Scalar> tiles = scheduler();
    launch(tiles.count(), Kernel{tiles, arguments...});
  }
};

template <class Spec, class Space, class Scalar>
inline constexpr bool is_built =
    built_for<Space>().has(Spec::needs) && Spec::takes(kind_of<Scalar>);

/// Defined where the family says OBLONG_COMPILE_KERNEL; see compile.hpp.
template <class Spec, class Space, class Scalar>
void launch_compiled(const Pass<Space, Scalar>& pass, const typename Spec::Params& params);

/// Calls `use` with a zero of the type that the pass's A holds: its scalar, or the narrow one.
template <class Space, class Scalar, class Use>
void with_element_of_a(const Pass<Space, Scalar>& pass, const Use& use) {
  if constexpr (has_narrow(kind_of<Scalar>)) {
    if (pass.formats().a == Format::narrow) return use(Narrow<Scalar>{});
  }
  use(Scalar{});
}

/// Calls `use` with `index`, which is below `Count`, as a compile-time constant.
template <std::size_t Count, class Use>
void with_constant(int index, const Use& use) {
  if constexpr (Count > 1) {
    if (index < static_cast<int>(Count) - 1) return with_constant<Count - 1>(index, use);
  }
  use(std::integral_constant<std::size_t, Count - 1>());
}

}  // namespace oblong::detail
