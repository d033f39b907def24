// A tile of C in a CPU's registers: each element of A times some vectors of B is added to it.
//
// No lane lies beyond an edge. A tile's last vector ends with its last column, and so may overlap
// the one before; a tile that is narrower than a vector is two pieces of one, which overlap
// likewise.
#pragma once

#include "kernels/simd/epilogue.hpp"
#include "kernels/simd/lookahead.hpp"
#include "kernels/simd/packing.hpp"

namespace oblong::detail::OBLONG_SIMD {

template <class Real, int Parts>
class Microkernels {
 public:
  /// The values of k between two steps of the Lookahead.
  static constexpr int unrolled = 4;
  static constexpr int side = lanes<Real> / Parts;  // the columns in a vector
  static constexpr int tallest = tallest_tile<Parts>;

  /// So many tiles of one size, and the distances from each to the next.
  struct Repeats {
    int count;
    Index a, b, c;
  };

  struct Job {
    Lines<Real> a;
    /// Its lines are contiguous, unless there are only two.
    Lines<Real> b;
    int depth;
    Output<Real> c;
    int cols;
    Epilogue<Real, Parts> epilogue;
    Repeats repeats;
  };

  /// `rows` is a tile_height.
  OBLONG_SIMD_INLINE static void run(int rows, const Job& job, Lookahead& lookahead) {
    const auto has_form = [&](const Lines<Real>& form) {
      return job.a.line_stride == form.line_stride && job.a.k_stride == form.k_stride;
    };
    if (rows == tallest && job.cols == simd_across * side && job.b.k_stride == panel_stride<Real>) {
      if (has_form(strides_of(Form::along_k)))
        return Kernel<tallest, simd_across, side, Form::along_k>::run(job, lookahead);
      if (has_form(strides_of(Form::across_k)))
        return Kernel<tallest, simd_across, side, Form::across_k>::run(job, lookahead);
    }
    run_any<tallest>(rows, job, lookahead);
  }

  /// Down so many rows, from the job's first tile on. It moves the job's A and C along.
  static void run_down(int rows, Job& job) {
    Lookahead nothing;
    for (int height = tallest; rows > 0; height /= 2) {
      const int count = height == tallest ? rows / tallest : rows >= height ? 1 : 0;
      if (count == 0) continue;
      job.repeats = {count, height * job.a.line_stride, 0, height * job.c.row_stride};
      run(height, job, nothing);
      rows -= count * height;
      if (rows == 0) return;
      job.a.data += count * job.repeats.a;
      job.c.data += count * job.repeats.c;
    }
  }

 private:
  /// Of A. The largest tile has kernels for packed operands, whose constant strides gain it 5%.
  enum class Form { any, along_k, across_k };

  static constexpr Lines<Real> strides_of(Form form) {
    return form == Form::along_k ? rows_along_k<Parts, Real> : rows_across_k<Parts, Real>;
  }

  template <int Rows>
  OBLONG_SIMD_INLINE static void run_any(int rows, const Job& job, Lookahead& lookahead) {
    if constexpr (Rows > 1) {
      if (rows < Rows) return run_any<Rows / 2>(rows, job, lookahead);
    }
    static_assert(simd_across == 3);
    if (job.cols > 2 * side) return Kernel<Rows, 3, side>::run(job, lookahead);
    if (job.cols > side) return Kernel<Rows, 2, side>::run(job, lookahead);
    run_narrow<Rows, side>(job, lookahead);
  }

  template <int Rows, int Side>
  OBLONG_SIMD_INLINE static void run_narrow(const Job& job, Lookahead& lookahead) {
    if constexpr (Side == 1) {
      Kernel<Rows, 1, 1, Form::any, (side > 1)>::run(job, lookahead);
    } else {
      const bool contiguous = Side > 2 || (job.b.line_stride == Parts && job.c.col_stride == Parts);
      if (job.cols == Side && contiguous) return Kernel<Rows, 1, Side>::run(job, lookahead);
      if constexpr (Side > 2) {
        if (job.cols > Side / 2)
          return Kernel<Rows, 1, Side / 2, Form::any, true>::run(job, lookahead);
      }
      run_narrow<Rows, Side / 2>(job, lookahead);
    }
  }

  /// Of `Across` registers of `Side` columns, or of one with `Two` such pieces. The real and the
  /// imaginary part of an element of A each have accumulators of their own.
  template <int Rows, int Across, int Side, Form A = Form::any, bool Two = false>
  struct Kernel {
    static constexpr int bytes = Side * Parts * int{sizeof(Real)};
    using Columns = std::conditional_t<Two, TwoPieces<Real, bytes>, OnePiece<Real, bytes>>;
    using Values = typename Columns::Values;
    using Accumulators = Values[Rows][Parts][Across];
    static constexpr bool packed = A != Form::any;

