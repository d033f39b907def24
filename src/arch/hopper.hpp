// Hopper's own instructions. Needs the sm_90a target.
#pragma once

#include <cstdint>

#include "arch/bf16.hpp"

namespace oblong::detail {

// clang-format off
#define OBLONG_8_SUMS(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), \
                         "+f"(d[i + 4]), "+f"(d[i + 5]), "+f"(d[i + 6]), "+f"(d[i + 7])
#define OBLONG_32_SUMS OBLONG_8_SUMS(0), OBLONG_8_SUMS(8), OBLONG_8_SUMS(16), OBLONG_8_SUMS(24)
#define OBLONG_48_SUMS OBLONG_32_SUMS, OBLONG_8_SUMS(32), OBLONG_8_SUMS(40)
#define OBLONG_64_SUMS OBLONG_48_SUMS, OBLONG_8_SUMS(48), OBLONG_8_SUMS(56)
#define OBLONG_32_NAMES "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15," \
                        "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"
#define OBLONG_48_NAMES OBLONG_32_NAMES ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
#define OBLONG_64_NAMES OBLONG_48_NAMES ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
#define OBLONG_128_NAMES OBLONG_64_NAMES \
    ",%64,%65,%66,%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85" \
    ",%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97,%98,%99,%100,%101,%102,%103,%104,%105" \
    ",%106,%107,%108,%109,%110,%111,%112,%113,%114,%115,%116,%117,%118,%119,%120,%121,%122,%123" \
    ",%124,%125,%126,%127"
#define OBLONG_WGMMA(name, type, columns, sums, a_and_b_names, keep_name)                       \
  OBLONG_DEVICE void name(float (&d)[sums], const std::uint32_t (&a)[4], std::uint64_t b,       \
                          int keep) {                                                           \
    asm volatile("{.reg .pred p; setp.ne.b32 p, " keep_name ", 0;"                              \
                 "wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32." #type "." #type " "    \
                 "{" OBLONG_##sums##_NAMES "}, " a_and_b_names ", p, 1, 1, 0;}"                 \
                 : OBLONG_##sums##_SUMS                                                         \
                 : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b), "r"(keep));              \
  }

// wgmma(d, a, b, keep) on BF16, for N of 64, 96 and 128, and wgmma_fp16 for 128:
// d (64 x N over a warpgroup) = a (64 x 16, registers) * b (16 x N, shared) + (keep ? d : 0).
OBLONG_WGMMA(wgmma, bf16, 64, 32, "{%32,%33,%34,%35}, %36", "%37")
OBLONG_WGMMA(wgmma, bf16, 96, 48, "{%48,%49,%50,%51}, %52", "%53")
OBLONG_WGMMA(wgmma, bf16, 128, 64, "{%64,%65,%66,%67}, %68", "%69")
OBLONG_WGMMA(wgmma_fp16, f16, 128, 64, "{%64,%65,%66,%67}, %68", "%69")
// clang-format on

OBLONG_DEVICE void wgmma_begin() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
OBLONG_DEVICE void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/// Waits until at most `Pending` committed groups are still running.
template <int Pending>
OBLONG_DEVICE void wgmma_wait() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Pending) : "memory");
}

