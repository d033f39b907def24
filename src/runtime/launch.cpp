#include "runtime/launch.hpp"

#include <oblong/detail/handover.hpp>

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "kernel/blocked.hpp"
#include "kernel/inner_product.hpp"
#include "kernel/scale.hpp"
#include "kernel/simd_teams.hpp"
#include "kernel/slices.hpp"
#include "kernel/small_batch.hpp"
#include "kernel/small_k.hpp"
#include "kernel/update.hpp"
#include "kernel/vectors.hpp"
#include "runtime/host_teams.hpp"

namespace oblong::detail {
namespace {

// The first pass applies beta; the later ones add to its result.
template <class Scalar, class Launch>
void for_each_pass(const Problem<Scalar>& problem, const Plan& plan, const Launch& launch_pass) {
  if (plan.in_runs) return launch_pass(problem);
  const Index pass_k = Index{plan.slices} * plan.slice_k;
  for (Index first = 0; first < problem.shape.k; first += pass_k) {
    Problem<Scalar> pass = problem;
    pass.shape.k = lesser(pass_k, problem.shape.k - first);
    pass.a.data += first * problem.a.k_stride;
    pass.b.data += first * problem.b.k_stride;
    if (first > 0) pass.beta = Scalar{1};
    launch_pass(pass);
  }
}

const char* label_of(Variant variant) {
  if (variant == Variant::blocked) return "oblong::blocked";
  if (variant == Variant::large_k) return "oblong::large_k";
  if (variant == Variant::small_k) return "oblong::small_k";
  return variant == Variant::update ? "oblong::update" : "oblong::inner_product";
}

}  // namespace

template <class Space, class Scalar>
void launch(const Space& space, const Problem<Scalar>& problem, const Plan& plan,
            const LaunchMemory& memory) {
  const auto along_k = [&](const char* adding_label, const auto& sum_slices) {
    for_each_pass(problem, plan, [&](const Problem<Scalar>& pass) {
      launch_in_slices(adding_label, space, pass, plan, static_cast<Scalar*>(memory.workspace),
                       sum_slices);
    });
  };
  if constexpr (is_host<Space>) {
    if (plan.engine == Engine::simd) {
      const bool large_k = plan.variant == Variant::large_k;
      return along_k(large_k ? "oblong::large_k::add_slices" : "oblong::inner_product::add_slices",
                     [&](const Problem<Scalar>& slices) {
                       launch_host_teams(label_of(plan.variant), space, SimdTeams(slices, plan),
                                         static_cast<SimdScratch*>(memory.host_scratch));
                     });
    }
  }
  switch (plan.variant) {
    case Variant::none:
    case Variant::generic:
      break;
    case Variant::scale:
      launch_scale(space, problem);
      break;
    case Variant::small_k:
      launch_small_k(space, problem, plan);
      break;
    case Variant::small_batch:
      launch_small_batch(space, problem, plan);
      break;
    case Variant::update:
      launch_update(space, problem, plan);
      break;
    case Variant::blocked:
    case Variant::large_k:
      along_k("oblong::large_k::add_slices", [&](const Problem<Scalar>& slices) {
        launch_blocked(plan.slices > 1 ? "oblong::large_k" : "oblong::blocked", space, slices,
                       plan);
      });
      break;
    case Variant::vectors:
      along_k("oblong::vectors::add_slices",
              [&](const Problem<Scalar>& slices) { launch_vectors(space, slices, plan); });
      break;
    case Variant::inner_product:
      along_k("oblong::inner_product::add_slices",
              [&](const Problem<Scalar>& slices) { launch_inner_product(space, slices, plan); });
      break;
  }
}

template <class Space, class Scalar>
void launch(const Space& space, const Handover& job, Scalar alpha, Scalar beta) {
  hand_over<Scalar>(space, job, alpha, beta);
}

#define OBLONG_INSTANTIATE(Space, Scalar)                              \
  template void launch(const Space&, const Handover&, Scalar, Scalar); \
  template void launch(const Space&, const Problem<Scalar>&, const Plan&, const LaunchMemory&);
#define OBLONG_INSTANTIATE_ON(Space) OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
