// The CPU's main loop for a thin C whose inputs run along k. They are read where they lie, and each
// accumulator is a whole vector, whose lanes partition k. The processor follows so few streams
// better unaided than with a Lookahead.
#pragma once

#include "kernels/simd/epilogue.hpp"
#include "kernels/simd/widening.hpp"

namespace oblong::detail::OBLONG_SIMD {

/// Takes at most `widest_dots` rows and columns.
template <class Real, int Parts>
class Dots {
 public:
  Dots(const SimdWorkTile<Real>& work, SimdScratch& scratch)
      : work_(work),
        epilogue_(work, work.beta),
        copies_(reinterpret_cast<Real*>(scratch.block)),
        totals_(reinterpret_cast<Real*>(scratch.rest)) {}

  void multiply() const {
    std::memset(totals_, 0, (work_.rows * work_.cols * Parts + lanes<Real>)*sizeof(Real));
    for (int k = 0; k < work_.k; k += work_.block_k) add_block(k);
    for (int row = 0, rows = 0; row < work_.rows; row += rows) {
      rows = tile_height<Parts>(work_.rows - row);
      for (int i = 0; i < rows; ++i) finish_row(row + i, totals_of(row, rows, 0) + i * Parts, rows);
    }
  }

 private:
  static constexpr int side = lanes<Real> / Parts;  // the values of k in a vector
  static constexpr int tallest = tallest_tile<Parts>;

  struct Job {
    Lines<Real> a, b;
    int depth;
    Real* totals;
    const Epilogue<Real, Parts>& epilogue;
  };

  /// A complex sum has a vector for its real part's terms, and one for its imaginary part's.
  template <int Rows, int Cols>
  struct Tile {
    static constexpr int count = Cols * Rows * Parts;
    using Accumulators = Vector<Real>[count];

    __attribute__((noinline)) static void run(const Job& job) {
      Accumulators sums = {};
      // An address reaches four rows from one register.
      const Real* a[2] = {job.a.data, job.a.data + (Rows > 4 ? 4 * job.a.line_stride : 0)};
      const Real* b = job.b.data;
      int left = job.depth;
      for (; left >= side; left -= side) add_products<true>(job, a, b, 0, sums);
      if (left > 0) add_products<false>(job, a, b, left * Parts, sums);
      if constexpr (Parts == 2) {
        const Real sign_a = job.epilogue.sign_a;
        const Real sign_b = job.epilogue.sign_b;
        OBLONG_SIMD_UNROLL
        for (int i = 0; i < count; i += 2) {
          sums[i] *= alternating<Real>(1, -sign_a * sign_b);
          sums[i + 1] *= alternating(sign_a, sign_b);
        }
      }
      add_to_totals<count, lanes<Real>>(sums, job.totals);
    }

    template <bool Whole>
    OBLONG_SIMD_INLINE static void add_products(const Job& job, const Real* (&a)[2], const Real*& b,
                                                int reals, Accumulators& sums) {
      Vector<Real> columns[Cols];
      OBLONG_SIMD_UNROLL
      for (int j = 0; j < Cols; ++j) {
        const Real* from = b + j * job.b.line_stride;
        columns[j] = Whole ? load(from) : load_first<Padding::zeros>(from, reals);
      }
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows; ++i) {
        const Real* from = a[i / 4] + i % 4 * job.a.line_stride;
        Vector<Real> row = Whole ? load(from) : load_first<Padding::zeros>(from, reals);
        OBLONG_SIMD_UNROLL
        for (int part = 0; part < Parts; ++part) {
          if (part == 1) row = shuffled<SwapParts>(row, row);
          OBLONG_SIMD_UNROLL
          for (int j = 0; j < Cols; ++j) sums[(j * Rows + i) * Parts + part] += row * columns[j];
        }
      }
      if constexpr (Whole) {
        conceal(a[0] += lanes<Real>);
        if constexpr (Rows > 4) conceal(a[1] += lanes<Real>);
        conceal(b += lanes<Real>);
      }
    }
  };

  /// Each sum is spread over `Spread` neighbouring lanes. The totals that follow gain zeros.
  template <int Count, int Spread>
  OBLONG_SIMD_INLINE static void add_to_totals(const Vector<Real> (&sums)[Count], Real* totals) {
    if constexpr (Spread == 1) {
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Count; ++i, totals += lanes<Real>) store(totals, load(totals) + sums[i]);
    } else {
      Vector<Real> halved[groups_of(2, Count)];
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Count; i += 2) {
        const Vector<Real> other = i + 1 < Count ? sums[i + 1] : Vector<Real>{};
        halved[i / 2] = shuffled<Unzip<0>>(sums[i], other) + shuffled<Unzip<1>>(sums[i], other);
      }
      add_to_totals<groups_of(2, Count), Spread / 2>(halved, totals);
    }
  }

  /// The totals of a tile's rows lie column by column.
  [[nodiscard]] Real* totals_of(int row, int rows, int col) const {
    return totals_ + (row * work_.cols + col * rows) * Parts;
  }

  static Lines<Real> along_k(const Input<Real>& x, [[maybe_unused]] bool narrow, int lines, int k,
                             int depth, Real* room) {
    if constexpr (takes_narrow<Real, Parts>) {
      if (narrow) {
        return widen<Parts>(patch_of<NarrowReal<Real, Parts>>(x, 0, lines, k, depth), room,
                            line_pitch<Parts, Real>(depth));
      }
    }
    const Lines<Real> block{x.data + k * x.k_stride, x.line_stride, x.k_stride};
    return x.k_stride == Parts
               ? block
               : pack_along_k<Parts>(block, lines, depth, room, line_pitch<Parts, Real>(depth));
  }

  void add_block(int k) const {
    const int depth = at_most(work_.block_k, work_.k - k);
    const Lines<Real> a = along_k(work_.a, work_.narrow_a, work_.rows, k, depth, copies_);
    const Lines<Real> b = along_k(work_.b, work_.narrow_b, work_.cols, k, depth,
                                  copies_ + work_.rows * line_pitch<Parts, Real>(depth));
    Job job{a, b, depth, nullptr, epilogue_};
    for (int row = 0, rows = 0; row < work_.rows; row += rows) {
      rows = tile_height<Parts>(work_.rows - row);
      job.a.data = a.data + row * a.line_stride;
      for (int col = 0, cols = 0; col < work_.cols; col += cols) {
        cols = tile_width(work_.cols - col);
        if (row >= col + cols + work_.diagonal) continue;
        job.b.data = b.data + col * b.line_stride;
        job.totals = totals_of(row, rows, col);
        run_tile<Tile, tallest>(rows, cols, job);
      }
    }
  }

  void finish_row(int row, const Real* totals, int rows) const {
    Output<Real> c = work_.c;
    c.data += row * c.row_stride;
    Vector<Real> sums[widest_dots / side];
    copy_elements<Parts>(totals, rows * Parts, reinterpret_cast<Real*>(sums), Parts, work_.cols);
    epilogue_.finish(c, 1, work_.cols, sums);
  }

  const SimdWorkTile<Real>& work_;
  Epilogue<Real, Parts> epilogue_;
  Real* copies_;
  Real* totals_;
};

}  // namespace oblong::detail::OBLONG_SIMD
