// Moves finished sums from workspace into C, for the calls whose product cannot go there directly.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/linear_combination.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

/// An item is a run of neighbours in one line of C.
template <class Space, class Sum, class C>
struct WriteBack {
  static constexpr int run = is_host<Space> ? 512 : 1;

  Writeback job;
  LinearCombination<Sum> epilogue;

  [[nodiscard]] Index items() const { return (down() ? job.cols : job.rows) * runs_in_line(); }

  KOKKOS_FUNCTION void operator()(Index item) const {
    // Workspace holds few enough sums for 32 bits, whose division is faster.
    const auto runs = static_cast<unsigned>(runs_in_line());
    const Index line = static_cast<unsigned>(item) / runs;
    const Index first = Index{static_cast<unsigned>(item) % runs} * run;
    // A store to C could change the original, for all that the compiler knows.
    const WriteBack copy = *this;
    const Index end = run == 1 ? first + 1 : lesser(first + run, length());
    for (Index i = first; i < end; ++i) copy.down() ? copy.store(i, line) : copy.store(line, i);
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool down() const { return job.c.row_stride < job.c.col_stride; }
  [[nodiscard]] KOKKOS_FUNCTION Index length() const { return down() ? job.rows : job.cols; }
  [[nodiscard]] KOKKOS_FUNCTION Index runs_in_line() const { return (length() + run - 1) / run; }

  KOKKOS_FORCEINLINE_FUNCTION void store(Index row, Index col) const {
    const bool mirrored = job.mirror == Mirror::all || (job.mirror == Mirror::lower && row > col);
    Sum sum = static_cast<const Sum*>(job.sums.data)[(mirrored ? col : row) * job.sums.row_stride +
                                                     (mirrored ? row : col) * job.sums.col_stride];
    if constexpr (is_complex<Sum>) {
      if (job.hermitian && job.mirror == Mirror::lower && row == col) sum = Sum(sum.real(), 0);
    }
    epilogue.store(static_cast<C*>(job.c.data)[row * job.c.row_stride + col * job.c.col_stride],
                   conjugate_if(mirrored && job.hermitian, sum));
  }
};

template <class C, class Space, class Sum>
void write_back(const Space& space, const Writeback& job, Sum alpha, Sum beta) {
  const WriteBack<Space, Sum, C> kernel{job, {alpha, beta}};
  launch_range("oblong::hand_over", space, kernel.items(), kernel);
}

}  // namespace oblong::detail
