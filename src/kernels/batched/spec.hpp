// Strided batched products of small matrices, and any batch whose index is the fastest in memory.
#pragma once

#include "kernels/batched/sizes.hpp"
#include "kernels/common/planning/cost_model.hpp"

namespace oblong::detail {

struct BatchedSpec : KernelSpec {
  static constexpr std::string_view name = "batched";
  static constexpr Variant variant{"oblong::small_batch"};
  static constexpr Capabilities needs{};
  static constexpr bool takes(ScalarKind /*scalar*/) { return true; }

  struct Params {
    /// Of batch_configs.
    int config;
    /// The matrices that a team takes, and the stages of its pipeline along k.
    int matrices, stages;
    SubtensorOrder a_order, b_order, c_order;
  };

  /// A GPU's. A host ranks these plans by a fixed rule.
  struct Costs {
    explicit Costs(const Constants& from);

    double memory_rate, cache_rate;
    /// Of a thread, in instructions.
    double per_team, per_chunk, per_copy, per_sum, per_multiply_add, per_read;
    /// The time of an instruction: that a warp takes from its multiprocessor, and that it waits.
    double issue, wait;
    double start, first_load;
    /// The share of that for each later chunk, and the share of this that a third stage leaves.
    double later_load, third_stage;
    /// Each contiguous segment costs so many bytes more: in the cache, if it starts a sector and if
    /// not; in memory; and in memory if two teams write its outer sectors.
    double aligned_segment, unaligned_segment, memory_segment, shared_sectors;
    /// Narrow copies pass through the L1 cache, which a fifth team's shared memory takes away.
    double no_l1_cache;
    std::array<double, std::size(batch_configs)> config;
  };

  /// None for a single product, nor for large matrices that lie one after another.
  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& /*plan*/, const Params& /*params*/,
                      const Shape& /*shape*/, Explanation& explanation) {
    explanation.reason = "the matrices are small or interleaved, so a team takes several at once";
  }
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 1, 2}, scalar}}; }
};

using BatchedFamily = Family<BatchedSpec>;

}  // namespace oblong::detail
