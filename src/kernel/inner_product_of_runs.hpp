// The inner product with k in two levels: the problem's batch is the second, and its products add
// up. A strip holds as many whole runs of k as fit, or else a piece of one.
#pragma once

#include "plan/plan.hpp"
#include "tile/box.hpp"
#include "tile/strip.hpp"

namespace oblong::detail {

/// Each slice writes a matrix of C's batch of its own.
template <class Loop, int TeamsPerMultiprocessor>
class InnerProductOfRuns {
  using Scalar = typename Loop::Scalar;

 public:
  using Scratch = typename Loop::Scratch;
  static constexpr int threads = Loop::threads;
  static constexpr Needs needs = strip_needs(Loop::dmma, threads, TeamsPerMultiprocessor);

  InnerProductOfRuns(const Problem<Scalar>& p, const Plan& plan)
      : problem_(p),
        tile_(plan.tile),
        row_blocks_(static_cast<int>(ceil_div(p.shape.m, tile_.m))),
        blocks_(row_blocks_ * static_cast<int>(ceil_div(p.shape.n, tile_.n))),
        upper_only_(plan.upper_only),
        length_(static_cast<int>(
            p.shape.k <= tile_.k ? p.shape.k
                                 : round_up(ceil_div(p.shape.k, ceil_div(p.shape.k, tile_.k)), 8))),
        runs_(p.shape.k <= tile_.k ? tile_.k / length_ : 1),
        pieces_(ceil_div(p.shape.k, length_)),
        strips_(ceil_div(p.shape.batch, runs_) * pieces_),
        slices_(plan.slices),
        a_(stage(p.a, 0, p.shape.m, tile_.m)),
        b_(stage(p.b, strip_cells(Loop::dmma, tile_.m, tile_.k), p.shape.n, tile_.n)) {}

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
    const Part<Scalar> part{
        {p.a.data + row * p.a.line_stride, 0, 0, rows, 0, p.a.conjugate},
        {p.b.data + col * p.b.line_stride, 0, 0, cols, 0, p.b.conjugate},
        {p.c.data + slice * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride,
         p.c.row_stride, p.c.col_stride, rows, cols, p.alpha, p.beta}};

    auto& scratch = team_scratch<Scratch>(team);
    const int rank = team.team_rank();
    const bool one_input = upper_only_ && row == col;
    const Strip<Scalar> a = a_.layout.in(scratch.cells);
    const Strip<Scalar> b =
        StripLayout{one_input ? 0 : b_.layout.first, b_.layout.line_step, b_.layout.step}.in(
            scratch.cells);
    Loop loop(part, one_input, rank);
    // Slices take turns at the strips, so that teams that run together read neighbours.
    for (Index strip = slice; strip < strips_; strip += slices_) {
      const Index group = pieces_ == 1 ? strip : strip / pieces_;
      const Index run = group * runs_;
      const Index k = (strip - group * pieces_) * length_;
      const auto length = static_cast<int>(lesser<Index>(length_, p.shape.k - k));
      const auto runs = static_cast<int>(lesser<Index>(runs_, p.shape.batch - run));
      a_.box.template start<threads>(part.a.data + k * p.a.k_stride + run * p.a.batch_stride,
                                     a.cells, {length, runs, rows}, rank);
      if (!one_input) {
        b_.box.template start<threads>(part.b.data + k * p.b.k_stride + run * p.b.batch_stride,
                                       b.cells, {length, runs, cols}, rank);
      }
      commit_pieces();
      wait_for_pieces<0>();
      team.team_barrier();
      loop.add(a, b, length * runs);
      team.team_barrier();
    }
    loop.finish(team, scratch, upper_only_);
  }

 private:
  struct Staged {
    StripLayout layout;
    Box<Scalar> box;
  };

  [[nodiscard]] Staged stage(const Input<Scalar>& x, int first, Index all_lines, int lines) const {
    const Shape& shape = problem_.shape;
    const StripLayout layout =
        lay_out_strip(Loop::dmma, first, lines, tile_.k, x.line_stride, x.k_stride);
    return {layout, Box<Scalar>(x.data,
                                {{{shape.k, x.k_stride, length_, layout.step},
                                  {shape.batch, x.batch_stride, runs_, length_ * layout.step},
                                  {all_lines, x.line_stride, lines, layout.line_step}}},
                                threads)};
  }

  Problem<Scalar> problem_;
  Tile tile_;
  int row_blocks_, blocks_;
  bool upper_only_;
  int length_, runs_;  // of a strip
  Index pieces_;       // of a run
  Index strips_;
  int slices_;
  Staged a_, b_;
};

}  // namespace oblong::detail
