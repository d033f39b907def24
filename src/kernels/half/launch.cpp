#include "arch/whole_program.hpp"
//
#include <iterator>

#include "kernels/common/compile.hpp"
#include "kernels/half/multiply.hpp"
#include "kernels/half/reduction.hpp"
#include "kernels/half/spec.hpp"

namespace oblong::detail {
namespace {

template <class Use>
void with_half(Format format, const Use& use) {
  format == Format::fp16 ? use(Kokkos::Experimental::half_t{})
                         : use(Kokkos::Experimental::bhalf_t{});
}

}  // namespace

template <class Scalar>
void launch_kernel(HalfSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const HalfSpec::Params& params) {
  with_half(pass.formats().a, [&](auto zero) {
    with_constant<std::size(half_tile_widths)>(params.width, [&](auto width) {
      using Kernel = MultiplyHalves<decltype(zero), half_tile_widths[width]>;
      launch_deep_teams(pass.plan.variant.label(), pass.space, static_cast<int>(pass.plan.teams),
                        Kernel(pass.problem, pass.plan, is_16_bit(pass.formats().c)));
    });
  });
}

template <class Space>
void launch_half_reduction(const Space& space, const AddSlices<float>& job,
                           const Decomposition& plan) {
  with_half(plan.formats.c, [&](auto zero) {
    launch_reduction(space, job.stored_as<decltype(zero)>(), plan.variant);
  });
}

OBLONG_COMPILE_KERNEL(HalfSpec)
#if OBLONG_COMPILES_HALF
template void launch_half_reduction(const Kokkos::Cuda&, const AddSlices<float>&,
                                    const Decomposition&);
#endif

}  // namespace oblong::detail
