// CUDA's warp-level and barrier instructions, for the kernels that only CUDA runs.
#pragma once

#include <cstdint>

#include "arch/vec128.hpp"

#define OBLONG_DEVICE __device__ __forceinline__

namespace oblong::detail {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = ~0U;

template <class T>
OBLONG_DEVICE T from_lane(T value, int lane) {
  return __shfl_sync(whole_warp, value, lane);
}

/// Tells the compiler that a value is the same across the warp. What derives from it then stays in
/// uniform registers, where wgmma needs its descriptors. A value that steers a branch around wgmma
/// must pass through this too, or the SASS shows R2UR in the main loop.
template <class T>
OBLONG_DEVICE T uniform(T value) {
  return from_lane(value, 0);
}

// Masks, so that the compiler knows that neither is negative.
OBLONG_DEVICE int lane_of(int thread) { return thread & (warp_size - 1); }
OBLONG_DEVICE int warp_of(int thread) { return uniform(thread / warp_size) & 31; }

/// The bits that number so many things: 3 for 5 to 8.
OBLONG_DEVICE int bits_to_number(int count) { return 32 - __clz(count - 1); }

OBLONG_DEVICE void sync_warp() { __syncwarp(); }
OBLONG_DEVICE bool any_in_warp(bool value) { return __any_sync(whole_warp, value) != 0; }

OBLONG_DEVICE int count_in_warp(bool value) { return __popc(__ballot_sync(whole_warp, value)); }
/// Among the lanes below `lane`, the caller's own.
OBLONG_DEVICE int count_before(bool value, int lane) {
  return __popc(__ballot_sync(whole_warp, value) & ((1U << lane) - 1));
}

/// Over lanes 4i to 4i + 3.
OBLONG_DEVICE float max_of_four_lanes(float value) {
  value = fmaxf(value, __shfl_xor_sync(whole_warp, value, 1));
  return fmaxf(value, __shfl_xor_sync(whole_warp, value, 2));
}
template <class T>
OBLONG_DEVICE T sum_of_four_lanes(T value) {
  value += __shfl_xor_sync(whole_warp, value, 1);
  return value + __shfl_xor_sync(whole_warp, value, 2);
}

OBLONG_DEVICE std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

template <class T>
OBLONG_DEVICE T read_shared(std::uint32_t address) {
  return *static_cast<const T*>(__cvta_shared_to_generic(address));
}

template <class T>
OBLONG_DEVICE void write_shared(std::uint32_t address, const T& value) {
  *static_cast<T*>(__cvta_shared_to_generic(address)) = value;
}

/// ptxas may reorder plain stores in a way that keeps more values in registers.
OBLONG_DEVICE void write_shared_in_order(uint4& to, const uint4& value) {
  asm volatile("st.volatile.shared.v4.b32 [%0], {%1,%2,%3,%4};" ::"r"(shared_address(&to)),
               "r"(value.x), "r"(value.y), "r"(value.z), "r"(value.w)
               : "memory");
}

/// The team's shared memory, at an address that the compiler knows to be uniform.
template <class SharedStorage, class Member>
OBLONG_DEVICE SharedStorage& uniform_shared_storage(const Member& team) {
  const std::uint32_t address = uniform(shared_address(&shared_storage<SharedStorage>(team)));
  return *static_cast<SharedStorage*>(__cvta_shared_to_generic(address));
}

/// Loads of memory that nothing writes while the kernel runs.
OBLONG_DEVICE float read_only(const float* from) { return __ldg(from); }
OBLONG_DEVICE void read_only_pair(const float* from, float& first, float& second) {
  const float2 v = __ldg(reinterpret_cast<const float2*>(from));
  first = v.x;
  second = v.y;
}
OBLONG_DEVICE Vec128<float> read_only_vec128(const float* from) {
  const float4 v = __ldg(reinterpret_cast<const float4*>(from));
  return {{v.x, v.y, v.z, v.w}};
}

/// Leaves `value` alone unless `wanted`, with no branch to hold back the loads around it.
OBLONG_DEVICE void read_only_if(bool wanted, const float* from, float& value) {
  asm("{.reg .pred p; setp.ne.b32 p, %2, 0; @p ld.global.nc.f32 %0, [%1];}"
      : "+f"(value)
      : "l"(from), "r"(static_cast<int>(wanted)));
}

/// Into the L2 cache.
OBLONG_DEVICE void prefetch(const void* memory) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(memory));
}

/// Adds -0, which changes no number but frees the compiler to give the result another register.
OBLONG_DEVICE void move_register(float& value) {
  asm volatile("add.rn.f32 %0, %0, 0f80000000;" : "+f"(value));
}

/// Hides where a pointer came from. The compiler then steps it as written, instead of keeping an
/// offset in registers for every load that uses it.
template <class Real>
OBLONG_DEVICE const Real* opaque(const Real* pointer) {
  asm("" : "+l"(pointer));
  return pointer;
}

/// Makes the compiler derive again at this point whatever follows from the value, instead of
/// keeping all of that in registers.
OBLONG_DEVICE int afresh(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// For so many threads, in whole warps, at one of the hardware's barriers.
OBLONG_DEVICE void sync_warps(int barrier_id, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier_id), "r"(threads) : "memory");
}

/// Some whole warps of a team, with a hardware barrier of their own. Barrier 0 is the team's.
template <int Threads>
struct Warps {
  int barrier_id, thread;

  [[nodiscard]] OBLONG_DEVICE int rank() const { return thread; }
  OBLONG_DEVICE void barrier() const {
    asm volatile("bar.sync %0, %1;" ::"r"(barrier_id), "n"(Threads) : "memory");
  }
  /// A barrier that also tells every thread whether any of them voted true.
  [[nodiscard]] OBLONG_DEVICE bool any(bool vote) const {
    int result;
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %1, 0; bar.red.or.pred p, %2, %3, p; selp.b32 %0, 1, 0, p;}"
        : "=r"(result)
        : "r"(static_cast<int>(vote)), "r"(barrier_id), "n"(Threads)
        : "memory");
    return uniform(result) != 0;
  }
};

inline constexpr int warpgroup_size = 4 * warp_size;
using Warpgroup = Warps<warpgroup_size>;

}  // namespace oblong::detail
