#include <oblong/variable_batch.hpp>

#include "measure/our_call.hpp"

namespace oblong::bench {

OurCall our_call(const VariableOperands& operands, const Options& options) {
  const Shape& shape = operands.shape;
  Call call;
  with_scalar(shape, [&](auto zero) {
    using Scalar = decltype(zero);
    const auto view = [](const Stored& all, const VariableOperands::Matrix& x) {
      return Kokkos::View<Scalar**, Kokkos::LayoutStride>(
          all.data<Scalar>() + x.first,
          Kokkos::LayoutStride(x.rows, x.row_stride, x.cols, x.col_stride));
    };
    const Kokkos::View<oblong::Operands<Scalar>*, Kokkos::HostSpace> list("list", shape.batch);
    for (Index i = 0; i < shape.batch; ++i) {
      const VariableOperands::Product& p = operands.products[i];
      list(i) = {view(operands.a, p.a), view(operands.b, p.b), view(operands.c, p.c)};
    }
    call = [batch = VariableBatch<Scalar>(shape.op.data(), shape.op.data() + 1, list),
            beta = static_cast<Scalar>(shape.beta),
            options] { batched_gemm(1, batch, beta, options); };
  });
  return {call, call, shape.call};
}

}  // namespace oblong::bench
