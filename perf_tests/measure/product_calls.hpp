// oblong's calls on a shape's operands, whose A, B and C hold the given types.
#pragma once

#include <algorithm>
#include <oblong/oblong.hpp>

#include "measure/our_call.hpp"

namespace oblong::bench {

/// Between the first columns of two matrices with the same rows.
template <class View>
struct CopyColumns {
  View to, from;
  KOKKOS_FUNCTION void operator()(std::int64_t row) const {
    for (std::size_t col = 0; col < to.extent(1) && col < from.extent(1); ++col)
      to(row, col) = from(row, col);
  }
};

template <class A, class B, class C, class Layout>
class ProductCalls {
  using Sum = typename detail::Common<A, B, C>::Type;

 public:
  ProductCalls(const Operands& operands, const Options& options)
      : operands_(operands), shape_(operands.shape), options_(options) {}

  /// A `checked` call leaves the product in C.
  void multiply(bool checked) const {
    shape_.batch == 1 && shape_.call.rfind("mode_", 0) != 0 ? multiply_matrices(checked)
                                                            : multiply_tensors();
  }

  /// Of one product.
  [[nodiscard]] Explanation explanation() const {
    const char* op = shape_.op.data();
    return explain(op, op + 1, a(), b(), c(), options_);
  }

 private:
  [[nodiscard]] auto a() const { return operands_.a.as<A, Layout>(); }
  [[nodiscard]] auto b() const { return operands_.b.as<B, Layout>(); }
  [[nodiscard]] auto c() const { return operands_.c.as<C, Layout>(); }

  template <class View>
  static void copy_columns(const View& to, const View& from) {
    Kokkos::parallel_for("oblong_bench::copy_columns", Range(0, to.extent(0)),
                         CopyColumns<View>{to, from});
  }

  void multiply_matrices([[maybe_unused]] bool checked) const {
    const char* op = shape_.op.data();
    const auto beta = static_cast<Sum>(shape_.beta);
    if (shape_.call == "gemm") return gemm(op, op + 1, 1, a(), b(), beta, c(), options_);
    if (shape_.call == "gemv")
      return gemv(op, 1, a(), as_vector(b()), beta, as_vector(c()), options_);
    if constexpr (std::is_same_v<A, B>) {
      if (shape_.call == "gram") return gram(op, 1, a(), beta, c(), options_);
    }
    if constexpr (std::is_same_v<A, C>) {
      const auto V = operands_.v.as<A, Layout>();
      if (checked) copy_columns(V, a());
      // Q's elements average a half, so this keeps V's size from call to call.
      const double alpha = checked ? 1 : 2 / static_cast<double>(std::min(shape_.n, shape_.k));
      multiply_in_place(op + 1, static_cast<Sum>(alpha), V, b(), options_);
      if (checked) copy_columns(c(), V);
    }
  }

  void multiply_tensors() const {
    const bool last = has_batch_last(shape_);
    Options options = options_;
    options.batch_index = last ? BatchIndex::last : BatchIndex::first;
    const auto as = operands_.a.as_batch<A, Layout>(last);
    const auto bs = operands_.b.as_batch<B, Layout>(last);
    const auto cs = operands_.c.as_batch<C, Layout>(last);
    const char* op = shape_.op.data();
    const auto beta = static_cast<Sum>(shape_.beta);
    const int rows = last ? 0 : 1;
    if (shape_.call == "mode_gram") {
      if constexpr (std::is_same_v<A, B>)
        mode_gram(op[0] == 'N' ? rows : rows + 1, 1, as, beta, c(), options);
    } else if (shape_.call == "mode_product" && shape_.shared == "a") {
      mode_product(rows, op, 1, bs, a(), beta, cs, options);
    } else if (shape_.call == "mode_product") {
      mode_product(rows + 1, op[1] == 'N' ? "T" : "N", 1, as, b(), beta, cs, options);
    } else if (shape_.shared == "a") {
      batched_gemm(op, op + 1, 1, a(), bs, beta, cs, options);
    } else if (shape_.shared == "b") {
      batched_gemm(op, op + 1, 1, as, b(), beta, cs, options);
    } else {
      batched_gemm(op, op + 1, 1, as, bs, beta, cs, options);
    }
  }

  const Operands& operands_;
  const Shape& shape_;
  Options options_;
};

/// The operands must outlive the result.
template <class A, class B, class C>
OurCall product_call(const Operands& operands, const Options& options) {
  const Shape& shape = operands.shape;
  const Operands stored = operands.as_stored();
  OurCall ours{{}, {}, shape.call};
  with_layout(shape, [&](auto layout) {
    using Calls = ProductCalls<A, B, C, decltype(layout)>;
    ours.timed = [stored, options] { Calls(stored, options).multiply(false); };
    ours.checked = [stored, options, &operands] {
      Calls(stored, options).multiply(true);
      operands.take_c();
    };
    if (shape.call != "gemm" && shape.call != "gemv") return;
    ours.variant = "batched";
    if (const std::optional<Operands> one = stored.as_one_product()) {
      const Explanation plan = Calls(*one, options).explanation();
      ours.variant = plan.variant;
      ours.tensor_cores = plan.tensor_cores;
    }
  });
  return ours;
}

}  // namespace oblong::bench
