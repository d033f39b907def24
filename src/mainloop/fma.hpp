// One tile's sum over k with plain multiply-adds in registers. Runs on every back end, and
// recomputes what the tensor cores cannot.
#pragma once

#include "mainloop/fma_sums.hpp"
#include "plan/plan.hpp"

namespace oblong::detail {

template <class ScalarType, int M, int N, int K, int Threads, int Turns = 1>
struct FmaLoop {
  using Scalar = ScalarType;
  static constexpr int tile_m = M, tile_k = K, threads = Threads;
  static constexpr int roles = fma_lanes / Threads;

  using Sums = FmaSums<Scalar, M, N, K, Turns, Threads>;
  using SlabA = typename Sums::SlabA;
  using SlabB = typename Sums::SlabB;
  struct Scratch {
    SlabA a;
    SlabB b;
  };

  /// A thread's shares of a slab. Fetching the next while the last is multiplied hides the latency.
  /// Put a barrier between the two, or the compiler moves the loads behind the multiplication.
  template <int Lines>
  class Shares {
   public:
    KOKKOS_FORCEINLINE_FUNCTION void fetch(const Window<Scalar>& window, int rank) {
      for (int role = 0; role < roles; ++role) shares_[role].fetch(window, rank * roles + role);
    }
    KOKKOS_FORCEINLINE_FUNCTION void stash(const Window<Scalar>& window, int rank,
                                           Slab<Scalar, Lines, K>& slab) const {
      for (int role = 0; role < roles; ++role) {
        shares_[role].stash(window, rank * roles + role, slab);
      }
    }

   private:
    SlabShare<Scalar, Lines, K, fma_lanes> shares_[roles];
  };
  using SharesA = Shares<M>;
  using SharesB = Shares<N>;

  /// Single-precision terms are summed in runs of this many, and then the runs, which keeps long
  /// sums accurate.
  static constexpr int run = sizeof(RealOf<Scalar>) == sizeof(float) ? 128 : longest_run;

  /// Multiplies the part's first M rows and finishes them. All `Threads` of the group must call.
  /// `OneRun` promises that k is at most `run`, which halves the registers needed.
  template <bool OneRun = run == longest_run, class Group>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(const Group& group, Scratch& scratch,
                                                   const Part<Scalar>& part) {
    const int rank = group.rank();
    Window<Scalar> a = part.a;
    Window<Scalar> b = part.b;
    SharesA a_shares;
    SharesB b_shares;
    a_shares.fetch(a, rank);
    b_shares.fetch(b, rank);
    const auto sum_run = [&] {
      Sums sums;
      OBLONG_NO_UNROLL
      for (int done = 0; done < run && a.k > 0; done += K) {
        group.barrier();
        a_shares.stash(a, rank, scratch.a);
        b_shares.stash(b, rank, scratch.b);
        a = a.from_k(K);
        b = b.from_k(K);
        a_shares.fetch(a, rank);
        b_shares.fetch(b, rank);
        group.barrier();
        sums.add_product(scratch.a, scratch.b, a.k + K, part.c, rank);
      }
      return sums;
    };
    Sums total;
    do {
      total.add(sum_run());
    } while (!OneRun && a.k > 0);
    if constexpr (Turns == 1) {
      total.finish(part.c, rank);
    } else {
      using Exchange = typename Sums::Exchange;
      static_assert(sizeof(Exchange) <= sizeof(Scratch));
      total.finish(part.c, group, reinterpret_cast<Exchange&>(scratch));
    }
  }
};

/// What the portable kernels of one size use on a space.
template <class Space, class Scalar, int Size>
struct Portable {
  static constexpr FmaTeam team = fma_team(is_host<Space>, kind_of<Scalar>, Size);
  using Loop = FmaLoop<Scalar, team.tile.m, team.tile.n, team.tile.k,
                       is_host<Space> ? 1 : fma_lanes, team.turns>;
};

}  // namespace oblong::detail
