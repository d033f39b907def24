#include <cstdint>
#include <oblong/detail/at_once.hpp>

#include "kernels/simd/enter.hpp"
#include "kernels/simd/spec.hpp"
#include "plan/budget.hpp"
#include "runtime/log.hpp"

namespace oblong::detail {
namespace {

/// Whether an operand is small, and its span far from overflowing.
bool is_plain(const MatrixRef& x) {
  return x.data != nullptr && x.rows <= small_side && x.cols <= small_side &&
         (x.row_stride | x.col_stride) >> 40 == 0;
}

/// The letter, or 0 for what is no mode.
char checked_mode(const char* given) {
  const char mode = given == nullptr ? '?' : mode_of(*given);
  return mode == 'N' || mode == 'T' || mode == 'C' ? mode : '\0';
}

/// The rows of a matrix, or else its columns.
struct Lines {
  Lines(const MatrixRef& x, bool are_rows)
      : count(static_cast<Index>(are_rows ? x.rows : x.cols)),
        length(static_cast<Index>(are_rows ? x.cols : x.rows)),
        line_stride(static_cast<Index>(are_rows ? x.row_stride : x.col_stride)),
        stride(static_cast<Index>(are_rows ? x.col_stride : x.row_stride)) {}

  Index count, length, line_stride, stride;
};

/// Whether all of x lies before y.
template <class Scalar>
bool precedes(const MatrixRef& x, const MatrixRef& y) {
  const std::size_t span = (x.rows - 1) * x.row_stride + (x.cols - 1) * x.col_stride + 1;
  return reinterpret_cast<std::uintptr_t>(x.data) + span * sizeof(Scalar) <=
         reinterpret_cast<std::uintptr_t>(y.data);
}

}  // namespace

template <class Scalar>
bool run_at_once(const char* mode_a, const char* mode_b, const ProductRef& product, Scalar alpha,
                 Scalar beta, const Options& options) {
  if (!is_plain(product.a) || !is_plain(product.b) || !is_plain(product.c) || alpha == Scalar{} ||
      !Kokkos::is_initialized() || Kokkos::Profiling::profileLibraryLoaded())
    return false;
  const Simd simd = widest_simd();
  if (simd == Simd::none || is_logging("oblong::gemm")) return false;
  budget_of(options);  // which refuses a malformed variable

  // As the planner does, it takes the product the way round in which C's rows are contiguous.
  const bool turns = product.c.row_stride < product.c.col_stride;
  const MatrixRef& x = turns ? product.b : product.a;
  const MatrixRef& y = turns ? product.a : product.b;
  const char mode_x = checked_mode(turns ? mode_b : mode_a);
  const char mode_y = checked_mode(turns ? mode_a : mode_b);
  const Lines a(x, turns != (mode_x == 'N'));
  const Lines b(y, turns == (mode_y == 'N'));
  const Lines c(product.c, !turns);
  const auto is_apart = [&](const MatrixRef& input) {
    return precedes<Scalar>(input, product.c) || precedes<Scalar>(product.c, input);
  };
  if (mode_x == 0 || mode_y == 0 ||
      !SimdSpec::is_small(a.count, b.count, a.length, kind_of<Scalar>) || b.length != a.length ||
      c.count != a.count || c.length != b.count || c.stride != 1 || c.line_stride < c.length ||
      !is_apart(x) || !is_apart(y))
    return false;
  const Lowered lowered{{a.count, b.count, a.length, 1},
                        {x.data, a.line_stride, a.stride, 0, mode_x == 'C'},
                        {y.data, b.line_stride, b.stride, 0, mode_y == 'C'},
                        {const_cast<void*>(product.c.data), c.line_stride, 1, 0}};
  run_main_loop<Scalar>(simd, SimdLoop::small, in_reals(lowered, alpha, beta));
  return true;
}

#define OBLONG_INSTANTIATE(unused, Scalar)                                               \
  template bool run_at_once(const char*, const char*, const ProductRef&, Scalar, Scalar, \
                            const Options&);
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, )

}  // namespace oblong::detail
