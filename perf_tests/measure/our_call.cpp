#include "measure/our_call.hpp"

#include <algorithm>
#include <oblong/oblong.hpp>

#include "measure/clock.hpp"
#include "measure/per_team.hpp"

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
  Kokkos::parallel_for("oblong_bench::copy_columns", Range(0, to.extent(0)),
                       CopyColumns<View>{to, from});
}

void multiply(const Operands& operands, const Options& options, bool checked) {
  const Shape& shape = operands.shape;
  operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                       auto beta, const auto& C) {
    if (shape.call == "gemm") return gemm(mode_a, mode_b, 1, A, B, beta, C, options);
    if (shape.call == "gemv") return gemv(mode_a, 1, A, as_vector(B), beta, as_vector(C), options);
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

template <class Scalar, class Layout>
void multiply_tensors(const Operands& operands, Options options) {
  const Shape& shape = operands.shape;
  const bool last = has_batch_last(shape);
  options.batch_index = last ? BatchIndex::last : BatchIndex::first;
  const auto batch = [last](const Stored& x) { return x.as_batch<Scalar, Layout>(last); };
  const auto matrix = [](const Stored& x) { return x.as<Scalar, Layout>(); };
  const Stored& a = operands.a;
  const Stored& b = operands.b;
  const Stored& c = operands.c;
  const char* op = shape.op.data();
  const auto beta = static_cast<Scalar>(shape.beta);
  const int rows = last ? 0 : 1;
  if (shape.call == "mode_gram") {
    mode_gram(op[0] == 'N' ? rows : rows + 1, 1, batch(a), beta, matrix(c), options);
  } else if (shape.call == "mode_product" && shape.shared == "a") {
    mode_product(rows, op, 1, batch(b), matrix(a), beta, batch(c), options);
  } else if (shape.call == "mode_product") {
    mode_product(rows + 1, op[1] == 'N' ? "T" : "N", 1, batch(a), matrix(b), beta, batch(c),
                 options);
  } else if (shape.shared == "a") {
    batched_gemm(op, op + 1, 1, matrix(a), batch(b), beta, batch(c), options);
  } else if (shape.shared == "b") {
    batched_gemm(op, op + 1, 1, batch(a), matrix(b), beta, batch(c), options);
  } else {
    batched_gemm(op, op + 1, 1, batch(a), batch(b), beta, batch(c), options);
  }
}

struct OurTeamGemm {
  char mode_a, mode_b;
  template <class Member, class View>
  KOKKOS_FUNCTION void operator()(const Member& team, const View& A, const View& B, double beta,
                                  const View& C) const {
    team_gemm(team, &mode_a, &mode_b, 1, A, B, beta, C);
  }
};

Call call_of(const Operands& operands, const Options& options, bool checked) {
  const Shape& shape = operands.shape;
  if (shape.batch == 1 && shape.call.rfind("mode_", 0) != 0)
    return [&operands, options, checked] { multiply(operands, options, checked); };
  return [&operands, &shape, options] {
    with_scalar(shape, [&](auto zero) {
      with_layout(shape, [&](auto layout) {
        multiply_tensors<decltype(zero), decltype(layout)>(operands, options);
      });
    });
  };
}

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
  OurCall ours{call_of(operands, options, true), call_of(operands, options, false), shape.call};
  if (shape.call != "gemm" && shape.call != "gemv") return ours;
  const std::optional<Operands> one = operands.as_one_product();
  if (!one) return {ours.checked, ours.timed, "batched"};
  one->pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                   auto /*beta*/, const auto& C) {
    const Explanation plan = explain(mode_a, mode_b, A, B, C, options);
    ours.variant = plan.variant;
    ours.tensor_cores = plan.tensor_cores;
  });
  return ours;
}

}  // namespace oblong::bench
