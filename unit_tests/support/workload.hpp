// Calls that between them reach the variants, every call and every scalar, for the tests of
// ordering and memory.
#pragma once

#include <functional>
#include <oblong/oblong.hpp>
#include <vector>

#include "support/views.hpp"

namespace oblong::test {

template <class Space>
class Workload {
 public:
  /// Inputs hold `value`, which tells one workload's results from another's.
  explicit Workload(double value = 1) {
    for (const ScalarKind scalar : all_scalars) {
      with_scalar(scalar, [&](auto zero) {
        for (const auto& [side, k] :
             {std::pair(3, 0), std::pair(200, 12), std::pair(140, 70), std::pair(5, 20000)})
          add<decltype(zero)>(side, k, value);
        for (const int width : {4, 20, 140}) add_solver_calls<decltype(zero)>(width, value);
        add_tensor_calls<decltype(zero)>(value);
      });
    }
    Kokkos::fence();
  }

  /// Adds each product to its C once more.
  void run(const Space& space, const Options& options = {}) const {
    for (const Product& product : products_) product.run(space, options);
  }

  /// Fences.
  void expect_runs(int runs) const {
    for (const Product& product : products_) product.expect_runs(runs);
  }

 private:
  struct Product {
    std::function<void(const Space&, const Options&)> run;
    std::function<void(int)> expect_runs;
  };

  template <class Scalar>
  void add(int side, int k, double value) {
    const auto A = view_of<Scalar, Space>(filled(side, k, value));
    const auto C = view_of<Scalar, Space>(Matrix(side, side));
    products_.push_back(
        {[=](const Space& space, const Options& options) {
           gemm(space, "N", "C", 1, A, A, 1, C, options);
         },
         [=](int runs) {
           EXPECT_TRUE(same(to_matrix(C), filled(side, side, value * value * k * runs)))
               << "k " << k;
         }});
  }

  // Each run swaps V's first two columns, and adds its Gram matrix to C.
  template <class Scalar>
  void add_solver_calls(int width, double value) {
    const Index rows = 20000 / width;
    const auto with_first = [=](Index first) {
      return Matrix(rows, width).fill([&](Index, Index j) { return j == first ? value : 0; });
    };
    const auto V = view_of<Scalar, Space>(with_first(0));
    const auto Q = view_of<Scalar, Space>(
        Matrix(width, width).fill([](Index i, Index j) { return i + j == 1 ? 1 : 0; }));
    const auto C = view_of<Scalar, Space>(Matrix(width, width));
    products_.push_back({[=](const Space& space, const Options& options) {
                           gram(space, "C", 1, V, 1, C, options);
                           multiply_in_place(space, "N", 1, V, Q, options);
                         },
                         [=](int runs) {
                           Matrix sums(width, width);
                           for (int run = 0; run < runs; ++run)
                             sums(run % 2, run % 2) += value * value * static_cast<double>(rows);
                           EXPECT_TRUE(same(to_matrix(C), sums)) << "width " << width;
                           EXPECT_TRUE(same(to_matrix(V), with_first(runs % 2)));
                         }});
  }

  // Every call adds to one block of C, all of whose elements stay equal.
  template <class Scalar>
  void add_tensor_calls(double value) {
    constexpr int count = 200;
    constexpr int side = 3;
    using Batch = Kokkos::View<Scalar***, Kokkos::LayoutRight, Space>;
    const auto flat = view_of<Scalar, Space>(filled(Index{count} * side, side, value));
    const auto C = view_of<Scalar, Space>(Matrix(Index{count} * side, side));
    const auto G = view_of<Scalar, Space>(Matrix(side, side));
    const auto first = Kokkos::subview(flat, std::pair(0, side), Kokkos::ALL);
    const Kokkos::View<Operands<Scalar, Space>*, Kokkos::HostSpace> list("list", 1);
    list(0) = {flat, first, C};
    const VariableBatch<Scalar, Space> variable("N", "N", list);
    products_.push_back({[=](const Space& space, const Options& options) {
                           const Batch X(flat.data(), count, side, side);
                           const Batch Y(C.data(), count, side, side);
                           batched_gemm(space, "N", "T", 1, X, X, 1, Y, options);
                           mode_product(space, 1, "N", 1, X, first, 1, Y, options);
                           batched_gemm(space, 1, variable, 1, options);
                           mode_gram(space, 1, 1, X, 1, G, options);
                         },
                         [=](int runs) {
                           const double each = value * value * side * runs;
                           EXPECT_TRUE(
                               same(to_matrix(C), filled(Index{count} * side, side, 3 * each)));
                           EXPECT_TRUE(same(to_matrix(G), filled(side, side, count * each)));
                         }});
  }

  std::vector<Product> products_;
};

}  // namespace oblong::test
