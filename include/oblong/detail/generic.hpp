// The kernel for scalars that the library was not compiled for. It compiles in the caller's file;
// checking, planning and workspace stay in the library.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/linear_combination.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

struct GenericJob {
  Lowered product;
  /// With more than one slice of k, their sums go through the workspace.
  int slices;
  void* workspace;
  GenericWay way;
  /// Of the ways that take teams, for each product. `k_partitions` threads share a dot product.
  int teams, k_partitions;
};

template <class Sum, class Member>
KOKKOS_FORCEINLINE_FUNCTION Sum* shared_cells(const Member& team, int cells) {
  return static_cast<Sum*>(team.team_shmem().get_shmem_aligned(cells * sizeof(Sum), alignof(Sum)));
}

template <class Sum, int Count>
struct SumArray {
  Sum at[Count] = {};
};

/// Calls `add(sums, i)` for i from `first` to before `end`, in chunks of 128 and chunks of 128 of
/// those, which keeps long sums accurate.
template <class Sum, int Count, Index Chunk = Index{128} * 128, class Add>
KOKKOS_FORCEINLINE_FUNCTION SumArray<Sum, Count> sum_in_chunks(Index first, Index end,
                                                               const Add& add) {
  SumArray<Sum, Count> total;
  OBLONG_NO_UNROLL
  for (; first < end; first += Chunk) {
    if constexpr (Chunk == 1) {
      add(total, first);
    } else {
      const auto partial = sum_in_chunks<Sum, Count, Chunk / 128>(
          first, first + Chunk < end ? first + Chunk : end, add);
      for (int i = 0; i < Count; ++i) total.at[i] += partial.at[i];
    }
  }
  return total;
}

template <class Sum, class Element>
KOKKOS_FORCEINLINE_FUNCTION Sum load_as(const Input<void>& input, Index line, Index p,
                                        Index segment = 0) {
  const auto* data = static_cast<const Element*>(input.data) + segment * input.batch_stride;
  return conjugate_if(input.conjugate,
                      convert<Sum>(data[line * input.line_stride + p * input.k_stride]));
}

template <class Sum, class A, class B, class C>
struct Generic {
  static constexpr int side = generic_side;
  GenericJob job;
  LinearCombination<Sum> epilogue;
  /// Whether a work item's lines lie far apart, so that a GPU's threads load neighbours.
  bool interleaved;

  [[nodiscard]] KOKKOS_FUNCTION Index outputs() const {
    return job.product.adds_batch ? 1 : job.product.shape.batch;
  }

  /// The same kernel for one product of the batch.
  [[nodiscard]] KOKKOS_FUNCTION Generic for_matrix(Index matrix) const {
    Generic one = *this;
    Lowered& p = one.job.product;
    p.a.data = static_cast<const A*>(p.a.data) + matrix * p.a.batch_stride;
    p.b.data = static_cast<const B*>(p.b.data) + matrix * p.b.batch_stride;
    p.c.data = static_cast<C*>(p.c.data) + matrix * p.c.batch_stride;
    if (job.slices > 1) {
      one.job.workspace =
          static_cast<Sum*>(job.workspace) + matrix * job.slices * p.shape.m * p.shape.n;
    }
    return one;
  }

