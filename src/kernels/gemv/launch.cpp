// No element of A is used by two threads, so it goes from memory straight to a register.
#include "arch/reads.hpp"
#include "kernels/common/compile.hpp"
#include "kernels/gemv/spec.hpp"

namespace oblong::detail {

/// A thread sums a few rows over one partition of k. The slices of split-K take the rounds of loads
/// in turn, so that the teams that run together read neighbouring memory.
template <class Scalar, int Config, class A>
class Gemv {
  static constexpr GemvConfig config =
      gemv_config(Config, kind_of<Scalar>, sizeof(A) < sizeof(Scalar));
  static constexpr int rows = config.rows, cols = config.vectors, depth = config.depth;
  static constexpr bool partitions_k = config.partitions_k;
  static constexpr int groups = gemv_groups;
  using Sum = std::conditional_t<partitions_k, Total<Scalar>, Scalar>;

 public:
  static constexpr int threads = config.threads;
  static constexpr Resources resources = gemv_resources(config, kind_of<Scalar>);
  struct SharedStorage {
    Total<Scalar> sums[config.shared_sums()];
  };

  Gemv(const Problem<Scalar>& problem, const Decomposition& plan, const GemvSpec::Params& params)
      : problem_(problem),
        tile_m_(plan.tile.m),
        lanes_(params.lanes),
        partitions_(params.k_partitions),
        slices_(static_cast<unsigned>(ceil_div(problem.shape.k, plan.slice_k))),
        row_tiles_(static_cast<unsigned>(ceil_div(problem.shape.m, tile_m_))),
        col_tiles_(static_cast<unsigned>(ceil_div(problem.shape.n, cols))),
        along_k_(runs_along_k(problem.a)),
        reciprocal_(static_cast<int>(ceil_div(1 << 20, along_k_ ? partitions_ : lanes_))),
        lane_pitch_(params.adjacent_rows ? rows : 1),
        row_pitch_(params.adjacent_rows ? 1 : lanes_),
        row_step_(row_pitch_ * problem.a.line_stride),
        a_step_(partitions_ * problem.a.k_stride),
        b_step_(partitions_ * problem.b.k_stride) {}

  [[nodiscard]] int teams() const {
    return static_cast<int>(problem_.shape.batch * slices_ * row_tiles_ * col_tiles_);
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Work work = work_of(team.league_rank(), team.team_rank());
    const OutputTile<Scalar>& c = work.c;
    if (c.epilogue.reads_source()) {
      OBLONG_NO_UNROLL
      for (int row = team.team_rank(); row < c.rows; row += threads)
        prefetch_element(c.data + row * c.row_stride);
    }
    Sum totals[cols][rows] = {};
    add_partition(work, totals);
    if constexpr (partitions_k) {
      if (partitions_ > 1) return add_partitions_and_store(team, work, totals);
    }
    store(work, totals);
  }

 private:
  /// One thread's share of a work tile.
  struct Work {
    const A* a;
    const Scalar* b;
    OutputTile<Scalar> c;
    int first_row, partition;
    /// Its rows that lie inside C. An idle thread has none.
    int own_rows;
    /// The values of k from its first to the end.
    Index k_left;
  };

