#include "measure/our_call.hpp"

#include "measure/clock.hpp"
#include "measure/per_team.hpp"
#include "measure/product_calls.hpp"

namespace oblong::bench {
namespace {

struct OurTeamGemm {
  char mode_a, mode_b;
  template <class Member, class View>
  KOKKOS_FUNCTION void operator()(const Member& team, const View& A, const View& B, double beta,
                                  const View& C) const {
    team_gemm(team, &mode_a, &mode_b, 1, A, B, beta, C);
  }
};

}  // namespace

Options options_of(const Settings& settings) {
  Options options;
  options.tensor_cores = settings.tensor_cores;
  options.exact_inputs = settings.conditions.exact_inputs;
  options.workspace_budget = settings.conditions.workspace_budget;
  return options;
}

OurCall our_call(const Operands& operands, const Options& options) {
  const Shape& shape = operands.shape;
  if (shape.call == "team") {
    const Call best =
        fastest_of(at_each_team_size(operands, OurTeamGemm{shape.op[0], shape.op[1]}, 1));
    return {best, best, shape.call};
  }
  if (is_mixed(shape)) return our_mixed_call(operands, options);
  OurCall ours;
  with_scalar(shape, [&](auto zero) {
    using Scalar = decltype(zero);
    ours = product_call<Scalar, Scalar, Scalar>(operands, options);
  });
  return ours;
}

}  // namespace oblong::bench
