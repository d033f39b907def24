// Moves finished sums from workspace into C, for the calls whose product cannot go there directly.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/linear_combination.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

template <class Sum, class C>
struct WriteBack {
  Writeback job;
  LinearCombination<Sum> epilogue;

  KOKKOS_FUNCTION void operator()(Index item) const {
    // Workspace holds few enough sums for 32 bits, whose division is faster.
    const bool down = job.c.row_stride < job.c.col_stride;
    const auto length = static_cast<unsigned>(down ? job.rows : job.cols);
    const unsigned fast = static_cast<unsigned>(item) % length;
    const unsigned slow = static_cast<unsigned>(item) / length;
    const Index row = down ? fast : slow;
    const Index col = down ? slow : fast;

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
  launch_range("oblong::hand_over", space, job.rows * job.cols,
               WriteBack<Sum, C>{job, {alpha, beta}});
}

}  // namespace oblong::detail
