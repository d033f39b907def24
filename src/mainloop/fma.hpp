// One tile's sum over k with plain multiply-adds in registers. Runs on every back end, and
// recomputes what the tensor cores cannot.
//
// The work is laid out for 128 lanes. A GPU thread is one lane; a host team's only thread plays
// them all in turn, so both share every index.
#pragma once

#include "plan/plan.hpp"
#include "tile/epilogue.hpp"
#include "tile/slab.hpp"

namespace oblong::detail {

inline constexpr int fma_lanes = 128;

template <class ScalarType, int M, int N, int K, int Threads>
struct FmaLoop {
  using Scalar = ScalarType;
  static constexpr int tile_m = M, tile_k = K, threads = Threads;
  static constexpr int roles = fma_lanes / Threads;  // lanes that one thread plays

  // A lane sums two quads of columns, half a tile apart, in one or two quads of rows.
  static constexpr int lanes_across = N / 8;
  static constexpr int lanes_down = fma_lanes / lanes_across;
  static constexpr int rows = M / lanes_down;
  static_assert(rows % 4 == 0 && fma_lanes % Threads == 0);

  using SlabA = Slab<Scalar, M, K>;
  using SlabB = Slab<Scalar, N, K>;
  struct Scratch {
    SlabA a;
    SlabB b;
  };

  KOKKOS_FORCEINLINE_FUNCTION static constexpr int row_of(int lane, int i) {
    return i / 4 * 4 * lanes_down + lane / lanes_across * 4 + i % 4;
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int col_of(int lane, int quad) {
    return quad * (N / 2) + lane % lanes_across * 4;
  }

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

  /// A thread's sums, from zero.
  class Sums {
   public:
    /// The slabs hold zeros from `k` on.
    KOKKOS_FORCEINLINE_FUNCTION void add_product(const SlabA& a, const SlabB& b, int k,
                                                 const Block<Scalar>& c, int rank) {
      for (int role = 0; role < roles; ++role) {
        const int lane = rank * roles + role;
        // A thread that plays many lanes saves their time on a narrow C or a short k.
        if (roles > 1 && (row_of(lane, 0) >= c.rows || col_of(lane, 0) >= c.cols)) continue;
        lanes_[role] = plus_product(lanes_[role], a, b, roles > 1 ? lesser(k, K) : K, lane);
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void add(const Sums& other) {
      for (int role = 0; role < roles; ++role) {
        OBLONG_UNROLL
        for (int i = 0; i < 8 * rows; ++i) {
          lanes_[role].quads[i / 8][i / 4 % 2].at[i % 4] +=
              other.lanes_[role].quads[i / 8][i / 4 % 2].at[i % 4];
        }
      }
    }

    KOKKOS_FORCEINLINE_FUNCTION void finish(const Block<Scalar>& c, int rank) {
      for (int role = 0; role < roles; ++role) {
        const int lane = rank * roles + role;
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i) {
          finish_quads<N / 2, Fit::any>(c, row_of(lane, i), col_of(lane, 0), lanes_[role].quads[i]);
        }
      }
    }

   private:
    struct Lane {
      Quad<Scalar> quads[rows][2];
    };

    // By value, so that a host compiler knows the sums are not in the slabs.
    KOKKOS_FORCEINLINE_FUNCTION static Lane plus_product(Lane sums, const SlabA& a, const SlabB& b,
                                                         int depth, int lane) {
      OBLONG_UNROLL
      for (int k = 0; k < depth; ++k) {
        const Quad<Scalar> left = b.quad(k, col_of(lane, 0));
        const Quad<Scalar> right = b.quad(k, col_of(lane, 1));
        OBLONG_UNROLL
        for (int first = 0; first < rows; first += 4) {
          const Quad<Scalar> column = a.quad(k, row_of(lane, first));
          OBLONG_UNROLL
          for (int i = 0; i < 4; ++i) {
            add_multiple(sums.quads[first + i][0], column.at[i], left);
            add_multiple(sums.quads[first + i][1], column.at[i], right);
          }
        }
      }
      return sums;
    }

    Lane lanes_[roles] = {};
  };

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
    total.finish(part.c, rank);
  }
};

/// The loop that the portable kernels use on a space.
template <class Space, class Scalar>
struct Portable {
  static constexpr Tile tile = portable_tile(is_host<Space>, sizeof(Scalar));
  using Loop = FmaLoop<Scalar, tile.m, tile.n, tile.k, is_host<Space> ? 1 : fma_lanes>;
};

}  // namespace oblong::detail
