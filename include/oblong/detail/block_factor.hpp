// The small Cholesky factorisations of orthonormalize, in one team, and the verdict on them.
#pragma once

#include <cmath>
#include <limits>
#include <oblong/detail/block_jobs.hpp>
#include <oblong/detail/launch.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

template <class Element>
KOKKOS_FORCEINLINE_FUNCTION Element& entry(const Submatrix& matrix, Index row, Index col) {
  return static_cast<Element*>(matrix.data)[row * matrix.row_stride + col * matrix.col_stride];
}

/// Of R^H R = W^H W - C^H C, where C = basis^H W. After any trouble the round's C is 0 and its R is
/// I, so that W_old = V C + W R still holds. `C` and `R` are the caller's element types.
template <class Sum, class C, class R>
struct BlockFactor {
  using Wide = Total<Sum>;
  using Real = RealOf<Wide>;
  static constexpr int shared_cells = 38400 / sizeof(Wide);
  /// Below this, the terms of a squared norm lose more to underflow than to rounding.
  static constexpr Real least_square = Real{std::numeric_limits<RealOf<Sum>>::min()} * 1e6;

  FactorJob job;
  /// The unit roundoff of V and W.
  Real roundoff;

  /// `cells` has room for factor_cells().
  template <class Member>
  KOKKOS_FUNCTION void run(const Member& member, int threads, Wide* cells) const {
    const int rank = member.team_rank();
    const int across = threads > 1 ? 16 : 1;
    const int basis = job.j + job.first;
    Wide* square = cells + Index{basis} * job.width;
    const Team team{rank,
                    threads,
                    rank / across,
                    threads / across,
                    rank % across,
                    across,
                    job.width,
                    basis,
                    cells,
                    square,
                    square + job.width * job.width,
                    square + (job.width + 1) * job.width};
    int status = job.round == 0 && job.first == 0 ? 0 : *job.status;
    load_sums(team);
    member.team_barrier();
    if (status == 0) {
      subtract_projections(team);
      member.team_barrier();
      const int pivots = eliminate(team, member);
      for (int i = rank; i < job.width; i += threads)
        team.scales[i] = i < pivots ? scale_of(team, i) : 0;
      member.team_barrier();
      for (int i = job.width; i > 0; --i)
        status = team.scales[i - 1] == Wide{} ? job.first + i : status;
    }
    member.team_barrier();
    if (rank == 0) *job.status = status;
    write_factors(team, status == 0);
    if (job.round == 0) return;
    member.team_barrier();
    write_product(team);
  }

 private:
  struct Team {
    int rank, threads, row, down, col, across, width, basis;
    /// `square` ends the cells' matrix. Its upper triangle becomes R, and its strictly lower one
    /// the conjugate transpose of R's inverse, each row before it is scaled.
    Wide *cells, *square, *squared_norms, *scales;

    [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Wide& at(int i, int c) const {
      return square[i * width + c];
    }

    template <class Use>
    KOKKOS_FORCEINLINE_FUNCTION void for_each(int first_row, int end_row, const Use& use) const {
      for (int i = first_row + row; i < end_row; i += down) {
        for (int c = col; c < width; c += across) use(i, c);
      }
    }
  };

  [[nodiscard]] KOKKOS_FUNCTION Sum* this_round() const {
    return static_cast<Sum*>(job.round == 0 ? job.sums[0] : job.sums[1]);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Real real_part(const Wide& x) {
    if constexpr (is_complex<Wide>) {
      return x.real();
    } else {
      return x;
    }
  }

  /// A batch's loads come before its stores, so that their latencies overlap.
  KOKKOS_FUNCTION void load_sums(const Team& team) const {
    constexpr int batch = 8;
    const int count = (team.basis + team.width) * team.width;
    for (int first = team.rank; first < count; first += batch * team.threads) {
      Sum values[batch];
      OBLONG_UNROLL
      for (int i = 0; i < batch; ++i)
        values[i] = this_round()[lesser(first + i * team.threads, count - 1)];
      OBLONG_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i * team.threads < count)
          team.cells[first + i * team.threads] = convert<Wide>(values[i]);
      }
    }
  }

  KOKKOS_FUNCTION static void subtract_projections(const Team& team) {
    team.for_each(0, team.width, [&](int i, int c) {
      if (i > c) return;
      Wide sum{};
      for (const Wide* row = team.cells; row < team.square; row += team.width)
        multiply_add(sum, conjugate_if(true, row[i]), row[c]);
      if (i == c) team.squared_norms[i] = team.at(i, i);
      team.at(i, c) -= sum;
    });
  }

  /// Returns the number of positive pivots that came before any other.
  template <class Member>
  KOKKOS_FUNCTION static int eliminate(const Team& team, const Member& member) {
    for (int k = 0; k < team.width; ++k) {
      const Real pivot = real_part(team.at(k, k));
      if (!(pivot > least_square * Real{1e-6} && pivot < Real{HUGE_VAL})) return k;
      const Real reciprocal = 1 / pivot;
      team.for_each(k + 1, team.width, [&](int i, int c) {
        const Wide factor = conjugate_if(true, team.at(k, i)) * reciprocal;
        if (c == k) team.at(i, c) = -factor;
        if (c < k || c >= i) team.at(i, c) -= factor * team.at(k, c);
      });
      member.team_barrier();
    }
    return team.width;
  }