  // Teams are numbered by rows, columns, slices and batch. Not by TileScheduler: a team may have
  // just one round of loads, and its divisions would then take longer than those.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Work work_of(unsigned team, unsigned rank) const {
    const auto& [shape, a, b, c, alpha, beta] = problem_;
    // Neighbouring threads read neighbours in memory.
    const unsigned slow = rank * reciprocal_ >> 20;
    const unsigned fast = rank - slow * (along_k_ ? partitions_ : lanes_);
    const unsigned lane = along_k_ ? slow : fast;
    const unsigned first_row = lane * lane_pitch_;
    unsigned first_k = along_k_ ? fast : slow;
    Work work{reinterpret_cast<const A*>(a.data),
              b.data,
              {c.data,
               c.row_stride,
               c.col_stride,
               0,
               static_cast<int>(lesser<Index>(cols, shape.n)),
               {alpha, beta}},
              static_cast<int>(first_row),
              static_cast<int>(first_k),
              0,
              0};
    if (team >= row_tiles_) {
      const unsigned matrix = team / (row_tiles_ * col_tiles_);
      const unsigned tile = team % (row_tiles_ * col_tiles_);
      const Index col = cols * Index{col_tiles_ == 1 ? 0 : tile / row_tiles_};
      const unsigned batch = matrix / slices_;
      team = col_tiles_ == 1 ? tile : tile % row_tiles_;
      first_k += matrix % slices_ * partitions_ * depth;
      work.a += batch * a.batch_stride;
      work.b += batch * b.batch_stride + col * b.line_stride;
      work.c.data += matrix * c.batch_stride + col * c.col_stride;
      work.c.cols = static_cast<int>(lesser<Index>(cols, shape.n - col));
    }
    const Index row = Index{team} * tile_m_;
    work.a += (row + first_row) * a.line_stride + first_k * a.k_stride;
    work.b += first_k * b.k_stride;
    work.c.data += row * c.row_stride;
    work.c.rows = static_cast<int>(lesser<Index>(tile_m_, shape.m - row));
    if (static_cast<int>(lane) >= lanes_ || work.partition >= partitions_) return work;
    OBLONG_UNROLL
    for (int i = 0; i < rows; ++i)
      work.own_rows += work.first_row + i * row_pitch_ < work.c.rows ? 1 : 0;
    work.k_left = shape.k - first_k;
    return work;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_partition(const Work& work,
                                                 Sum (&totals)[cols][rows]) const {
    const A* from_a = work.a;
    const Scalar* from_b = work.b;
    const unsigned others_terms = (slices_ - 1) * depth;
    OBLONG_NO_UNROLL
    for (Index left = work.k_left; left > 0; left -= Index{slices_} * partitions_ * depth) {
      // All loads come before the products, so that their latencies overlap.
      A x[depth][rows] = {};
      Scalar y[depth][cols] = {};
      auto terms = static_cast<int>(lesser(left, Index{threads} * depth));
      OBLONG_UNROLL
      for (int p = 0; p < depth; ++p, terms -= partitions_) {
        const auto wanted = static_cast<int>(settled(terms > 0 ? work.own_rows : 0));
        const A* from = from_a;
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i, from = settled(from + row_step_)) {
          if (i < wanted) x[p][i] = read_once(from);
        }
        OBLONG_UNROLL
        for (int j = 0; j < cols; ++j) {
          if (wanted > 0 && (j == 0 || j < work.c.cols))
            y[p][j] = read_once(from_b + j * problem_.b.line_stride);
        }
        from_a = settled(from_a + a_step_);
        from_b = settled(from_b + b_step_);
      }
      from_a += others_terms * a_step_;
      from_b += others_terms * b_step_;
      // Only an idle thread leaves here. The branch keeps ptxas from moving products between the
      // loads.
      if (settled(work.own_rows) == 0) break;
      OBLONG_UNROLL
      for (int i = 0; i < rows * cols; ++i)
        totals[i / rows][i % rows] += convert<Sum>(dot(x, i % rows, y, i / rows));
    }
  }