    __attribute__((noinline)) static void run(const Job& job, Lookahead& lookahead) {
      const Real* a = job.a.data;
      const Real* b = job.b.data;
      Real* c = job.c.data;
      for (int left = job.repeats.count;;) {
        Accumulators sums = {};
        add_terms(job, a, b, lookahead, sums);
        finish(job, c, sums);
        if (--left == 0) return;
        a += job.repeats.a;
        b += job.repeats.b;
        c += job.repeats.c;
      }
    }

    OBLONG_SIMD_INLINE static int last_col(const Job& job) {
      return packed || (Across == 1 && !Two) ? (Across - 1) * Side : job.cols - Side;
    }

    OBLONG_SIMD_INLINE static void add_terms(const Job& job, const Real* first_a, const Real* b,
                                             Lookahead& lookahead, Accumulators& sums) {
      const Lines<Real> rows = packed ? strides_of(A) : job.a;
      const Index b_stride = packed ? panel_stride<Real> : job.b.k_stride;
      // An address reaches four rows from one register.
      const Real* a[2] = {first_a, first_a + (Rows > 4 ? 4 * rows.line_stride : 0)};
      const Index last = last_col(job) * (Side == 1 && !packed ? job.b.line_stride : Parts);
      const auto step = [&](Accumulators & to) __attribute__((always_inline)) {
        add_products(a, rows.line_stride, b, last, to);
        a[0] += rows.k_stride;
        a[1] += rows.k_stride;
        b += b_stride;
        if constexpr (!packed) {
          conceal(a[0]);
          if constexpr (Rows > 4) conceal(a[1]);
          conceal(b);
        }
      };
      int left = job.depth;
      if (left > unrolled) {
        // A small tile's multiply-adds would wait for each other, so terms take turns in several
        // sets of accumulators.
        constexpr int count = Rows * Parts * Across;
        constexpr int sets = count <= 2 ? 4 : count <= 4 ? 2 : 1;
        Accumulators others[sets] = {};
        do {
          lookahead.step();
          OBLONG_SIMD_UNROLL
          for (int i = 0; i < unrolled; ++i) step(i % sets == 0 ? sums : others[i % sets]);
          left -= unrolled;
        } while (left >= unrolled);
        OBLONG_SIMD_UNROLL
        for (int i = count; i < sets * count; ++i) {
          const int row = i % count / Across;
          sums[row / Parts][row % Parts][i % Across] +=
              others[i / count][row / Parts][row % Parts][i % Across];
        }
      }
      _Pragma("GCC unroll 1") for (; left > 0; --left) step(sums);
    }

    OBLONG_SIMD_INLINE static void add_products(const Real* const (&a)[2], Index line_stride,
                                                const Real* b, Index last, Accumulators& sums) {
      Values columns[Across];
      OBLONG_SIMD_UNROLL
      for (int j = 0; j < Across; ++j) {
        columns[j] =
            Columns::load(b + (Across > 1 && j == Across - 1 ? last : j * lanes<Real>), last);
        if (packed && j * sizes.vector_bytes % cache_line == 0)
          prefetch_near(b + j * lanes<Real>, 1536);
      }
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Parts; ++i) {
        const int row = i / Parts;
        const Real value = a[row / 4][row % 4 * line_stride + i % Parts];
        OBLONG_SIMD_UNROLL
        for (int j = 0; j < Across; ++j) {
          sums[row][i % Parts][j] =
              multiply_add_in_place(sums[row][i % Parts][j], value, columns[j]);
        }
      }
    }

    OBLONG_SIMD_INLINE static void finish(const Job& job, Real* c, Accumulators& sums) {
      const Epilogue<Real, Parts>& epilogue = job.epilogue;
      Values products[Rows * Across];
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Across; ++i) {
        const auto& row = sums[i / Across];
        products[i] = epilogue.product(row[0][i % Across], row[Parts - 1][i % Across]);
      }
      if ((Side == 1 && Across < 3) || job.c.col_stride == Parts) {
        return epilogue.template finish_pieces<Columns, Across>(
            c, job.c.row_stride, last_col(job) * job.c.col_stride, products);
      }
      // Only this copy has an address, so the accumulators stay in registers.
      Vector<Real> copy[Rows * Across];
      const int last = last_col(job) * Parts;
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Across; ++i) {
        auto* row = reinterpret_cast<Real*>(copy + i / Across * Across);
        Columns::store(
            row + (Across > 1 && i % Across == Across - 1 ? last : i % Across * lanes<Real>), last,
            products[i]);
      }
      epilogue.finish({c, job.c.row_stride, job.c.col_stride, 0}, Rows, job.cols, copy);
    }
  };
};

}  // namespace oblong::detail::OBLONG_SIMD
