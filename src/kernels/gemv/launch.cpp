// No element of A is used by two threads, so it goes from memory straight to a register.
#include "arch/reads.hpp"
#include "kernels/common/compile.hpp"
#include "kernels/gemv/spec.hpp"

namespace oblong::detail {

/// A thread sums a few rows over one partition of k: every `k_partitions`-th value.
template <class Scalar, int Vectors>
class Gemv {
  static constexpr int rows = gemv_rows, cols = Vectors;
  static constexpr int depth = gemv_depth(sizeof(Scalar));

 public:
  static constexpr int threads = gemv_threads;
  static constexpr Resources resources = gemv_resources(Vectors, kind_of<Scalar>);
  struct SharedStorage {
    Total<Scalar> sums[rows][threads + threads / 4];
  };

  Gemv(const TileScheduler<Scalar>& scheduler, int k_partitions)
      : scheduler_(scheduler), partitions_(k_partitions), lanes_(threads / partitions_) {}

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& sums = shared_storage<SharedStorage>(team).sums;
    const WorkTile<Scalar> work = scheduler_.work_tile(team.league_rank());
    const int rank = team.team_rank();
    const bool along_k = runs_along_k(work.a);
    const int partition = along_k ? rank % partitions_ : rank / lanes_;
    const int lane = along_k ? rank / partitions_ : rank % lanes_;
    Total<Scalar> totals[rows][cols] = {};
    add_partition(work, lane, partition, totals);

    const OutputTile<Scalar>& c = work.c;
    OBLONG_UNROLL
    for (int col = 0; col < cols; ++col) {
      if (col >= c.cols) break;
      if (col > 0) team.team_barrier();
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) sums[i][lane * (partitions_ + 1) + partition] = totals[i][col];
      team.team_barrier();
      if (rank >= c.rows) continue;
      const Total<Scalar>* mine = &sums[rank / lanes_][rank % lanes_ * (partitions_ + 1)];
      Total<Scalar> sum{};
      for (int other = 0; other < partitions_; other += 4)
        sum += (mine[other] + mine[other + 1]) + (mine[other + 2] + mine[other + 3]);
      c.epilogue.store(c.data[rank * c.row_stride + col * c.col_stride], convert<Scalar>(sum));
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_partition(const WorkTile<Scalar>& work, int lane,
                                                 int partition,
                                                 Total<Scalar> (&totals)[rows][cols]) const {
    const InputTile<Scalar>& a = work.a;
    const InputTile<Scalar>& b = work.b;
    const Scalar* from_a = a.data + lane * a.line_stride + partition * a.k_stride;
    const Scalar* from_b = b.data + partition * b.k_stride;
    OBLONG_NO_UNROLL
    for (int left = a.k - partition; left > 0; left -= depth * partitions_) {
      // All loads come before the products, so that their latencies overlap.
      Scalar x[depth][rows] = {};
      Scalar y[depth][cols] = {};
      OBLONG_UNROLL
      for (int p = 0; p < depth;
           ++p, from_a += partitions_ * a.k_stride, from_b += partitions_ * b.k_stride) {
        const bool wanted = p * partitions_ < left;
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i) {
          if (wanted && lane + i * lanes_ < a.lines)
            x[p][i] = read_once(from_a + i * lanes_ * a.line_stride);
        }
        OBLONG_UNROLL
        for (int j = 0; j < cols; ++j) {
          if (wanted && j < b.lines) y[p][j] = from_b[j * b.line_stride];
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows * cols; ++i) {
        Scalar sum{};
        OBLONG_UNROLL
        for (int p = 0; p < depth; ++p) {
          multiply_add(sum, conjugate_if(a.conjugate, x[p][i / cols]),
                       conjugate_if(b.conjugate, y[p][i % cols]));
        }
        totals[i / cols][i % cols] += convert<Total<Scalar>>(sum);
      }
    }
  }

  TileScheduler<Scalar> scheduler_;
  int partitions_, lanes_;
};

template <class Space, class Scalar>
void launch_kernel(GemvSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const GemvSpec::Params& params) {
  with_constant<2>(pass.plan.tile.n - 1, [&](auto last_vector) {
    pass.template launch_tiles<Gemv<Scalar, last_vector + 1>>(params.k_partitions);
  });
}

OBLONG_COMPILE_KERNEL(GemvSpec)

}  // namespace oblong::detail
