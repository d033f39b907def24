// The portable loops of team_gemm and serial_gemm: a thread sums a square of C straight from the
// operands.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/linear_combination.hpp>
#include <oblong/detail/views.hpp>

namespace oblong::detail {

template <class SumType, class A, class B, class C>
struct LocalProduct {
  using Sum = SumType;
  Index m, n, k;
  Input<A> a;
  Input<B> b;
  Output<C> c;
  LinearCombination<Sum> epilogue;

  /// Of the rows and columns from these on, every `row_step`-th and `col_step`-th.
  template <int Side>
  KOKKOS_FORCEINLINE_FUNCTION void multiply_square(Index row, Index row_step, Index col,
                                                   Index col_step) const {
    // Lines beyond the edge repeat the last; their sums are never stored.
    const A* rows[Side];
    const B* cols[Side];
    OBLONG_UNROLL
    for (int i = 0; i < Side; ++i) {
      rows[i] = a.data + lesser(row + i * row_step, m - 1) * a.line_stride;
      cols[i] = b.data + lesser(col + i * col_step, n - 1) * b.line_stride;
    }
    constexpr bool in_chunks = !std::is_same_v<Total<Sum>, Sum>;
    const Index chunk = in_chunks ? 64 : k;
    Total<Sum> totals[Side * Side] = {};
    for (Index first = 0; first < k; first += chunk) {
      Sum sums[Side * Side] = {};
      for (Index p = first; p < lesser(first + chunk, k); ++p) {
        Sum x[Side];
        Sum y[Side];
        OBLONG_UNROLL
        for (int i = 0; i < Side; ++i) {
          x[i] = conjugate_if(a.conjugate, convert<Sum>(rows[i][p * a.k_stride]));
          y[i] = conjugate_if(b.conjugate, convert<Sum>(cols[i][p * b.k_stride]));
        }
        OBLONG_UNROLL
        for (int i = 0; i < Side * Side; ++i) multiply_add(sums[i], x[i / Side], y[i % Side]);
      }
      OBLONG_UNROLL
      for (int i = 0; i < Side * Side; ++i) {
        totals[i] =
            in_chunks ? totals[i] + convert<Total<Sum>>(sums[i]) : convert<Total<Sum>>(sums[i]);
      }
      if (!in_chunks) break;
    }
    OBLONG_UNROLL
    for (int i = 0; i < Side * Side; ++i)
      finish(row + i / Side * row_step, col + i % Side * col_step, convert<Sum>(totals[i]));
  }

  /// Ignores an element beyond the edge.
  KOKKOS_FORCEINLINE_FUNCTION void finish(Index row, Index col, const Sum& sum) const {
    if (row < m && col < n) epilogue.store(c.data[row * c.row_stride + col * c.col_stride], sum);
  }
};

KOKKOS_FORCEINLINE_FUNCTION bool is_letter(const char* mode, char capital) {
  return (*mode | ('a' - 'A')) == (capital | ('a' - 'A'));
}

/// A View of rank 1 is one column.
template <class View>
KOKKOS_FORCEINLINE_FUNCTION Index extent_at(const View& view, int index) {
  return static_cast<Index>(index == 0 ? view.extent(0) : rank_of(view) > 1 ? view.extent(1) : 1);
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Index stride_at(const View& view, int index) {
  return index < rank_of(view) ? static_cast<Index>(stride_of(view, index)) : 0;
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION Input<ElementOf<View>> lines_of(const View& view, int line_index,
                                                            const char* mode) {
  check_view<void, View>();
  const Index down = stride_at(view, 0);
  const Index across = stride_at(view, 1);
  return {view.data(), line_index == 0 ? down : across, line_index == 0 ? across : down, 0,
          is_letter(mode, 'C')};
}

template <class AView, class BView, class CView>
KOKKOS_FORCEINLINE_FUNCTION auto make_local_product(
    const char* mode_a, const char* mode_b, const Coefficient<Sum<AView, BView, CView>>& alpha,
    const AView& A, const BView& B, const Coefficient<Sum<AView, BView, CView>>& beta,
    const CView& C) {
  using Scalar = Sum<AView, BView, CView>;
  static_assert(
      may_have_rank<AView>(1, 2) && may_have_rank<BView>(1, 2) && may_have_rank<CView>(1, 2),
      "oblong: every operand must have rank 2, or rank 1 for a column");
  check_output<AView, BView, CView>();
  check_view<void, CView>();
  const int a_rows = is_letter(mode_a, 'N') ? 0 : 1;
  const int b_cols = is_letter(mode_b, 'N') ? 1 : 0;
#ifndef NDEBUG
  const auto is_known = [](const char* mode) {
    return is_letter(mode, 'N') || is_letter(mode, 'T') || is_letter(mode, 'C');
  };
  const auto is_matrix = [](int rank) { return rank == 1 || rank == 2; };
  if (!is_known(mode_a) || !is_known(mode_b))
    Kokkos::abort("oblong::team_gemm or serial_gemm: a mode is not N, T or C");
  if (!is_matrix(rank_of(A)) || !is_matrix(rank_of(B)) || !is_matrix(rank_of(C)) ||
      extent_at(A, a_rows) != extent_at(C, 0) || extent_at(B, b_cols) != extent_at(C, 1) ||
      extent_at(A, 1 - a_rows) != extent_at(B, 1 - b_cols))
    Kokkos::abort("oblong::team_gemm or serial_gemm: the extents do not match");
  if (!alpha.fits || !beta.fits)
    Kokkos::abort("oblong::team_gemm or serial_gemm: a sum of integers cannot hold alpha or beta");
#endif
  const Index k = alpha.value == Scalar{} ? 0 : extent_at(A, 1 - a_rows);
  // Without terms, even an alpha that is NaN must not reach C.
  return LocalProduct<Scalar, ElementOf<AView>, ElementOf<BView>, ElementOf<CView>>{
      extent_at(C, 0),
      extent_at(C, 1),
      k,
      lines_of(A, a_rows, mode_a),
      lines_of(B, b_cols, mode_b),
      {C.data(), stride_at(C, 0), stride_at(C, 1), 0},
      {k == 0 ? Scalar{} : alpha.value, beta.value}};
}

// A GPU's squares are small, since the caller's kernel pays for their registers.
#ifdef OBLONG_COMPILING_FOR_GPU
#define OBLONG_LOCAL_SIDE 2
#else
#define OBLONG_LOCAL_SIDE 4
#endif

template <class Product>
KOKKOS_FORCEINLINE_FUNCTION void multiply_alone(const Product& product) {
  constexpr int side = OBLONG_LOCAL_SIDE;
  for (Index row = 0; row < product.m; row += side) {
    for (Index col = 0; col < product.n; col += side)
      product.template multiply_square<side>(row, 1, col, 1);
  }
}

/// Neighbouring threads take neighbours in C.
template <class Member, class Product>
KOKKOS_FORCEINLINE_FUNCTION void multiply_as_team(const Member& member, const Product& product) {
  constexpr int side = OBLONG_LOCAL_SIDE;
  const Index down = (product.m + side - 1) / side;
  const Index across = (product.n + side - 1) / side;
  const bool down_first = product.c.row_stride < product.c.col_stride;
  const Index fast = down_first ? down : across;
  Kokkos::parallel_for(Kokkos::TeamVectorRange(member, down * across), [&](Index square) {
    product.template multiply_square<side>(down_first ? square % fast : square / fast, down,
                                           down_first ? square / fast : square % fast, across);
  });
}

#undef OBLONG_LOCAL_SIDE

}  // namespace oblong::detail
