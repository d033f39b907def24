// The fused pass on a CPU. The rows in hand stay in cache as a panel of real columns, and every
// vector runs along the rows, so that no width wastes lanes. Compiled once for each instruction
// set; see arch/simd.hpp.
#include "kernels/fused/simd_loop.hpp"

#include "arch/reals.hpp"
#include "kernels/fused/simd_panels.hpp"
#include "kernels/fused/sizes.hpp"
#include "kernels/simd/lookahead.hpp"

namespace oblong::detail::OBLONG_SIMD {
namespace {

/// Lane i of the result's vectors, counted through them, is the sum of the lanes of vector i.
template <class Real, int Width, int Count>
OBLONG_SIMD_INLINE void store_sums(Real* to, const Vector<Real> (&vectors)[Count]) {
  if constexpr (Width == 1) {
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Count; ++i) store(to + i * lanes<Real>, vectors[i]);
  } else {
    Vector<Real> halved[(Count + 1) / 2];
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Count; i += 2) {
      const Vector<Real> next = vectors[at_most(i + 1, Count - 1)];
      halved[i / 2] = shuffled<Unzip<0>>(vectors[i], next) + shuffled<Unzip<1>>(vectors[i], next);
    }
    store_sums<Real, Width / 2>(to, halved);
  }
}

/// The panel's columns are V, W and, for a multiply, the old W.
template <class Real>
class FusedLoop {
  /// A microkernel's sums: so many columns of W, by vectors of rows or by other columns.
  static constexpr int across = 4, down = sizes.rows / 2;
  static constexpr int step = down * lanes<Real>;
  static_assert(cpu_row_group % step == 0);

 public:
  explicit FusedLoop(const SimdShare<Real>& share)
      : share_(share), job_(share.job), pitch_(share.panel_rows + cpu_panel_gap) {}

  void run() {
    const int j = job_.j;
    const int s = job_.s;
    const bool updates = job_.update != BlockUpdate::none;
    const int old_w = job_.update == BlockUpdate::multiply ? j + s : j;
    for (Index first = share_.first_row; first < share_.end_row; first += share_.panel_rows) {
      const int rows = rows_from(first);
      padded_rows_ = groups_of(step, rows) * step;
      with_basis([&](const auto& v) { copy(v, first, 0, j).template run<true>(); });
      copy(job_.w, first, old_w, s).template run<true>();
      pad(rows, old_w + s);
      look_ahead(first + rows);
      if (updates) {
        for_each_group([&](int col, auto width) { update<decltype(width)::value>(col, old_w); });
        copy(job_.w, first, j, s).template run<false>();
        // An infinite coefficient has made NaNs of the zeros.
        pad(rows, j + s);
      }
      if (job_.partials != nullptr)
        for_each_group([&](int col, auto width) { project<decltype(width)::value>(col); });
    }
  }

 private:
  template <int Value>
  struct Width {
    static constexpr int value = Value;
  };

  template <class Use>
  OBLONG_SIMD_INLINE void for_each_group(const Use& use) {
    int col = 0;
    for (; col + across <= job_.s; col += across) use(col, Width<across>());
    if (job_.s - col == 3) use(col, Width<3>());
    if (job_.s - col == 2) use(col, Width<2>());
    if (job_.s - col == 1) use(col, Width<1>());
  }

  [[nodiscard]] int rows_from(Index first) const {
    return static_cast<int>(at_most<Index>(share_.end_row - first, share_.panel_rows));
  }
  [[nodiscard]] Real* column(int col) const { return share_.panel + col * pitch_; }

  template <class Use>
  OBLONG_SIMD_INLINE void with_basis(const Use& use) const {
    if constexpr (takes_float_basis<Real>) {
      if (job_.float_basis) return use(job_.template basis<float>());
    }
    use(job_.v);
  }

  template <class Stored>
  [[nodiscard]] PanelCopy<Real, Stored> copy(RealMatrix<Stored> matrix, Index first, int col,
                                             int cols) const {
    if (cols > 0) matrix.data += first * matrix.row_stride;
    return {matrix, rows_from(first), cols, job_.parts, column(col), pitch_};
  }

  void pad(int rows, int cols) const {
    for (int col = 0; col < cols && rows < padded_rows_; ++col)
      std::memset(column(col) + rows, 0, (padded_rows_ - rows) * sizeof(Real));
  }

