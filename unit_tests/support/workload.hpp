// Calls that between them reach every variant and scalar, for the tests of ordering and memory.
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
        for (const auto& [side, k] : {std::pair(3, 0), {200, 12}, {140, 70}, {5, 20000}})
          add<decltype(zero)>(side, k, value);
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

  std::vector<Product> products_;
};

}  // namespace oblong::test