  /// One slice of k for `side` x `side` elements of the first C.
  KOKKOS_FUNCTION void multiply(Index item) const {
    const auto& [m, n, k, batch] = job.product.shape;
    const Index down = (m - 1) / side + 1;
    const Index across = (n - 1) / side + 1;
    const Index block = item % (down * across);
    const Index slice = item / (down * across);
    const bool down_first = runs_down(job.product.c);
    Index rows[side];
    Index cols[side];
    for (int i = 0; i < side; ++i) {
      rows[i] = line(down_first ? block % down : block / across, down, i);
      cols[i] = line(down_first ? block / down : block % across, across, i);
    }

    const auto add = [&, m = m, n = n, k = k](SumArray<Sum, side * side>& sums, Index p) {
      const Index segment = job.product.adds_batch ? p / k : 0;
      Sum x[side];
      Sum y[side];
      for (int i = 0; i < side; ++i) {
        x[i] = load_line<A>(job.product.a, rows[i], m, p - segment * k, segment);
        y[i] = load_line<B>(job.product.b, cols[i], n, p - segment * k, segment);
      }
      for (int i = 0; i < side * side; ++i) multiply_add(sums.at[i], x[i / side], y[i % side]);
    };
    const auto sums = sum_in_chunks<Sum, side * side>(first_k(slice), first_k(slice + 1), add);

    for (int i = 0; i < side * side; ++i) {
      const Index row = rows[i / side];
      const Index col = cols[i % side];
      if (row < m && col < n) store(slice, row, col, sums.at[i]);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION Index first_k(Index slice) const {
    const Index k = job.product.shape.k * (job.product.adds_batch ? job.product.shape.batch : 1);
    const Index first = slice * ((k + job.slices - 1) / job.slices);
    return first < k ? first : k;
  }

  KOKKOS_FUNCTION void store(Index slice, Index row, Index col, const Sum& sum) const {
    const Shape& shape = job.product.shape;
    if (job.slices == 1) return finish(row, col, sum);
    static_cast<Sum*>(job.workspace)[(slice * shape.m + row) * shape.n + col] = sum;
  }

  KOKKOS_FUNCTION void add_slices(Index element) const {
    const Shape& shape = job.product.shape;
    const Sum* first = static_cast<const Sum*>(job.workspace) + element;
    // A batch's loads come before its additions, so that their latencies overlap.
    constexpr int batch = 8;
    const auto add = [&](SumArray<Sum, 1>& sums, Index group) {
      Sum values[batch];
      for (int i = 0; i < batch; ++i) {
        const Index slice = group * batch + i;
        values[i] = slice < job.slices ? first[slice * shape.m * shape.n] : Sum{};
      }
      for (int i = 1; i < batch; ++i) values[0] += values[i];
      sums.at[0] += values[0];
    };
    const auto sum = sum_in_chunks<Sum, 1>(0, (job.slices - 1) / batch + 1, add);
    finish(element / shape.n, element % shape.n, sum.at[0]);
  }

 private:
  /// On a host, lines beyond the edge repeat the last: a zero times an infinity would raise
  /// FE_INVALID.
  template <class Element>
  KOKKOS_FORCEINLINE_FUNCTION static Sum load_line(const Input<void>& input, Index line,
                                                   Index lines, Index p, Index segment) {
#ifdef OBLONG_COMPILING_FOR_GPU
    return line < lines ? load_as<Sum, Element>(input, line, p, segment) : Sum{};
#else
    return load_as<Sum, Element>(input, lesser(line, lines - 1), p, segment);
#endif
  }

  [[nodiscard]] KOKKOS_FUNCTION static bool runs_down(const Output<void>& c) {
    return c.row_stride < c.col_stride;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index line(Index block, Index blocks, int i) const {
    return interleaved ? block + i * blocks : block * side + i;
  }

  KOKKOS_FUNCTION void finish(Index row, Index col, const Sum& sum) const {
    const Output<void>& c = job.product.c;
    epilogue.store(static_cast<C*>(c.data)[row * c.row_stride + col * c.col_stride], sum);
  }
};

/// Takes `each` work items of every product.
template <class Kernel, bool AddsSlices>
struct GenericStep {
  Kernel kernel;
  Index each;

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index outputs = kernel.outputs();
    Index matrix = 0;
    if (outputs > 1) {
      // A GPU's neighbouring threads take neighbours in memory.
      const bool batch_first = kernel.interleaved && kernel.job.product.c.batch_stride == 1;
      matrix = batch_first ? item % outputs : item / each;
      item = batch_first ? item / outputs : item % each;
    }
    const Kernel one = kernel.for_matrix(matrix);
    AddsSlices ? one.add_slices(item) : one.multiply(item);
  }
};

/// Gives each product of the batch its share of the teams.
template <class Team>
struct GenericTeams {
  decltype(Team::kernel) kernel;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int each = kernel.job.teams;
    Team{kernel.for_matrix(team.league_rank() / each)}.multiply(team, team.league_rank() % each);
  }
};

template <class Team, class Space, class Kernel>
void launch_generic_teams(const char* label, const Space& space, Index teams,
                          const Kernel& kernel) {
  Kokkos::TeamPolicy<Space, BoundsFor<Space, generic_threads, Team::teams_per_multiprocessor>>
      policy(space, static_cast<int>(teams), generic_threads);
  constexpr int bytes = (Team::cells + 1) * sizeof(Team::kernel.epilogue.alpha);
  Kokkos::parallel_for(label, policy.set_scratch_size(0, Kokkos::PerTeam(bytes)), kernel);
}

/// Whether a GPU's teams can sum these.
template <class Space, class Sum>
inline constexpr bool has_generic_teams =
    !is_host<Space> && has_raw_sums<Sum> && sizeof(Sum) <= widest_team_sum;

}  // namespace oblong::detail