  void look_ahead(Index first) {
    ahead_ = {};
    if (first >= share_.end_row) return;
    const auto add = [&](const auto& matrix, int cols) {
      const auto next = copy(matrix, first, 0, cols);
      const Patch<std::remove_pointer_t<decltype(matrix.data)>> patch{
          next.matrix.data, next.rows, cols / job_.parts, matrix.row_stride, matrix.col_stride};
      job_.parts == 1 ? ahead_.add<1>(patch) : ahead_.add<2>(patch);
    };
    with_basis([&](const auto& v) { add(v, job_.j); });
    add(job_.w, job_.s);
    const int loops =
        (job_.update != BlockUpdate::none ? 1 : 0) + (job_.partials != nullptr ? 1 : 0);
    ahead_.start(loops * groups_of(across, job_.s) * (job_.j + groups_of(2, job_.s)) *
                 padded_rows_ / step);
  }

  template <int Cols>
  OBLONG_SIMD_INLINE void add_columns(Vector<Real> (&sums)[Cols][down], const Real* from,
                                      const Real* factors, int count) {
    for (int k = 0; k < count; ++k, from += pitch_, factors += job_.s) {
      ahead_.step();
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Cols * down; ++i)
        sums[i % Cols][i / Cols] += load(from + i / Cols * lanes<Real>) * factors[i % Cols];
    }
  }

  template <int Cols>
  void update(int col, int old_w) {
    const int j = job_.j;
    const Index s = job_.s;
    const Real* factors = share_.coefficients + col;
    for (int row = 0; row < padded_rows_; row += step) {
      Vector<Real> sums[Cols][down] = {};
      Real* to = column(j + col) + row;
      if (job_.update == BlockUpdate::multiply) {
        add_columns(sums, column(0) + row, factors, j);
        add_columns(sums, column(old_w) + row, factors + j * s, job_.s);
      } else {
        add_columns(sums, column(0) + row, factors, j + col);
        substitute(sums, to, factors + (j + col) * s);
      }
      OBLONG_SIMD_UNROLL
      for (int i = 0; i < Cols * down; ++i)
        store(to + i / down * pitch_ + i % down * lanes<Real>, sums[i / down][i % down]);
    }
  }

  template <int Cols>
  OBLONG_SIMD_INLINE void substitute(Vector<Real> (&sums)[Cols][down], const Real* old,
                                     const Real* triangle) const {
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < Cols * down; ++i) {
      const int c = i / down;
      Vector<Real>& sum = sums[c][i % down];
      sum += load(old + c * pitch_ + i % down * lanes<Real>);
      OBLONG_SIMD_UNROLL
      for (int k = 0; k < c; ++k) sum += sums[k][i % down] * triangle[k * job_.s + c];
      sum *= triangle[c * job_.s + c];
    }
  }

  template <int Cols>
  void project(int col) {
    const int lines = job_.j + col + Cols;
    const Real* w = column(job_.j + col);
    for (int line = 0; line < lines; line += down) {
      const Real* others[down];
      for (int i = 0; i < down; ++i) others[i] = column(at_most(line + i, lines - 1));
      Vector<Real> sums[down * Cols] = {};
      for (int row = 0; row < padded_rows_; row += lanes<Real>) {
        ahead_.step();
        OBLONG_SIMD_UNROLL
        for (int i = 0; i < down * Cols; ++i)
          sums[i] += load(others[i / Cols] + row) * load(w + i % Cols * pitch_ + row);
      }
      Real products[groups_of(lanes<Real>, down * Cols) * lanes<Real>];
      store_sums<Real, lanes<Real>>(products, sums);
      for (int i = 0; i < at_most(down, lines - line); ++i) {
        for (int c = 0; c < Cols; ++c)
          share_.totals[(line + i) * job_.s + col + c] += products[i * Cols + c];
      }
    }
  }

  const SimdShare<Real>& share_;
  const FusedJob<Real> job_;
  const Index pitch_;
  int padded_rows_ = 0;
  Lookahead ahead_;
};

}  // namespace
}  // namespace oblong::detail::OBLONG_SIMD

namespace oblong::detail {

template <Simd Vectors, class Real>
void fuse_in_vectors(const SimdShare<Real>& share) {
  OBLONG_SIMD::FusedLoop<Real>(share).run();
}

#define OBLONG_INSTANTIATE(Real) \
  template void fuse_in_vectors<Simd::OBLONG_SIMD>(const SimdShare<Real>&);
OBLONG_FOR_EACH_REAL(OBLONG_INSTANTIATE)

}  // namespace oblong::detail
