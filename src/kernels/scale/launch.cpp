#include "kernels/common/compile.hpp"
#include "kernels/common/epilogue.hpp"
#include "kernels/scale/spec.hpp"

namespace oblong::detail {

template <class Scalar>
struct Scale {
  Problem<Scalar> problem;

  KOKKOS_FUNCTION void operator()(Index element) const {
    Scalar& c = element_of(problem.c, locate(problem.shape, element));
    const LinearCombination<Scalar> epilogue = epilogue_of(problem);
    c = epilogue.reads_source() ? epilogue.source_term(c) : Scalar{};
  }
};

template <class Space, class Scalar>
void launch_kernel(ScaleSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const ScaleSpec::Params& /*params*/) {
  if (pass.problem.beta == Scalar{1}) return;
  const Shape& shape = pass.problem.shape;
  launch_range(ScaleSpec::variant.label(), pass.space, shape.batch * shape.m * shape.n,
               Scale<Scalar>{pass.problem});
}

OBLONG_COMPILE_KERNEL(ScaleSpec)

}  // namespace oblong::detail
