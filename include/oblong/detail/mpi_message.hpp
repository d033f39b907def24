// What the ranks of an MPI call add up, and the kernels that fill it and empty it into C.
#pragma once

#include <cmath>
#include <oblong/detail/launch.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

/// One block of C. Its message is planes of rows x cols sums, column by column, and then two
/// counts. The first plane is the product. The next holds rank 0's beta C, and a third the same of
/// a Gram matrix's mirrored block. They travel apart because MPI may add each element in another
/// order, and a Gram matrix must mirror exactly.
struct MessageBlock {
  Index first_row, first_col, rows, cols;
  int planes;

  [[nodiscard]] KOKKOS_FUNCTION Index plane() const { return rows * cols; }
  /// The place of the count of ranks that failed.
  [[nodiscard]] KOKKOS_FUNCTION Index failures() const { return planes * plane(); }
  /// The place of the count of ranks whose product has terms.
  [[nodiscard]] KOKKOS_FUNCTION Index contributors() const { return failures() + 1; }
  [[nodiscard]] KOKKOS_FUNCTION Index size() const { return failures() + 2; }
};

struct MessageJob {
  MessageBlock block;
  Output<void> c;
  /// Where the rank's product lies, and what MPI is handed. They may be the same.
  void *product, *message;
  /// Host memory for a copy of the count of failures.
  void* failures;
  bool failed, has_terms, reads_c;
  bool gram, hermitian;
};

/// alpha x + y, in fused steps, so that no compiler or processor rounds it another way.
template <class Sum>
KOKKOS_FORCEINLINE_FUNCTION Sum fused(const Sum& alpha, const Sum& x, const Sum& y) {
  if constexpr (is_complex<Sum>) {
    const Sum sum(fused(alpha.real(), x.real(), y.real()), fused(alpha.real(), x.imag(), y.imag()));
    if (alpha.imag() == 0) return sum;
    return {fused(-alpha.imag(), x.imag(), sum.real()), fused(alpha.imag(), x.real(), sum.imag())};
  } else if constexpr (std::is_integral_v<Sum>) {
    return alpha * x + y;
  } else {
    // Which of two NaNs a sum keeps depends on the order of its operands, and so on the rank.
    const Sum result = std::fma(alpha, x, y);
    return result == result ? result : static_cast<Sum>(NAN);  // NOLINT(misc-redundant-expression)
  }
}

template <class Sum, class C>
struct MessageKernel {
  MessageJob job;
  Sum alpha, beta;

  struct Pack;
  struct Unpack;

  /// The element of C for a place in a plane.
  [[nodiscard]] KOKKOS_FUNCTION C& element(Index place, bool mirrored) const {
    const Index row = job.block.first_row + place % job.block.rows;
    const Index col = job.block.first_col + place / job.block.rows;
    return static_cast<C*>(job.c.data)[(mirrored ? col : row) * job.c.row_stride +
                                       (mirrored ? row : col) * job.c.col_stride];
  }
};

/// For each place of the message.
template <class Sum, class C>
struct MessageKernel<Sum, C>::Pack : MessageKernel {
  KOKKOS_FUNCTION void operator()(Index place) const {
    const MessageBlock& block = job.block;
    Sum value{};
    if (place >= block.failures()) {
      value = Sum((place == block.failures() ? job.failed : job.has_terms) ? 1 : 0);
    } else if (place < block.plane()) {
      if (job.has_terms) value = static_cast<const Sum*>(job.product)[place];
    } else if (job.reads_c) {
      value = times(beta, convert<Sum>(element(place % block.plane(), place >= 2 * block.plane())));
    }
    static_cast<Sum*>(job.message)[place] = value;
  }
};

/// For each place of a plane, and at least one. Writes no C if a rank failed.
template <class Sum, class C>
struct MessageKernel<Sum, C>::Unpack : MessageKernel {
  KOKKOS_FUNCTION void operator()(Index place) const {
    const MessageBlock& block = job.block;
    const Sum* message = static_cast<const Sum*>(job.message);
    const Sum failures = message[block.failures()];
    if (place == 0) *static_cast<Sum*>(job.failures) = failures;
    if (failures != Sum{} || block.plane() == 0) return;

    const Index row = place % block.rows;
    const Index col = place / block.rows;
    const bool on_diagonal = job.gram && block.first_row == block.first_col;
    if (on_diagonal && row > col) return;
    // Without terms, even an alpha that is NaN must not reach C.
    const Sum factor = message[block.contributors()] == Sum{} ? Sum{} : alpha;
    const Sum sum = message[place];
    const auto finish = [&](bool mirrored, Index old_place) {
      const Sum old = block.planes > 1 ? message[block.plane() + old_place] : Sum{};
      assign(element(place, mirrored),
             fused(factor, conjugate_if(mirrored && job.hermitian, sum), old));
    };
    finish(false, place);
    if (!job.gram || (on_diagonal && row == col)) return;
    finish(true, on_diagonal ? row * block.rows + col : block.plane() + place);
  }
};

}  // namespace oblong::detail
