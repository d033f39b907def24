#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>

namespace oblong {

/// What oblong::gemm would run, and why. It gains members over time, so read them by name.
struct Explanation {
  /// "blocked", "large_k", "small_k", "inner_product", "update" or "vectors"; "generic" for scalars
  /// without compiled kernels; "scale" if k is 0; "none" if C is empty.
  std::string variant;
  /// Why that variant, for people to read.
  std::string reason;
  std::string device;
  bool tensor_cores = false;
  /// The product as the caller gave it: C is m x n.
  std::int64_t m = 0, n = 0, k = 0;
  /// Whether C' = B' A' is computed, which suits the kernel better. Tiles are then of C'.
  bool transposed = false;
  int tile_m = 0, tile_n = 0, tile_k = 0;
  /// Teams in one launch.
  int teams = 0;
  /// Parts of k that different teams sum at the same time.
  int slices = 1;
  /// Parts of k that are added into C one after another.
  std::int64_t passes = 1;
  std::int64_t workspace_bytes = 0;
  /// A CPU's vectors: "AVX-512", "AVX2", "NEON" or "128-bit". Empty for any other kernel.
  std::string vectors;
  /// With tensor cores, the GPU whose path this one takes: "Hopper" or "Ampere". Otherwise empty.
  std::string path;
  /// The Options::workspace_budget that the fastest plan needs, or 0 if a larger one buys nothing.
  std::int64_t useful_budget_bytes = 0;
  /// How many times as fast that plan is as this one, by the planner's model.
  double budget_speedup = 1;
};

std::ostream& operator<<(std::ostream& out, const Explanation& explanation);

}  // namespace oblong
