// Sends a product through one chosen kernel, whatever the planner would pick.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "support/matrix.hpp"

namespace oblong::test {

/// One variant of one kernel of the registry.
struct Route {
  std::string_view kernel;
  detail::Capabilities needs, superseded_by;
  ScalarKind scalar;
  bool on_host;
  /// A route on a CPU's vectors takes all their variants, which share their main loops.
  detail::Simd simd = detail::Simd::none;
  detail::Variant variant = detail::variants::none;
  /// Whether the kernel is listed only for batches, and whether only up to some depth.
  bool needs_batch = false, short_k = false;
  bool deep = false;
};

/// Runs each test once for every route that this build has.
///
/// A route has several plans: each tile size, either way round, and for a device with a single
/// multiprocessor, where teams take many tiles each even of a small C, and panels have halos. Its
/// products take them round-robin.
class EachRoute : public testing::TestWithParam<Route> {
 protected:
  void SetUp() override;

  static ScalarKind scalar() { return GetParam().scalar; }
  static bool is_complex() { return is_complex_kind(scalar()); }

  static std::vector<detail::Plan> plans(const detail::Shape& shape,
                                         Index most_workspace = detail::most_workspace_bytes);
  static bool takes(Index k) { return !plans({1, 1, k, 1}).empty(); }
  /// Values of k that the variant takes, around the edges of its tiles.
  static std::vector<Index> depths();
  /// Some that reach each of the variant's kernels, and end within a tile.
  static std::vector<Index> typical_depths();

  /// Returns alpha A B + beta C. With a `batch`, each matrix is that many, one below the other.
  Matrix multiply(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c,
                  Index batch = 1);
  Matrix multiply(const Matrix& a, const Matrix& b);
  Matrix multiply_by(const detail::Plan& plan, Value alpha, const Matrix& a, const Matrix& b,
                     Value beta, Matrix c, Index batch = 1);
  /// Whether the product is exactly a plain loop's.
  testing::AssertionResult is_plain(Value alpha, const Matrix& a, const Matrix& b, Value beta,
                                    const Matrix& c);

  /// Which plan the next product takes.
  std::size_t next_plan = 0;
  /// Of the last product; see launch_plan.
  int refused_tiles = 0;
};

int host_threads();
bool splits_into_bf16(const Route& route);
std::vector<Route> all_routes(const std::function<bool(const Route&)>& wanted = nullptr);
std::string route_name(const testing::TestParamInfo<Route>& info);

}  // namespace oblong::test