  /// Complex terms are summed by each part of y, so that only those sums need conjugating.
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Scalar dot(const A (&x)[depth][rows], int row,
                                                       const Scalar (&y)[depth][cols],
                                                       int col) const {
    Scalar by_real{};
    [[maybe_unused]] Scalar by_imag{};
    OBLONG_UNROLL
    for (int p = depth - 1; p >= 0; --p) {
      if constexpr (is_complex<Scalar>) {
        by_real += x[p][row] * y[p][col].real();
        by_imag += x[p][row] * y[p][col].imag();
      } else {
        by_real += x[p][row] * y[p][col];
      }
    }
    if constexpr (is_complex<Scalar>) {
      const RealOf<Scalar> sign = problem_.a.conjugate == problem_.b.conjugate ? 1 : -1;
      return conjugate_if(problem_.a.conjugate, Scalar(by_real.real() - sign * by_imag.imag(),
                                                       by_real.imag() + sign * by_imag.real()));
    } else {
      return by_real;
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(const Work& work, const Sum (&totals)[cols][rows]) const {
    const OutputTile<Scalar>& c = work.c;
    OBLONG_UNROLL
    for (int col = 0; col < cols; ++col) {
      if (col > 0 && col >= c.cols) break;
      Scalar* const first = c.data + work.first_row * c.row_stride + col * c.col_stride;
      const Index step = row_pitch_ * c.row_stride;
      Scalar old[rows] = {};
      if (c.epilogue.reads_source()) {
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i) {
          if (i < work.own_rows) old[i] = first[i * step];
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        if (i < work.own_rows)
          first[i * step] = c.epilogue(convert<Scalar>(totals[col][i]), old[i]);
      }
    }
  }

  // Through shared memory, in a fixed order.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void add_partitions_and_store(const Member& team, const Work& work,
                                                            const Sum (&totals)[cols][rows]) const {
    Sum* const sums = shared_storage<SharedStorage>(team).sums;
    const OutputTile<Scalar>& c = work.c;
    // Odd, so that neighbouring partitions lie in different banks.
    const int pitch = rows * lanes_ | 1;
    const int rank = team.team_rank();
    OBLONG_UNROLL
    for (int col = 0; col < cols; ++col) {
      if (col > 0 && col >= c.cols) break;
      if (col > 0) team.team_barrier();
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) {
        if (i < work.own_rows)
          sums[work.partition * pitch + work.first_row + i * row_pitch_] = totals[col][i];
      }
      team.team_barrier();
      int count = partitions_;
      if (count > 2 * groups) {
        // So many partitions leave few rows, each of which first gets a group of threads.
        const int group = rank % groups;
        OBLONG_NO_UNROLL
        for (int row = rank / groups; row < c.rows; row += threads / groups) {
          Sum* const own = sums + group * pitch + row;
          *own = add_up(own, groups * pitch, (count - group + groups - 1) / groups);
        }
        count = groups;
        team.team_barrier();
      }
      OBLONG_NO_UNROLL
      for (int row = rank; row < c.rows; row += threads) {
        c.epilogue.store(c.data[row * c.row_stride + col * c.col_stride],
                         convert<Scalar>(add_up(sums + row, pitch, count)));
      }
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Sum add_up(const Sum* first, int stride, int count) {
    Sum sum{};
    int at = 0;
    OBLONG_NO_UNROLL
    for (; count >= 4; count -= 4, at += 4 * stride)
      sum += (first[at] + first[at + stride]) + (first[at + 2 * stride] + first[at + 3 * stride]);
    OBLONG_NO_UNROLL
    for (; count > 0; --count, at += stride) sum += first[at];
    return sum;
  }

  Problem<Scalar> problem_;
  int tile_m_, lanes_, partitions_;
  unsigned slices_, row_tiles_, col_tiles_;
  bool along_k_;
  /// Divides a thread's rank, in units of 2^-20.
  int reciprocal_;
  /// In rows, from one lane to the next, and from a lane's row to its next.
  int lane_pitch_, row_pitch_;
  /// In memory, from a thread's row to its next, and from one of its terms to the next.
  Index row_step_, a_step_, b_step_;
};

template <class Space, class Scalar>
void launch_kernel(GemvSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const GemvSpec::Params& params) {
  with_constant<gemv_configs>(params.config, [&](auto config) {
    with_element_of_a(pass, [&](auto zero) {
      using A = decltype(zero);
      if constexpr (std::is_same_v<A, Scalar> || gemv_takes_narrow(kind_of<Scalar>)) {
        const Gemv<Scalar, decltype(config)::value, A> kernel(pass.problem, pass.plan, params);
        pass.launch(kernel.teams(), kernel);
      }
    });
  });
}

OBLONG_COMPILE_KERNEL(GemvSpec)

}  // namespace oblong::detail
