// The time of the FP16 kernels: for each pass the guard, and each panel's packing and waves.
#include "kernels/scaled_fp16/spec.hpp"

namespace oblong::detail {
namespace {

// The planner sees no strides, so it takes the operands for dense.
int unaligned_inputs(const Request& request) {
  const auto is_odd = [&](bool along_k, Index lines) {
    return is_odd_length(request, along_k ? request.shape.k : lines) ? 1 : 0;
  };
  return is_odd(request.a_along_k, request.shape.m) + is_odd(request.b_along_k, request.shape.n);
}

}  // namespace

Fp16Costs::Fp16Costs(const Constants& from, bool packed)
    : rates(MemoryRates::of_gpu(from)),
      overhead(OverheadCosts::of_gpu(from)),
      rate(from("rate")),
      tile(from("tile")),
      panel(from("panel")),
      pass(from("pass")),
      guard(from("guard")),
      unaligned(from("unaligned")) {
  (packed ? pack_rate : narrow_copies) = from(packed ? "pack_rate" : "narrow_copies");
}

template <bool Packed>
double ScaledFp16Spec<Packed>::nanoseconds(const Decomposition& plan, const Params& params,
                                           const Request& request, const Device& device,
                                           const Costs& costs) {
  const Shape& shape = request.shape;
  const double bytes = bytes_of(request.scalar);
  const TileGrid grid(shape, plan.block);
  const double rows = real(shape.m) / real(grid.down);
  const double cols = real(shape.n) / real(grid.across);
  const double chunks = real(ceil_div(plan.slice_k, plan.tile.k));
  constexpr Tile real_tile = Fp16Sizes<Packed>::tile;
  const double storing = rows * cols * bytes / costs.rates.store *
                         (request.c_aligned ? 1 : costs.unaligned) * (2 - 1 / real(plan.passes));
  // Every tile copies such an input element by element, unless it is packed.
  const double scattering = request.a_scattered || (request.b_scattered && !Packed) ? 1.5 : 1;
  const double tile = chunks * real_tile.m * real_tile.n * real_tile.k / costs.rate * scattering *
                          std::pow(costs.narrow_copies, unaligned_inputs(request)) +
                      costs.tile + storing;

  const double depth = real(shape.k) / real(plan.passes);
  const auto panel = [&](Index across, Index matrices) {
    if (across == 0 || matrices == 0) return 0.0;
    const double waves =
        rounds(real(grid.down * across * matrices * plan.slices), device.multiprocessors);
    const double width = cols * real(across);
    const double of_a = real(shape.m) * depth * real(request.a_shared ? 1 : matrices) * bytes;
    const double of_b = width * depth * real(request.b_shared ? 1 : matrices) * bytes;
    const double of_c = real(shape.m) * width * real(matrices) * bytes;
    return costs.panel + (Packed ? of_b / costs.pack_rate : 0) +
           overlapped(waves * tile, (of_a + of_b + of_c) / costs.rates.memory);
  };
  const Index across = Packed ? params.panel.across : grid.across;
  const Index matrices = Packed ? params.panel.matrices : shape.batch;
  const auto row_of_panels = [&](Index count) {
    return real(grid.across / across) * panel(across, count) + panel(grid.across % across, count);
  };
  const double panels = real(shape.batch / matrices) * row_of_panels(matrices) +
                        row_of_panels(shape.batch % matrices);

  const Fp16Blocks blocks(shape, plan, request.a_shared, request.b_shared);
  const double guard = real(blocks.of_a() + blocks.of_b()) *
                       rounds(chunks * fp16_chunk, fp16_round_length) * costs.guard;
  // The guard refuses a last slice that is too short to sample, which costs about one more pass.
  const Index last_slice = (shape.k - 1) % plan.slice_k + 1;
  const bool short_tail = last_slice * (fp16_chunk / plan.tile.k) < fp16_samples;
  return (short_tail ? costs.pass : 0) +
         real(plan.passes) *
             (costs.pass + guard + panels + costs.overhead.reduction(plan, request)) +
         costs.overhead.scatter(request, device);
}

template double PackedFp16Spec::nanoseconds(const Decomposition&, const Params&, const Request&,
                                            const Device&, const Costs&);
template double UnpackedFp16Spec::nanoseconds(const Decomposition&, const Params&, const Request&,
                                              const Device&, const Costs&);

}  // namespace oblong::detail