/// Waits for all groups, and stops the compiler from reading `sums` any earlier.
template <int Count>
OBLONG_DEVICE void wgmma_finish(float (&sums)[Count]) {
  wgmma_wait<0>();
  OBLONG_UNROLL
  for (int i = 0; i < Count; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

/// An unswizzled 16 x N operand: 16 bytes hold 8 values of k, the columns follow one another, and
/// then come the other 8 values.
template <int N>
OBLONG_DEVICE std::uint64_t wgmma_descriptor(std::uint32_t base, std::uint32_t offset) {
  constexpr std::uint32_t to_other_half = N * 16 >> 4;
  constexpr std::uint64_t to_next_eight_columns = 128 >> 4;
  // Operands with one base then differ by one addition.
  return ((base >> 4 & 0x3fff) + (offset >> 4) + (to_other_half << 16)) | to_next_eight_columns
                                                                              << 32;
}

/// Makes this thread's stores to shared memory visible to wgmma, once a barrier follows.
OBLONG_DEVICE void show_to_tensor_cores() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/// As start_copy_or_zeros, but it does nothing unless `inside`. It never becomes a branch.
template <int Bytes>
OBLONG_DEVICE void start_copy_or_zeros_if(bool inside, bool wanted, std::uint32_t to,
                                          const void* from) {
  if constexpr (Bytes == 16) {
    asm volatile(
        "{.reg .pred p, q; setp.eq.b32 p, %2, 0; setp.ne.b32 q, %3, 0;"
        "@q cp.async.cg.shared.global.L2::256B [%0], [%1], 16, p;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted)), "r"(static_cast<int>(inside))
        : "memory");
  } else {
    asm volatile(
        "{.reg .pred p, q; setp.eq.b32 p, %2, 0; setp.ne.b32 q, %3, 0;"
        "@q cp.async.ca.shared.global.L2::256B [%0], [%1], %4, p;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted)), "r"(static_cast<int>(inside)), "n"(Bytes)
        : "memory");
  }
}

/// For about a microsecond. Of two warpgroups that share the tensor cores, one that starts this
/// much later stays behind, so each multiplies while the other stores.
OBLONG_DEVICE void fall_behind() { __nanosleep(1200); }

/// The teams that can reach each other's shared memory. It is 1 unless the launch paired them.
OBLONG_DEVICE int cluster_size() {
  int size;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(size));
  return size;
}

/// For all threads of those teams. It also shows each team the barriers that the others have made.
OBLONG_DEVICE void cluster_barrier() {
  asm volatile(
      "fence.mbarrier_init.release.cluster; barrier.cluster.arrive; barrier.cluster.wait;" ::
          : "memory");
}

/// A barrier in shared memory at which some threads arrive and others wait.
class PhaseBarrier {
 public:
  OBLONG_DEVICE void init(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(&state_)),
                 "r"(arrivals)
                 : "memory");
  }
  OBLONG_DEVICE void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(&state_))
                 : "memory");
  }
  /// The phase then also waits for so many bytes from the copy engine.
  OBLONG_DEVICE void arrive_and_expect(int bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(&state_)),
        "r"(bytes)
        : "memory");
  }
  /// One arrival for a whole warp.
  OBLONG_DEVICE void arrive_as_warp() {
    asm volatile(
        "{.reg .pred p; elect.sync _|p, 0xffffffff; @p mbarrier.arrive.shared::cta.b64 _, [%0];}" ::
            "r"(shared_address(&state_))
        : "memory");
  }
  /// Arrives once this thread's copies by start_copy_if and start_copy_or_zeros are done.
  OBLONG_DEVICE void arrive_after_copies() {
    asm volatile(
        "cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(shared_address(&state_))
        : "memory");
  }
  /// Has the copy engine fetch a block from global into shared memory, and arrives after that.
  template <class Block>
  OBLONG_DEVICE void arrive_after_bulk_copy(Block& to, const void* from) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%1], [%2], %3, [%0];" ::
            "r"(shared_address(&state_)),
        "r"(shared_address(&to)), "l"(from), "n"(sizeof(Block))
        : "memory");
  }
  /// The same for a block that both teams of a pair want. Each fetches one half for both.
  template <class Block>
  OBLONG_DEVICE void arrive_after_paired_copy(Block& to, const void* from, int half) {
    constexpr int bytes = sizeof(Block) / 2;
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %3;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
        "[%1], [%2], %4, [%0], %5;" ::"r"(shared_address(&state_)),
        "r"(shared_address(&to) + half * bytes), "l"(static_cast<const char*>(from) + half * bytes),
        "n"(2 * bytes), "n"(bytes), "h"(std::uint16_t{3})
        : "memory");
  }
  /// One arrival for a whole warp, at this barrier in each of the cluster's `teams`.
  OBLONG_DEVICE void arrive_in_cluster(int lane, int teams) {
    asm volatile(
        "{.reg .pred p; .reg .b32 there; setp.lt.s32 p, %1, %2;"
        "@p mapa.shared::cluster.u32 there, %0, %1;"
        "@p mbarrier.arrive.shared::cluster.b64 _, [there];}" ::"r"(shared_address(&state_)),
        "r"(lane), "r"(teams)
        : "memory");
  }
  /// Returns once the phase of this parity is over.
  OBLONG_DEVICE void wait(int parity) {
    asm volatile(
        "{.reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
        "@!p bra again;}" ::"r"(shared_address(&state_)),
        "r"(parity)
        : "memory");
  }
  /// For threads that can afford to be late. Spinning takes issue slots and power from the others.
  template <int Nanoseconds>
  OBLONG_DEVICE void wait_asleep(int parity) {
    asm volatile(
        "{.reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1;"
        "@!p nanosleep.u32 %2; @!p bra again;}" ::"r"(shared_address(&state_)),
        "r"(parity), "n"(Nanoseconds)
        : "memory");
  }

 private:
  std::uint64_t state_;
};

/// A thread's place in a ring of stages, and the parity of the phase that it waits for there.
template <int Stages>
struct PipelineState {
  int stage = 0, parity = 0;

  OBLONG_DEVICE void advance() {
    if (++stage < Stages) return;
    stage = 0;
    parity ^= 1;
  }
};

/// Lets warpgroups 0 and 1 take turns, with two hardware barriers from `first_barrier` on.
class Turns {
 public:
  OBLONG_DEVICE Turns(int first_barrier, int warpgroup)
      : mine_(first_barrier + warpgroup), others_(first_barrier + 1 - warpgroup) {}

  /// Both call this once. Warpgroup 0 then has the turn.
  OBLONG_DEVICE void start() const {
    if (mine_ > others_) pass();
  }
  OBLONG_DEVICE void take() const { Warps<2 * warpgroup_size>{mine_, 0}.barrier(); }
  OBLONG_DEVICE void pass() const {
    asm volatile("bar.arrive %0, %1;" ::"r"(others_), "n"(2 * warpgroup_size) : "memory");
  }

 private:
  int mine_, others_;
};

/// Moves registers between a team's warpgroups. Each must call from its own branch of one if.
template <int Registers>
OBLONG_DEVICE void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}
template <int Registers>
OBLONG_DEVICE void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

}  // namespace oblong::detail
