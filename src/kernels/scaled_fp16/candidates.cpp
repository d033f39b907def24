#include <algorithm>

#include "kernels/scaled_fp16/spec.hpp"
#include "plan/counted.hpp"

namespace oblong::detail {
namespace {

class Lister {
 public:
  Lister(const Tile& tile, const Resources& resources, const Request& request, const Device& device,
         Sink<Fp16Params>& sink)
      : request_(request),
        shape_(request.shape),
        multiprocessors_(device.multiprocessors),
        sink_(sink),
        blank_{variants::blocked, tile, {tile.m, tile.n, square_swizzle}, 0, resources},
        fewest_accumulations_(std::max(ceil_div(shape_.k, longest_accumulation),
                                       fewest_float_accumulations(request))) {}

  [[nodiscard]] Index tiles() const { return grid().count; }

  /// More passes make the panels wider, and so give each launch more tiles.
  void list_packed() const {
    for (Index passes = fewest_accumulations_;; passes += ceil_div(passes, 3)) {
      const Decomposition plan = sliced(passes, 1);
      const Index column_bytes = Index{plan.slice_k / plan.tile.k} * 2 * fp16_chunk_bytes;
      const Index columns = (request_.most_workspace - plan.kernel_workspace_bytes) / column_bytes;
      if (columns > 0) list_panels(plan, columns, column_bytes);
      if (columns >= grid().across || plan.slice_k <= 4 * fp16_least_k) return;
    }
  }

  /// Splitting k is tried for each number of waves up to 8; beyond, under 1/8 of the GPU idles.
  void list_unpacked() const {
    const Index most_slices = sink_.search().exhaustive
                                  ? std::max<Index>(2, shape_.k / fp16_samples)
                                  : shape_.k / fp16_least_k;
    for (Index waves = -1, tried = 0; waves <= 8; ++waves) {
      const Index slices =
          waves < 0
              ? 1
              : std::min(most_slices, std::max<Index>(2, waves * multiprocessors_ / grid().count));
      if (slices <= tried) continue;
      tried = slices;
      Decomposition plan = sliced(round_up(fewest_accumulations_, slices), slices);
      if (plan.kernel_workspace_bytes + partials_bytes(plan, request_) > request_.most_workspace)
        return;
      if (plan.slices > 1) plan.variant = variants::large_k;
      offer(plan, grid().count * plan.slices, {});
    }
  }

 private:
  [[nodiscard]] TileGrid grid() const { return {shape_, blank_.block}; }

  [[nodiscard]] Decomposition sliced(Index accumulations, Index slices) const {
    Decomposition plan = blank_;
    split_k(plan, shape_.k, round_up(ceil_div(shape_.k, accumulations), plan.tile.k), slices);
    plan.kernel_workspace_bytes =
        Fp16Workspace(Fp16Blocks(shape_, plan, request_.a_shared, request_.b_shared)).packed;
    return plan;
  }

  // The workspace holds `columns` columns of tiles. A narrower panel may fill its last wave better.
  void list_panels(const Decomposition& unpacked, Index columns, Index column_bytes) const {
    const auto offer_panel = [&](Index across, Index matrices) {
      Decomposition plan = unpacked;
      plan.kernel_workspace_bytes += across * (request_.b_shared ? 1 : matrices) * column_bytes;
      offer(plan, grid().down * across * matrices, {static_cast<int>(across), matrices});
    };
    if (columns < grid().across) {
      for (Index across = columns; across > columns / 3; across -= ceil_div(columns, 32))
        offer_panel(across, request_.b_shared ? shape_.batch : 1);
    } else if (request_.b_shared || columns >= grid().across * shape_.batch) {
      offer_panel(grid().across, shape_.batch);
    } else {
      const Index most = columns / grid().across;
      for (Index matrices = most; matrices > most / 3; matrices -= ceil_div(most, 32))
        offer_panel(grid().across, matrices);
    }
  }

  void offer(Decomposition plan, Index work_tiles, const Fp16Panel& panel) const {
    plan.teams = persistent_teams(work_tiles, multiprocessors_, fp16_tiles_per_team);
    sink_.offer(plan, {panel, multiprocessors_});
  }

  const Request& request_;
  const Shape& shape_;
  int multiprocessors_;
  Sink<Fp16Params>& sink_;
  Decomposition blank_;
  Index fewest_accumulations_;
};

}  // namespace

template <bool Packed>
void ScaledFp16Spec<Packed>::candidates(const Request& request, const Device& device,
                                        const Costs& costs, Sink<Params>& sink) {
  const Search& search = sink.search();
  // The unpacked tile is square, so the way round that stores best serves.
  if (request.exact_inputs || (!Packed && request.alternate) || costs.pass >= search.to_beat ||
      (request.shape.k < fp16_least_k && !search.exhaustive))
    return;
  using Sizes = Fp16Sizes<Packed>;
  const Lister lister(tile_for(request.scalar, Sizes::tile), Sizes::resources, request, device,
                      sink);
  // Each tile needs room in the list of refused ones.
  if (lister.tiles() > request.most_workspace) return;
  Packed ? lister.list_packed() : lister.list_unpacked();
}

template <bool Packed>
void ScaledFp16Spec<Packed>::explain(const Decomposition& plan, const Params& params,
                                     const Shape& shape, Explanation& explanation) {
  explanation.reason = tiled_reason(plan, shape) + "; three FP16 products where the guard allows";
  if (!Packed) return;
  const Index panels = ceil_div(TileGrid(shape, plan.block).across, params.panel.across) *
                       ceil_div(shape.batch, params.panel.matrices);
  explanation.reason += ", with one operand packed in " + counted(panels, "panel", "panels");
}

template struct ScaledFp16Spec<true>;
template struct ScaledFp16Spec<false>;

}  // namespace oblong::detail
