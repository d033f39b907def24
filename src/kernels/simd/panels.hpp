// The CPU's general main loop. A block of B stays in the cache while rows of A pass.
#pragma once

#include "kernels/simd/microkernels.hpp"
#include "kernels/simd/widening.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real, int Parts>
class Panels {
 public:
  Panels(const SimdWorkTile<Real>& work, SimdScratch& scratch) : work_(work), scratch_(scratch) {}

  void multiply() const {
    if constexpr (Parts == 2) {
      if (is_long_outer_product()) return multiply_row_by_row();
    }
    work_.staged_cols > 0 ? multiply_in_scratch() : multiply_into_c();
  }

 private:
  static constexpr int side = lanes<Real> / Parts;  // the columns in a vector
  static constexpr int tallest = tallest_tile<Parts>;
  static constexpr int half_block = largest_simd_block / 2;
  using Micro = Microkernels<Real, Parts>;
  using Narrow = NarrowReal<Real, Parts>;

  struct Block {
    int col, cols, k, depth;
  };

  void multiply_into_c() const {
    for (Block block = block_at(0, 0); block.cols > 0;) {
      const bool last = block.k + block.depth == work_.k;
      const Block next =
          last ? block_at(block.col + block.cols, 0) : block_at(block.col, block.k + block.depth);
      multiply(block, next);
      block = next;
    }
  }

  [[nodiscard]] bool is_long_outer_product() const {
    return work_.k == 1 && work_.cols >= 8 * side && work_.b.line_stride == Parts &&
           work_.c.col_stride == Parts && !work_.in_place && !work_.narrow_a && !work_.narrow_b;
  }

  /// A complex microkernel would take longer over its epilogue than memory takes over C.
  void multiply_row_by_row() const {
    const Epilogue<Real, Parts> epilogue(work_, work_.beta);
    const int vectors = work_.cols / side;
    for (int row = 0; row < work_.rows; ++row) {
      epilogue.finish_outer_product(c_at(row, 0), vectors, work_.a.data + row * work_.a.line_stride,
                                    work_.b.data);
    }
    SimdWorkTile<Real> rest = work_;
    rest.cols -= vectors * side;
    rest.b.data += vectors * lanes<Real>;
    rest.c.data += vectors * lanes<Real>;
    rest.diagonal = rest.rows;
    Panels(rest, scratch_).multiply_into_c();
  }

  void multiply_in_scratch() const {
    auto* sums = reinterpret_cast<Vector<Real>*>(scratch_.block + half_block);
    const int height =
        half_block / sizes.vector_bytes / groups_of(side, work_.staged_cols) / tallest * tallest;
    for (int col = 0; col < work_.cols; col += work_.staged_cols) {
      for (int row = 0; row < work_.rows; row += height) {
        SimdWorkTile<Real> subtile = work_;
        subtile.a.data += row * work_.a.line_stride;
        subtile.b.data += col * work_.b.line_stride;
        subtile.rows = at_most(height, work_.rows - row);
        subtile.cols = at_most(work_.staged_cols, work_.cols - col);
        subtile.c = {reinterpret_cast<Real*>(sums),
                     Index{groups_of(side, subtile.cols)} * lanes<Real>, Parts, 0};
        subtile.in_place = false;
        subtile.alpha = {1, 0};
        subtile.beta = {0, 0};
        subtile.diagonal = subtile.rows;
        Panels(subtile, scratch_).multiply_into_c();
        Epilogue<Real, Parts>(work_, work_.beta)
            .finish({c_at(row, col), work_.c.row_stride, work_.c.col_stride, 0}, subtile.rows,
                    subtile.cols, sums);
      }
    }
  }

  [[nodiscard]] Block block_at(int col, int k) const {
    return {col, at_most(work_.block_n, work_.cols - col), k, at_most(work_.block_k, work_.k - k)};
  }
  [[nodiscard]] Real* c_at(int row, int col) const {
    return work_.c.data + row * work_.c.row_stride + col * work_.c.col_stride;
  }

  /// Where they lie, unless they are narrow. Then they are widened into `room`.
  OBLONG_SIMD_INLINE static Lines<Real> lines_of(const Input<Real>& x, [[maybe_unused]] bool narrow,
                                                 int first, int lines, const Block& block,
                                                 [[maybe_unused]] char* room) {
    if constexpr (takes_narrow<Real, Parts>) {
      if (narrow) {
        return widen<Parts>(patch_of<Narrow>(x, first, lines, block.k, block.depth),
                            reinterpret_cast<Real*>(room));
      }
    }
    return {patch_of<Real>(x, first, lines, block.k, block.depth).data, x.line_stride, x.k_stride};
  }

  [[nodiscard]] Lines<Real> rows_of(const Block& block, int row, int rows) const {
    const Lines<Real> a = lines_of(work_.a, work_.narrow_a, row, rows, block, scratch_.rest);
    const Index apart = a.k_stride == Parts ? a.line_stride : a.k_stride;
    const bool pays = apart > Index{8} * lanes<Real> && block.cols > 2 * simd_across * side;
    if (work_.narrow_a || (!pays && !work_.in_place)) return a;
    return pack_rows<Parts>(a, rows, block.depth, reinterpret_cast<Real*>(scratch_.rest));
  }

