// One tile's sum over k with plain multiply-adds in registers. Runs on every back end, and
// recomputes what the tensor cores cannot.
#pragma once

#include "kernels/common/fma_accumulators.hpp"

namespace oblong::detail {

template <class ScalarType, int M, int N, int K, int Threads, int KPartitions = 1>
struct FmaLoop {
  using Scalar = ScalarType;
  static constexpr int tile_m = M, tile_k = K, threads = Threads;
  static constexpr int roles = fma_lanes / Threads;

  using Accumulators = FmaAccumulators<Scalar, M, N, K, KPartitions, Threads>;
  using SharedTileA = typename Accumulators::SharedTileA;
  using SharedTileB = typename Accumulators::SharedTileB;
  struct SharedStorage {
    SharedTileA a;
    SharedTileB b;
  };

  /// A thread's fragments of a shared tile. Fetching the next while the last is multiplied hides
  /// the latency. Put a barrier between the two, or the compiler moves the loads behind the
  /// multiplication.
  template <int Lines>
  class Fragments {
   public:
    KOKKOS_FORCEINLINE_FUNCTION void fetch(const InputTile<Scalar>& input, int rank) {
      for (int role = 0; role < roles; ++role) fragments_[role].fetch(input, rank * roles + role);
    }
    KOKKOS_FORCEINLINE_FUNCTION void store_shared(const InputTile<Scalar>& input, int rank,
                                                  SharedTile<Scalar, Lines, K>& shared_tile) const {
      for (int role = 0; role < roles; ++role) {
        fragments_[role].store_shared(input, rank * roles + role, shared_tile);
      }
    }

   private:
    SharedTileLoader<Scalar, Lines, K, fma_lanes> fragments_[roles];
  };
  using FragmentsA = Fragments<M>;
  using FragmentsB = Fragments<N>;

  /// Single-precision terms are added in partial sums of this many, and then the partial sums,
  /// which keeps long sums accurate.
  static constexpr int partial_k =
      sizeof(RealOf<Scalar>) == sizeof(float) ? 128 : longest_accumulation;

  /// Multiplies the work tile's first M rows and finishes them. All `Threads` of the group must
  /// call. `OnePartialSum` promises that k is at most `partial_k`, which halves the registers
  /// needed.
  template <bool OnePartialSum = partial_k == longest_accumulation, class Group>
  KOKKOS_FORCEINLINE_FUNCTION static void multiply(const Group& group, SharedStorage& smem,
                                                   const WorkTile<Scalar>& work) {
    const int rank = group.rank();
    InputTile<Scalar> a = work.a;
    InputTile<Scalar> b = work.b;
    FragmentsA a_fragments;
    FragmentsB b_fragments;
    a_fragments.fetch(a, rank);
    b_fragments.fetch(b, rank);
    const auto partial_sum = [&] {
      Accumulators sums;
      OBLONG_NO_UNROLL
      for (int done = 0; done < partial_k && a.k > 0; done += K) {
        group.barrier();
        a_fragments.store_shared(a, rank, smem.a);
        b_fragments.store_shared(b, rank, smem.b);
        a = a.from_k(K);
        b = b.from_k(K);
        a_fragments.fetch(a, rank);
        b_fragments.fetch(b, rank);
        group.barrier();
        sums.add_product(smem.a, smem.b, a.k + K, work.c, rank);
      }
      return sums;
    };
    Accumulators total;
    do {
      total.add(partial_sum());
    } while (!OnePartialSum && a.k > 0);
    if constexpr (KPartitions == 1) {
      total.finish(work.c, rank);
    } else {
      using Exchange = typename Accumulators::Exchange;
      static_assert(sizeof(Exchange) <= sizeof(SharedStorage));
      total.finish(work.c, group, reinterpret_cast<Exchange&>(smem));
    }
  }
};

}  // namespace oblong::detail
