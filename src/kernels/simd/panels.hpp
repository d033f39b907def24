// The CPU's general main loop. A block of B stays in the cache while rows of A pass.
#pragma once

#include "kernels/simd/microkernels.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real, int Parts>
class Panels {
 public:
  Panels(const SimdWorkTile<Real>& work, SimdScratch& scratch) : work_(work), scratch_(scratch) {}

  void multiply() const { work_.stages_c ? multiply_in_scratch() : multiply_into_c(); }

 private:
  static constexpr int side = lanes<Real> / Parts;  // the columns in a vector
  static constexpr int tallest = tallest_tile<Parts>;
  using Micro = Microkernels<Real, Parts>;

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

  void multiply_in_scratch() const {
    constexpr int room = largest_simd_block / 2;
    auto* sums = reinterpret_cast<Vector<Real>*>(scratch_.block + room);
    const int height =
        room / sizes.vector_bytes / groups_of(side, work_.block_n) / tallest * tallest;
    for (int col = 0; col < work_.cols; col += work_.block_n) {
      for (int row = 0; row < work_.rows; row += height) {
        SimdWorkTile<Real> subtile = work_;
        subtile.a.data += row * work_.a.line_stride;
        subtile.b.data += col * work_.b.line_stride;
        subtile.rows = at_most(height, work_.rows - row);
        subtile.cols = at_most(work_.block_n, work_.cols - col);
        subtile.c = {reinterpret_cast<Real*>(sums),
                     Index{groups_of(side, subtile.cols)} * lanes<Real>, Parts, 0};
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
  [[nodiscard]] Patch<Real> a_of(const Block& block, int row) const {
    const Input<Real>& a = work_.a;
    return {a.data + row * a.line_stride + block.k * a.k_stride, at_most(tallest, work_.rows - row),
            block.depth, a.line_stride, a.k_stride};
  }
  [[nodiscard]] Patch<Real> b_of(const Block& block) const {
    const Input<Real>& b = work_.b;
    return {b.data + block.col * b.line_stride + block.k * b.k_stride, block.cols, block.depth,
            b.line_stride, b.k_stride};
  }
  [[nodiscard]] Real* c_at(int row, int col) const {
    return work_.c.data + row * work_.c.row_stride + col * work_.c.col_stride;
  }

  [[nodiscard]] bool packs(const Patch<Real>& b) const {
    const bool fills_vectors =
        (b.line_stride == Parts || b.lines == 1) && (has_masks || b.lines % side == 0);
    return !fills_vectors || work_.in_place || work_.rows > widest_thin;
  }

  [[nodiscard]] Lines<Real> rows_of(const Block& block, int row, int rows) const {
    const Patch<Real> patch = a_of(block, row);
    const Lines<Real> a{patch.data, patch.line_stride, patch.stride};
    const Index apart = a.k_stride == Parts ? a.line_stride : a.k_stride;
    const bool pays = apart > Index{8} * lanes<Real> && block.cols > 2 * simd_across * side;
    if (!pays && !work_.in_place) return a;
    return pack_rows<Parts>(a, rows, block.depth, reinterpret_cast<Real*>(scratch_.rest));
  }

  void multiply(const Block& block, const Block& next) const {
    const Patch<Real> patch = b_of(block);
    Lines<Real> b{patch.data, patch.line_stride, patch.stride};
    const bool packed = packs(patch);
    if (packed) {
      auto* panels = reinterpret_cast<Real*>(scratch_.block);
      pack_columns<Parts>(b, block.cols, block.depth, panels);
      b = {panels, Parts, panel_stride<Real>};
    }
    const int groups = groups_of(side, block.cols);
    // Later blocks of k add to what the first has stored.
    typename Micro::Job job{{},      b, block.depth,
                            work_.c, 0, {work_, block.k == 0 ? work_.beta : Factor<Real>{1, 0}}};
    for (int row = 0, rows = 0; row < work_.rows; row += rows) {
      rows = tile_height<Parts>(work_.rows - row);
      job.a = rows_of(block, row, rows);
      Lookahead lookahead;
      if (work_.looks_ahead && row % tallest == 0) look_ahead(block, next, row, lookahead);
      for (int group = 0, across = 0, panel = 0; group < groups; group += across, ++panel) {
        across = tile_width(groups - group);
        const int col = block.col + group * side;
        const int cols = at_most(across * side, block.cols - group * side);
        if (row >= col + cols + work_.diagonal) continue;
        job.b.data =
            b.data + (packed ? panel * panel_pitch<Real>(block.depth) : group * lanes<Real>);
        job.c.data = c_at(row, col);
        job.cols = cols;
        Micro::run(rows, across, job, lookahead);
      }
    }
  }

  // At the next rows of A and C, and at a share of B's next block.
  OBLONG_SIMD_INLINE void look_ahead(const Block& block, const Block& next, int row,
                                     Lookahead& lookahead) const {
    const int steps = groups_of(simd_across * side, block.cols) * (block.depth / Micro::unrolled);
    const bool last = row + tallest >= work_.rows;
    // The processor follows a few streams that are read at an even pace by itself.
    if (steps < 4 || (work_.rows <= tallest && block.depth <= 16)) return;
    const Block& coming = last ? next : block;
    const int coming_row = last ? 0 : row + tallest;
    if (coming.cols > 0) {
      // The few rows of a thin product stay in the cache.
      const bool thin = work_.rows <= widest_thin;
      const Patch<Real> a = a_of(coming, coming_row);
      if (!thin || work_.k > work_.block_k) lookahead.add<Parts>(a);
      if (!thin || coming.k == 0) {
        lookahead.add<Parts>(Patch<Real>{c_at(coming_row, coming.col), a.lines, coming.cols,
                                         work_.c.row_stride, work_.c.col_stride});
      }
    }
    if (next.cols > 0 &&
        next.cols * next.depth * Parts * int{sizeof(Real)} <= sizes.block_bytes / 2)
      lookahead.add<Parts>(b_of(next), row / tallest, groups_of(tallest, work_.rows));
    lookahead.start(steps);
  }

  const SimdWorkTile<Real>& work_;
  SimdScratch& scratch_;
};

}  // namespace oblong::detail::OBLONG_SIMD