  void multiply(const Block& block, const Block& next) const {
    Lines<Real> b = lines_of(work_.b, work_.narrow_b, block.col, block.cols, block,
                             scratch_.block + half_block);
    const bool packed =
        (b.line_stride != Parts && block.cols > 1) || work_.in_place || work_.rows > widest_thin;
    if (packed) {
      auto* panels = reinterpret_cast<Real*>(scratch_.block);
      pack_columns<Parts>(b, block.cols, block.depth, panels);
      b = {panels, Parts, panel_stride<Real>};
    }
    // Later blocks of k add to what the first has stored.
    typename Micro::Job job{{},          b,
                            block.depth, work_.c,
                            block.cols,  {work_, block.k == 0 ? work_.beta : Factor<Real>{1, 0}},
                            {}};
    const Index to_next_panel = packed ? panel_pitch<Real>(block.depth) : panel_stride<Real>;
    const auto columns_from = [&](int col, int tile) {
      return b.data + (packed ? tile * to_next_panel : Index{col} * Parts);
    };
    const int streamed_tiles = work_.in_place ? 1 : most_streamed_tiles;
    if (block.cols <= streamed_tiles * simd_across * side && block.depth < least_unstreamed_k)
      return stream_rows(block, job, columns_from);
    for (int row = 0, rows = 0; row < work_.rows; row += rows) {
      rows = tile_height<Parts>(work_.rows - row);
      job.a = rows_of(block, row, rows);
      Lookahead lookahead;
      if (work_.looks_ahead && row % tallest == 0) look_ahead(block, next, row, lookahead);
      for_each_tile_run<side>(block.cols, [&](const TileRun& run) {
        const Index below = row - work_.diagonal - block.col - run.col;
        const int skipped =
            below < run.cols ? 0 : static_cast<int>(at_most<Index>(below / run.cols, run.count));
        if (skipped == run.count) return;
        const int col = run.col + skipped * run.cols;
        job.b.data = columns_from(col, run.number + skipped);
        job.c.data = c_at(row, block.col + col);
        job.cols = run.cols;
        job.repeats = {run.count - skipped, 0, to_next_panel, run.cols * work_.c.col_stride};
        Micro::run(rows, job, lookahead);
      });
    }
  }

  /// A tile has so little work that one call takes many, down the rows. Each reads its rows of A
  /// before it writes those of C.
  template <class ColumnsFrom>
  void stream_rows(const Block& block, typename Micro::Job& job,
                   const ColumnsFrom& columns_from) const {
    const bool revisits = block.cols > simd_across * side;
    const int height = revisits ? revisited_rows : work_.narrow_a ? 64 : work_.rows;
    for (int row = 0; row < work_.rows; row += height) {
      const int rows = at_most(height, work_.rows - row);
      const Lines<Real> a = lines_of(work_.a, work_.narrow_a, row, rows, block, scratch_.rest);
      for_each_tile_run<side>(block.cols, [&](const TileRun& run) {
        for (int i = 0; i < run.count; ++i) {
          const int col = run.col + i * run.cols;
          job.a = a;
          job.b.data = columns_from(col, run.number + i);
          job.c.data = c_at(row, block.col + col);
          job.cols = run.cols;
          Micro::run_down(rows, job);
        }
      });
    }
  }

  // At the next rows of A and C, and at a share of B's next block.
  OBLONG_SIMD_INLINE void look_ahead(const Block& block, const Block& next, int row,
                                     Lookahead& lookahead) const {
    const int steps = groups_of(simd_across * side, block.cols) * (block.depth / Micro::unrolled);
    const bool last = row + tallest >= work_.rows;
    // The processor follows a few streams that are read at an even pace by itself.
    if (steps < 4 || (work_.rows <= tallest && block.depth <= 16)) return;
    const auto add = [&](const Input<Real>& x, bool narrow, int first, int lines, const Block& of,
                         int share, int shares) __attribute__((always_inline)) {
      takes_narrow<Real, Parts>&& narrow
          ? lookahead.add<1>(patch_of<Narrow>(x, first, lines, of.k, of.depth), share, shares)
          : lookahead.add<Parts>(patch_of<Real>(x, first, lines, of.k, of.depth), share, shares);
    };
    const Block& coming = last ? next : block;
    const int coming_row = last ? 0 : row + tallest;
    if (coming.cols > 0) {
      // The few rows of a thin product stay in the cache.
      const bool thin = work_.rows <= widest_thin;
      const int rows = at_most(tallest, work_.rows - coming_row);
      if (!thin || work_.k > work_.block_k)
        add(work_.a, work_.narrow_a, coming_row, rows, coming, 0, 1);
      if (!thin || coming.k == 0) {
        lookahead.add<Parts>(Patch<Real>{c_at(coming_row, coming.col), rows, coming.cols,
                                         work_.c.row_stride, work_.c.col_stride});
      }
    }
    if (next.cols > 0 &&
        next.cols * next.depth * Parts * int{sizeof(Real)} <= sizes.block_bytes / 2) {
      add(work_.b, work_.narrow_b, next.col, next.cols, next, row / tallest,
          groups_of(tallest, work_.rows));
    }
    lookahead.start(steps);
  }

  const SimdWorkTile<Real>& work_;
  SimdScratch& scratch_;
};

}  // namespace oblong::detail::OBLONG_SIMD
