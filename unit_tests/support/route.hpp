// Sends a product through one chosen kernel, whatever the planner would pick.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "support/matrix.hpp"

namespace oblong::test {

struct Route {
  enum Where { host, gpu_multiply_adds, gpu_tensor_cores };
  Where where;
  detail::Variant variant;
  /// Plan for a single multiprocessor, so that teams take many tiles each even of a small C.
  bool crowded = false;
};

/// Runs each test once for every variant on every kind of hardware that this build has.
class EachRoute : public testing::TestWithParam<Route> {
 protected:
  void SetUp() override;

  /// Values of k that the variant takes, around the edges of its tiles.
  static std::vector<Index> depths();
  /// One that reaches each of the variant's kernels, and ends within a tile.
  static std::vector<Index> typical_depths();

  /// Returns alpha A B + beta C. With a `batch`, each matrix is that many, one below the other.
  static Matrix multiply(float alpha, const Matrix& a, const Matrix& b, float beta, Matrix c,
                         Index batch = 1);
  static Matrix multiply(const Matrix& a, const Matrix& b);

 private:
  static std::vector<Index> that_fit(std::vector<Index> panel_depths);
};

std::vector<Route> all_routes();
std::string route_name(const testing::TestParamInfo<Route>& info);

}  // namespace oblong::test
