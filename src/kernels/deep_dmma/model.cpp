// The time of the deep FP64 kernel: each multiprocessor's jobs one after another, overlapped with
// the traffic to memory.
#include "kernels/deep_dmma/spec.hpp"

namespace oblong::detail {
namespace {

using Costs = DeepDmmaSpec::Costs;

// A multiprocessor's time to multiply one step of a job. Each tensor core serves two warps.
double step_nanoseconds(const Tile& tile, const WarpGrid& warps, const Request& request,
                        const Costs& costs) {
  const Tile fragment = dmma_fragment(request.scalar);
  const Index rows = tile.m / fragment.m;
  const double down = rounds(real(rows), warps.down);
  const double across = rounds(real(tile.n / fragment.n), warps.across);
  const double sums = (warps.down == 2 ? real(rows) : 2 * down) * across;
  const double reads = down * fragment.m / 8 + across;
  return std::max(sums * costs.instruction + reads * costs.read + costs.step, costs.latency);
}

// Of one operand, for each value of k. The planner sees no strides, so it takes it for dense.
struct Traffic {
  Traffic(Side side, const Tile& tile, int matrices, const Request& request, const Costs& costs) {
    const Shape& shape = request.shape;
    const bool along_k = side == Side::a ? request.a_along_k : request.b_along_k;
    const bool shared = side == Side::a ? request.a_shared : request.b_shared;
    const Index all = side == Side::a ? shape.m : shape.n;
    const double lines = real(all) / rounds(real(all), side == Side::a ? tile.m : tile.n);
    const Index whole = along_k ? shape.k : all;
    const double run = along_k ? tile.k : lines;
    const int bytes = bytes_of(request.scalar);
    const double alignment = is_odd_length(request, whole) ? costs.narrow_copies
                             : whole * bytes % 128 != 0    ? costs.unaligned_loads
                                                           : 1;
    loaded = lines * (shared ? 1 : matrices) * (bytes + costs.load_run / run) * alignment;
    const double more = whole * bytes % sector_bytes == 0 ? costs.aligned_run : costs.unaligned_run;
    read =
        real(all) * real(shared ? 1 : shape.batch) * (bytes + (run < real(whole) ? more / run : 0));
    if (!along_k && shape.batch == 1 && run == real(whole) && whole * bytes % sector_bytes == 16)
      read *= costs.split_sectors;
  }

