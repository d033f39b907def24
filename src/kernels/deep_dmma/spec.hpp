// Double precision on Hopper's FP64 tensor cores, with both operands in a ring of deep scratch.
#pragma once

#include "kernels/common/planning/tiled_spec.hpp"
#include "kernels/deep_dmma/sizes.hpp"

namespace oblong::detail {

struct DeepDmmaSpec : KernelSpec {
  static constexpr std::string_view name = "deep_dmma";
  static constexpr Capabilities needs =
      capability::gpu | capability::wgmma | capability::fp64_mma | capability::wide_fp64_mma;
  static constexpr bool takes(ScalarKind scalar) { return !is_single_kind(scalar); }

  struct Params {
    WarpGrid warps;
    Tail tail;
  };

  struct Costs {
    explicit Costs(const Constants& from);

    OverheadCosts overhead;
    /// Of a step along k: each instruction of a tensor core, each fragment that a warp reads, and
    /// the rest. A step takes `latency` at least.
    double instruction, read, step, latency;
    /// Of each stage, in nanoseconds and in steps, and the factor on loads where the ring holds
    /// only two.
    double stage, stage_steps, two_stages;
    /// Of each job beside its steps and stores, of a team's start, and of a launch.
    double job, start, launch;
    /// A multiprocessor's and a producer warp's, in bytes, and what each contiguous run costs more.
    double load_rate, warp_rate, load_run;
    /// Factors on loads for copies of 8 bytes, and for runs that start inside a line of the cache.
    double narrow_copies, unaligned_loads;
    /// A multiprocessor's, and the factors for an unaligned C and for a team's last job.
    double store_rate, unaligned, last_store;
    /// Of the first stage's bytes and of the last job's, which nothing overlaps.
    double fill_rate, drain_rate;
    /// The device's, and the bytes that each contiguous run costs more: if aligned, and if not.
    double memory_rate, aligned_run, unaligned_run;
    /// The factor on reading whole rows that end in the middle of a sector. Copies of 16 bytes pass
    /// by the first-level cache, so they fetch that sector twice.
    double split_sectors;
    /// Factors on C's time in memory, for teams with one job, with two and with more. Where a job
    /// has whole matrices of a batch, it shares few sectors with others.
    using ByJobs = std::array<double, 3>;
    ByJobs aligned_tiles, unaligned_tiles, aligned_matrices, unaligned_matrices;
    /// Of adding the tail's slices: the launch, each slice, and its bytes per nanosecond.
    double tail_launch, tail_slice, tail_rate;
  };

  static void candidates(const Request& request, const Device& device, const Costs& costs,
                         Sink<Params>& sink);
  static double nanoseconds(const Decomposition& plan, const Params& params, const Request& request,
                            const Device& device, const Costs& costs);
  static void explain(const Decomposition& plan, const Params& params, const Shape& shape,
                      Explanation& explanation);
  static std::vector<Request> examples(ScalarKind scalar) { return {{{1, 1, 256, 1}, scalar}}; }

  /// A warp stores only after all of its tile's k has reached the ring.
  static bool works_in_place(const Decomposition& plan, const Params& params,
                             const Request& request) {
    return owns_its_rows(plan, request) && params.tail.tiles == 0;
  }
};

/// No plan with this tile takes less, whatever its depth.
double least_deep_nanoseconds(const Tile& tile, const WarpGrid& warps, const Request& request,
                              const Device& device, const DeepDmmaSpec::Costs& costs);

/// The warps of the largest square tile, and that tile.
inline constexpr WarpGrid square_warps{1, 2, 4};
constexpr Tile square_dmma_tile(ScalarKind scalar) {
  return is_complex_kind(scalar) ? Tile{64, 128, 16} : Tile{128, 128, 32};
}

using DeepDmmaFamily = Family<DeepDmmaSpec>;

}  // namespace oblong::detail
