// A tile of C in a CPU's registers: each element of A times some vectors of B is added to it.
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

  struct Job {
    Lines<Real> a;
    /// Its lines are contiguous.
    Lines<Real> b;
    int depth;
    Output<Real> c;
    int cols;
    Epilogue<Real, Parts> epilogue;
  };

  static void run(int rows, int across, const Job& job, Lookahead& lookahead) {
    const auto has_form = [&](const Lines<Real>& form) {
      return job.a.line_stride == form.line_stride && job.a.k_stride == form.k_stride;
    };
    if (rows == tallest && across == simd_across && job.cols == across * side &&
        job.b.k_stride == panel_stride<Real>) {
      if (has_form(strides_of(Form::along_k)))
        return Kernel<tallest, simd_across, Form::along_k>::run(job, lookahead);
      if (has_form(strides_of(Form::across_k)))
        return Kernel<tallest, simd_across, Form::across_k>::run(job, lookahead);
    }
    run_tile<Tile, tallest>(rows, across, job, lookahead);
  }

 private:
  static constexpr int side = lanes<Real> / Parts;  // the columns in a vector
  static constexpr int tallest = tallest_tile<Parts>;

  /// Of A. The largest tile has kernels for packed operands, whose constant strides gain it 5%.
  enum class Form { any, along_k, across_k };

  static constexpr Lines<Real> strides_of(Form form) {
    return form == Form::along_k ? rows_along_k<Parts, Real> : rows_across_k<Parts, Real>;
  }

  /// The real and the imaginary part of an element of A each have accumulators of their own.
  template <int Rows, int Across, Form A = Form::any>
  struct Kernel {
    using Accumulators = Vector<Real>[Rows][Parts][Across];
    static constexpr bool packed = A != Form::any;

    __attribute__((noinline)) static void run(const Job& job, Lookahead& lookahead) {
      Accumulators sums = {};
      const Lines<Real> rows = packed ? strides_of(A) : job.a;
      const Index b_stride = packed ? panel_stride<Real> : job.b.k_stride;
      // An address reaches four rows from one register.
      const Real* a[2] = {job.a.data, job.a.data + (Rows > 4 ? 4 * rows.line_stride : 0)};
      const Real* b = job.b.data;
      const int last = last_reals(job);
      const auto step = [&]() __attribute__((always_inline)) {
        add_products(a, rows.line_stride, b, last, sums);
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
      for (; left >= unrolled; left -= unrolled) {
        lookahead.step();
        OBLONG_SIMD_UNROLL
        for (int i = 0; i < unrolled; ++i) step();
      }
      for (; left > 0; --left) step();
      finish(job, sums);
    }

    OBLONG_SIMD_INLINE static int last_reals(const Job& job) {
      return (job.cols - (Across - 1) * side) * Parts;
    }

    OBLONG_SIMD_INLINE static void add_products(const Real* const (&a)[2], Index line_stride,
                                                const Real* b, int last, Accumulators& sums) {
      Vector<Real> columns[Across];
      OBLONG_SIMD_UNROLL
      for (int j = 0; j < Across; ++j) {
        const bool cut = has_masks && !packed && j == Across - 1;
        columns[j] =
            cut ? load_first<Padding::nans>(b + j * lanes<Real>, last) : load(b + j * lanes<Real>);
        if (packed && j * sizes.vector_bytes % cache_line == 0)
          prefetch_near(b + j * lanes<Real>, 1536);
      }
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Parts; ++i) {
        const int row = i / Parts;
        const Real value = a[row / 4][row % 4 * line_stride + i % Parts];
        OBLONG_SIMD_UNROLL
        for (int j = 0; j < Across; ++j) sums[row][i % Parts][j] += value * columns[j];
      }
    }

    OBLONG_SIMD_INLINE static void finish(const Job& job, Accumulators& sums) {
      const Epilogue<Real, Parts>& epilogue = job.epilogue;
      Vector<Real> products[Rows * Across];
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Across; ++i) {
        const auto& row = sums[i / Across];
        products[i] = epilogue.product(row[0][i % Across], row[Parts - 1][i % Across]);
      }
      if ((has_masks || job.cols == Across * side) && epilogue.is_plain(job.c))
        return epilogue.template finish_plain<Across>(job.c, last_reals(job), products);
      // Only this copy has an address, so the accumulators stay in registers.
      Vector<Real> copy[Rows * Across];
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Rows * Across; ++i) copy[i] = products[i];
      epilogue.finish(job.c, Rows, job.cols, copy);
    }
  };

  template <int Rows, int Across>
  using Tile = Kernel<Rows, Across>;
};

}  // namespace oblong::detail::OBLONG_SIMD