  /// The bytes that one job loads, and that all read from memory, weighted by their cost.
  double loaded, read;
};

Costs::ByJobs by_jobs(const Constants& from, const std::string& name) {
  return {from(name + "_1"), from(name + "_2"), from(name + "_more")};
}

const Costs::ByJobs& write_factors(const Tile& tile, const Request& request, const Costs& costs) {
  const Shape& shape = request.shape;
  if (shape.batch > 1 && tile.m >= shape.m && tile.n >= shape.n)
    return request.c_aligned ? costs.aligned_matrices : costs.unaligned_matrices;
  return request.c_aligned ? costs.aligned_tiles : costs.unaligned_tiles;
}

}  // namespace

DeepDmmaSpec::Costs::Costs(const Constants& from)
    : overhead(OverheadCosts::of_gpu(from)),
      instruction(from("instruction")),
      read(from("read")),
      step(from("step")),
      latency(from("latency")),
      stage(from("stage")),
      stage_steps(from("stage_steps")),
      two_stages(from("two_stages")),
      job(from("job")),
      start(from("start")),
      launch(from("launch")),
      load_rate(from("load_rate")),
      warp_rate(from("warp_rate")),
      load_run(from("load_run")),
      narrow_copies(from("narrow_copies")),
      unaligned_loads(from("unaligned_loads")),
      store_rate(from("store_rate")),
      unaligned(from("unaligned")),
      last_store(from("last_store")),
      fill_rate(from("fill_rate")),
      drain_rate(from("drain_rate")),
      memory_rate(from("memory_rate")),
      aligned_run(from("aligned_run")),
      unaligned_run(from("unaligned_run")),
      split_sectors(from("split_sectors")),
      aligned_tiles(by_jobs(from, "aligned_tiles")),
      unaligned_tiles(by_jobs(from, "unaligned_tiles")),
      aligned_matrices(by_jobs(from, "aligned_matrices")),
      unaligned_matrices(by_jobs(from, "unaligned_matrices")),
      tail_launch(from("tail_launch")),
      tail_slice(from("tail_slice")),
      tail_rate(from("tail_rate")) {}

double least_deep_nanoseconds(const Tile& tile, const WarpGrid& warps, const Request& request,
                              const Device& device, const Costs& costs) {
  const double jobs = real(TileGrid(request.shape, {tile.m, tile.n}).count) / warps.matrices;
  const double steps = real(request.shape.k) / dmma_fragment(request.scalar).k;
  const double job = steps * step_nanoseconds(tile, warps, request, costs) + costs.job;
  return costs.launch + costs.start + jobs * job / device.multiprocessors;
}

double DeepDmmaSpec::nanoseconds(const Decomposition& plan, const Params& params,
                                 const Request& request, const Device& device, const Costs& costs) {
  const WarpGrid& warps = params.warps;
  const Tail& tail = params.tail;
  const RingLayout ring(request, plan.tile, warps.matrices);
  const Traffic a(Side::a, plan.tile, warps.matrices, request, costs);
  const Traffic b(Side::b, plan.tile, warps.matrices, request, costs);
  const bool shallow = ring.stages < 3;
  const int step_k = dmma_fragment(request.scalar).k;
  const double by_one_warp = std::max(a.loaded / ring.warps_for_a(),
                                      b.loaded / (deep_producer_warps - ring.warps_for_a()));
  const double loading =
      std::max((a.loaded + b.loaded) / costs.load_rate, by_one_warp / costs.warp_rate) *
      (shallow ? costs.two_stages : 1);
  const double step =
      closely_overlapped(step_nanoseconds(plan.tile, warps, request, costs), step_k * loading);

  const double written = output_elements(request) * bytes_of(request.scalar);
  const Index tiles = TileGrid(request.shape, plan.block).count;
  const double stored = written / real(tiles) * warps.matrices;
  const double storing = stored / costs.store_rate * (request.c_aligned ? 1 : costs.unaligned);
  const auto job = [&](double k) {
    return rounds(k, step_k) * step +
           rounds(k, plan.tile.k) * (costs.stage + costs.stage_steps * step) + costs.job + storing;
  };

  const double k = real(std::min<Index>(plan.slice_k, request.shape.k));
  const double whole = real(ceil_div(tiles, warps.matrices) * plan.slices - tail.tiles);
  const double each = rounds(whole, real(plan.teams));
  const double waves = rounds(real(plan.teams), device.multiprocessors);
  const double start = costs.start + (a.loaded + b.loaded) * plan.tile.k / costs.fill_rate;
  double jobs = (waves - 1) * (start - storing * (1 - std::min(costs.last_store, 1.0))) +
                waves * each * job(k);
  double adding = costs.overhead.reduction(plan, request);
  if (tail.tiles > 0) {
    const int long_slices = tail.slices - 1;
    const double last_slices = rounds(tail.tiles, real(plan.teams) - long_slices * tail.tiles);
    jobs += std::max(job(tail.slice_k), last_slices * job(k - long_slices * tail.slice_k));
    adding = costs.tail_launch + tail.slices * costs.tail_slice +
             real(plan.kernel_workspace_bytes) / costs.tail_rate;
  }
  const double writes =
      write_factors(plan.tile, request, costs)[static_cast<int>(std::clamp(each, 1.0, 3.0)) - 1];
  const double memory =
      ((a.read + b.read) * real(request.shape.k) / real(plan.passes) + written * writes) /
      costs.memory_rate;
  const double pass =
      costs.launch + start + closely_overlapped(jobs, memory) + stored / costs.drain_rate + adding;
  return real(plan.passes) * pass + costs.overhead.scatter(request, device);
}

}  // namespace oblong::detail
