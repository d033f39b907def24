#include "plan/describe.hpp"

#include <ostream>
#include <string>

namespace oblong::detail {
namespace {

std::string counted(Index count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string reason_for(const Shape& shape, const Plan& plan) {
  if (plan.variant == Variant::none) return "C is empty";
  if (plan.variant == Variant::scale) return "k is 0, so C is only scaled by beta";
  if (plan.variant == Variant::generic) return "the library holds no kernels for these scalars";
  if (plan.variant == Variant::inner_product && plan.engine == Engine::simd) {
    return std::string("C is thin, so the long operands are read once, where they lie") +
           (plan.slices > 1 ? ", and k is split over teams" : "");
  }
  if (plan.variant == Variant::small_k) {
    return "all of k fits in scratch, so one operand's panel stays there and C is streamed";
  }
  if (plan.variant == Variant::update) {
    return "k is short, so a team keeps its part of one operand and streams the other and C";
  }
  if (plan.variant == Variant::vectors) {
    return std::string("C is one or two vectors, so the matrix streams straight into registers") +
           (plan.slices > 1 ? ", and k is split over teams" : "");
  }
  if (plan.variant == Variant::inner_product) {
    return std::string("C is thin, so its sums stay in registers while A and B stream") +
           (plan.slices > 1 ? ", and k is split over teams" : "");
  }
  if (plan.engine == Engine::simd) {
    return plan.variant == Variant::large_k
               ? "C is too small for the threads of a large machine, so k is split over teams"
               : "C is large, so blocks of one operand stay in the cache while the other passes";
  }
  const Index tiles = ceil_div(plan.swapped ? shape.n : shape.m, plan.tile.m) *
                      ceil_div(plan.swapped ? shape.m : shape.n, plan.tile.n);
  return "C has " + counted(tiles, "tile", "tiles") +
         (plan.variant == Variant::large_k
              ? ", which would leave processors idle, so k is split over teams"
              : ", and neither splitting k nor keeping all of it in scratch would pay");
}

}  // namespace

const char* name_of(Variant variant) {
  switch (variant) {
    case Variant::scale:
      return "scale";
    case Variant::blocked:
      return "blocked";
    case Variant::large_k:
      return "large_k";
    case Variant::small_k:
      return "small_k";
    case Variant::inner_product:
      return "inner_product";
    case Variant::update:
      return "update";
    case Variant::vectors:
      return "vectors";
    case Variant::small_batch:
      return "small_batch";
    case Variant::generic:
      return "generic";
    case Variant::none:
      break;
  }
  return "none";
}

Explanation describe(const Lowered& lowered, const Plan& plan, const Device& device) {
  const Shape& shape = lowered.shape;
  Explanation result;
  result.variant = name_of(plan.variant);
  result.reason = reason_for(shape, plan);
  result.device = device.name;
  result.tensor_cores = uses_tensor_cores(plan.engine);
  if (result.tensor_cores) result.path = takes_wgmma(device.hardware) ? "Hopper" : "Ampere";
  result.vectors = simd_sizes[static_cast<int>(plan.simd)].name;
  result.m = lowered.transposed ? shape.n : shape.m;
  result.n = lowered.transposed ? shape.m : shape.n;
  result.k = shape.k;
  result.transposed = lowered.transposed != plan.swapped;
  result.tile_m = plan.tile.m;
  result.tile_n = plan.tile.n;
  result.tile_k = plan.tile.k;
  result.teams = plan.teams;
  result.slices = plan.slices;
  result.passes = plan.passes;
  result.workspace_bytes = plan.workspace_bytes;
  return result;
}

}  // namespace oblong::detail

std::ostream& oblong::operator<<(std::ostream& out, const Explanation& explanation) {
  using detail::counted;
  const Explanation& e = explanation;
  out << e.m << " x " << e.n << " x " << e.k << " on " << e.device << ": " << e.variant << '\n'
      << "  why:   " << e.reason << '\n';
  if (e.teams > 0) {
    out << "  how:   " << e.vectors << (e.vectors.empty() ? "" : " ")
        << (e.tensor_cores ? "tensor cores as on " + e.path : "multiply-adds") << ", tiles of "
        << e.tile_m << " x " << e.tile_n << (e.tile_k > 0 ? " x " + std::to_string(e.tile_k) : "")
        << (e.transposed ? " of the transposed product, " : ", ")
        << counted(e.teams, "team", "teams") << '\n';
  }
  if (e.slices > 1 || e.passes > 1) {
    out << "  k in:  " << counted(e.slices, "slice", "slices") << ", "
        << counted(e.passes, "pass", "passes") << ", " << e.workspace_bytes
        << " bytes of workspace\n";
  }
  return out;
}
