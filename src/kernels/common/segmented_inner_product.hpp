// The inner product with k in two levels: the problem's batch is the second, and its products add
// up. A panel holds as many whole segments of k as fit, or else a chunk of one.
#pragma once

#include "kernels/common/panel.hpp"
#include "kernels/common/subtensor.hpp"

namespace oblong::detail {

/// Each slice writes a matrix of C's batch of its own.
template <class Loop, int TeamsPerMultiprocessor>
class SegmentedInnerProduct {
  using Scalar = typename Loop::Scalar;

 public:
  using SharedStorage = typename Loop::SharedStorage;
  static constexpr int threads = Loop::threads;
  static constexpr Resources resources =
      panel_resources(Loop::format, threads, TeamsPerMultiprocessor);

  SegmentedInnerProduct(const Problem<Scalar>& p, const Decomposition& plan)
      : problem_(p),
        tile_(plan.tile),
        row_blocks_(static_cast<int>(ceil_div(p.shape.m, tile_.m))),
        blocks_(row_blocks_ * static_cast<int>(ceil_div(p.shape.n, tile_.n))),
        upper_only_(plan.upper_only),
        length_(static_cast<int>(
            p.shape.k <= tile_.k ? p.shape.k
                                 : round_up(ceil_div(p.shape.k, ceil_div(p.shape.k, tile_.k)), 8))),
        segments_(p.shape.k <= tile_.k ? tile_.k / length_ : 1),
        chunks_(ceil_div(p.shape.k, length_)),
        panels_(ceil_div(p.shape.batch, segments_) * chunks_),
        slices_(plan.slices),
        a_(stage(p.a, 0, p.shape.m, tile_.m)),
        b_(stage(p.b, panel_cells(Loop::format, tile_.m, tile_.k), p.shape.n, tile_.n)) {}

  [[nodiscard]] int teams() const { return blocks_ * slices_; }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Problem<Scalar>& p = problem_;
    const int slice = team.league_rank() / blocks_;
    const Index row = Index{team.league_rank() % blocks_ % row_blocks_} * tile_.m;
    const Index col = Index{team.league_rank() % blocks_ / row_blocks_} * tile_.n;
    if (upper_only_ && row > col) return;
    const auto rows = static_cast<int>(lesser<Index>(tile_.m, p.shape.m - row));
    const auto cols = static_cast<int>(lesser<Index>(tile_.n, p.shape.n - col));
    const WorkTile<Scalar> work{
        {p.a.data + row * p.a.line_stride, 0, 0, rows, 0, p.a.conjugate},
        {p.b.data + col * p.b.line_stride, 0, 0, cols, 0, p.b.conjugate},
        {p.c.data + slice * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride,
         p.c.row_stride, p.c.col_stride, rows, cols, epilogue_of(p)}};

    auto& smem = shared_storage<SharedStorage>(team);
    const int rank = team.team_rank();
    const bool one_input = upper_only_ && row == col;
    const Panel<Scalar> a = a_.layout.in(smem.cells);
    const Panel<Scalar> b =
        PanelLayout{one_input ? 0 : b_.layout.first, b_.layout.line_step, b_.layout.step}.in(
            smem.cells);
    Loop loop(work, one_input, rank);
    // The slices take the panels round-robin, so that teams that run together read neighbours.
    for (Index panel = slice; panel < panels_; panel += slices_) {
      const Index group = chunks_ == 1 ? panel : panel / chunks_;
      const Index segment = group * segments_;
      const Index k = (panel - group * chunks_) * length_;
      const auto length = static_cast<int>(lesser<Index>(length_, p.shape.k - k));
      const auto segments = static_cast<int>(lesser<Index>(segments_, p.shape.batch - segment));
      a_.subtensor.template start<threads>(
          work.a.data + k * p.a.k_stride + segment * p.a.batch_stride, a.cells,
          {length, segments, rows}, rank);
      if (!one_input) {
        b_.subtensor.template start<threads>(
            work.b.data + k * p.b.k_stride + segment * p.b.batch_stride, b.cells,
            {length, segments, cols}, rank);
      }
      commit_vector_copies();
      wait_for_vector_copies<0>();
      team.team_barrier();
      loop.add(a, b, length * segments);
      team.team_barrier();
    }
    loop.finish(team, smem, upper_only_);
  }

 private:
  struct Staged {
    PanelLayout layout;
    Subtensor<Scalar> subtensor;
  };

  [[nodiscard]] Staged stage(const Input<Scalar>& x, int first, Index all_lines, int lines) const {
    const Shape& shape = problem_.shape;
    const PanelLayout layout =
        lay_out_panel(Loop::format, first, lines, tile_.k, x.line_stride, x.k_stride);
    return {layout,
            Subtensor<Scalar>(x.data,
                              {{{shape.k, x.k_stride, length_, layout.step},
                                {shape.batch, x.batch_stride, segments_, length_ * layout.step},
                                {all_lines, x.line_stride, lines, layout.line_step}}},
                              threads)};
  }

  Problem<Scalar> problem_;
  Tile tile_;
  int row_blocks_, blocks_;
  bool upper_only_;
  int length_, segments_;  // of a panel
  Index chunks_;           // of a segment
  Index panels_;
  int slices_;
  Staged a_, b_;
};

}  // namespace oblong::detail