  /// The reciprocal of R's diagonal element, or 0 if column i is refused.
  [[nodiscard]] KOKKOS_FUNCTION Real scale_of(const Team& team, int i) const {
    const Real pivot = real_part(team.at(i, i));
    const Real squared_norm = real_part(team.squared_norms[i]);
    const Real scale = 1 / std::sqrt(pivot);
    // By how much the new column magnifies the rounding errors of the sums. The pivot alone would
    // miss a dependence that builds up over many columns.
    Real growth = squared_norm * scale * scale;
    for (int c = 0; c < i; ++c) {
      const Wide weight = team.at(i, c) * scale;
      growth += real_part(conjugate_if(true, weight) * (weight * real_part(team.squared_norms[c])));
    }
    const bool sound = job.round == 0
                           ? squared_norm >= least_square && growth * roundoff <= Real{0.25}
                           : pivot >= Real{0.5} && pivot <= Real{1.5} && growth <= 2;
    return sound ? scale : 0;
  }

  /// Leaves [C; R] in the cells too, but for the triangle below R's diagonal.
  KOKKOS_FUNCTION void write_factors(const Team& team, bool sound) const {
    Sum* factors = this_round();
    auto* inverse = static_cast<Sum*>(job.inverse);
    if (!sound) {
      team.for_each(0, team.basis, [&](int i, int c) {
        factors[i * team.width + c] = Sum{};
        team.cells[i * team.width + c] = Wide{};
      });
    }
    team.for_each(0, team.width, [&](int i, int c) {
      const Real scale = sound ? real_part(team.scales[i]) : 1;
      Wide value(i == c ? 1 : 0);
      if (sound) value = (i == c ? Wide(real_part(team.at(i, i))) : team.at(i, c)) * scale;
      factors[(team.basis + i) * team.width + c] = convert<Sum>(i <= c ? value : Wide{});
      inverse[c * team.width + i] = convert<Sum>(i < c    ? Wide{}
                                                 : i == c ? Wide(scale)
                                                          : conjugate_if(true, value));
      team.at(i, c) = convert<Wide>(convert<Sum>(value));
    });
  }

  /// C = C1 + C2 R1 and R = R2 R1.
  KOKKOS_FUNCTION void write_product(const Team& team) const {
    const auto* first = static_cast<const Sum*>(job.sums[0]);
    const Sum* r1 = first + team.basis * team.width;
    team.for_each(0, job.j + static_cast<int>(job.r.rows), [&](int i, int c) {
      Wide sum = i < team.basis ? convert<Wide>(first[i * team.width + c]) : Wide{};
      for (int k = greater(i - team.basis, 0); k <= c; ++k)
        multiply_add(sum, team.cells[i * team.width + k], convert<Wide>(r1[k * team.width + c]));
      i < job.j ? assign(entry<C>(job.c, i, c), sum) : assign(entry<R>(job.r, i - job.j, c), sum);
    });
  }
};

template <class Factor>
struct FactorOnHost {
  Factor factor;

  struct OneThread {
    KOKKOS_FUNCTION static int team_rank() { return 0; }
    KOKKOS_FUNCTION static void team_barrier() {}
  };

  void operator()(Index /*team*/) const {
    factor.run(OneThread{}, 1, static_cast<typename Factor::Wide*>(factor.job.scratch));
  }
};

/// Keeps the cells in shared memory if they fit.
template <class Factor>
struct FactorOnGpu {
  using Wide = typename Factor::Wide;
  static constexpr int bytes = Factor::shared_cells * sizeof(Wide);

  Factor factor;
  bool fits;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    void* cells =
        fits ? team.team_shmem().get_shmem_aligned(int{bytes}, alignof(Wide)) : factor.job.scratch;
    factor.run(team, generic_threads, static_cast<Wide*>(cells));
  }
};

template <class Space, class Factor>
void launch_factor(const Space& space, const Factor& factor) {
  constexpr const char* label = "oblong::factor";
  if constexpr (is_host<Space>) {
    launch_range(label, space, 1, FactorOnHost<Factor>{factor});
  } else {
    using Kernel = FactorOnGpu<Factor>;
    const FactorJob& job = factor.job;
    Kokkos::TeamPolicy<Space, BoundsFor<Space, generic_threads, 1>> policy(space, 1,
                                                                           generic_threads);
    policy.set_scratch_size(0, Kokkos::PerTeam(Kernel::bytes + alignof(typename Factor::Wide)));
    Kokkos::parallel_for(
        label, policy,
        Kernel{factor, factor_cells(job.j + job.first, job.width) <= Factor::shared_cells});
  }
}

}  // namespace oblong::detail
