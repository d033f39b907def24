// The ways in which a product of mixed or foreign scalars can reach the tuned kernels.
#pragma once

#include <functional>
#include <optional>

#include "problem/formats.hpp"
#include "problem/steps.hpp"

namespace oblong::detail {

struct Route {
  enum class Way {
    /// The kernels take the operands as they are.
    direct,
    /// Real times complex is one real product, in which each part of a complex line is a line.
    merged,
    /// Or it is two real products, one for each part.
    by_parts,
    /// Blocks of an input pass through workspace, in the type of the sums.
    widened,
    generic
  };

  Way way = Way::generic;
  /// What the tuned kernels sum in, and what they are given.
  ScalarKind scalar = ScalarKind::other;
  Formats formats = {};

  /// Whether it makes one product of one.
  [[nodiscard]] bool keeps_products() const { return way != Way::by_parts && way != Way::widened; }
};

/// Of elements of that kind at that address, if tuned kernels know it.
std::optional<Format> format_of(ScalarKind kind, const void* data, ScalarKind sum);

/// The fastest first. The planner may have no kernel for one, but it does for the last.
PerIndex<Route> routes_for(const Call& call, const Lowered& product, bool on_cpu);

/// The product that a route makes of one, if it keeps products.
Lowered routed_product(const Route& route, const Call& call, const Lowered& product);

/// Calls `use` with the steps that a route makes of one, in order. Widened inputs take up to `room`
/// bytes of workspace.
void for_each_routed_step(const Route& route, const Call& call, const Step& step, Index room,
                          const std::function<void(const Step&)>& use);

/// To follow an Explanation's reason.
const char* reason_of(const Route& route);

}  // namespace oblong::detail
