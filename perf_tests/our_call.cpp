#include "our_call.hpp"

#include <algorithm>
#include <oblong/oblong.hpp>

namespace oblong::bench {
namespace {

// Between the first columns of two matrices with the same rows.
template <class View>
struct CopyColumns {
  View to, from;
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    for (std::size_t col = 0; col < to.extent(1) && col < from.extent(1); ++col)
      to(row, col) = from(row, col);
  }
};

template <class View>
void copy_columns(const View& to, const View& from) {
  using Range = Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>;
  Kokkos::parallel_for("oblong_bench::copy_columns", Range(0, to.extent(0)),
                       CopyColumns<View>{to, from});
}

void multiply(const Operands& operands, const Options& options, bool checked) {
  const Shape& shape = operands.shape;
  operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                       auto beta, const auto& C) {
    if (shape.call == "gemm") return gemm(mode_a, mode_b, 1, A, B, beta, C, options);
    if (shape.call == "gram") return gram(mode_a, 1, A, beta, C, options);
    using Layout = typename std::decay_t<decltype(C)>::array_layout;
    const auto V = operands.v.as<decltype(beta), Layout>();
    if (checked) copy_columns(V, A);
    // Q's elements average a half, so this keeps V's size from call to call.
    const double alpha = checked ? 1 : 2 / static_cast<double>(std::min(shape.n, shape.k));
    multiply_in_place(mode_b, static_cast<decltype(beta)>(alpha), V, B, options);
    if (checked) copy_columns(C, V);
  });
}

}  // namespace

OurCall our_call(const Operands& operands, bool tensor_cores) {
  Options options;
  options.tensor_cores = tensor_cores;
  OurCall ours{[&operands, options] { multiply(operands, options, true); },
               [&operands, options] { multiply(operands, options, false); }, operands.shape.call};
  if (operands.shape.call != "gemm") return ours;
  operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                       auto /*beta*/, const auto& C) {
    const Explanation plan = explain(mode_a, mode_b, A, B, C, options);
    ours.variant = plan.variant;
    ours.tensor_cores = plan.tensor_cores;
  });
  return ours;
}

}  // namespace oblong::bench
