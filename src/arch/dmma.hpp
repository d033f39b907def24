// The FP64 tensor cores, and the copies to scratch that feed them. Needs compute capability 9.0.
#pragma once

#include <cstdint>

#include "arch/bundle.hpp"

namespace oblong::detail {

/// d (16 x 8) += a (16 x 8) * b (8 x 8), over a warp. Lane 4g + t holds rows g and g + 8 of a at
/// slots t and t + 4 of k, column g of b at the same slots, and columns 2t and 2t + 1 of d.
OBLONG_DEVICE void dmma(double* d, const double (&a)[4], double b0, double b1) {
  asm volatile(
      "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b0), "d"(b1));
}

/// Flips the sign with `flip` of 1 << 31, without the FP64 unit, which the products keep busy.
OBLONG_DEVICE double with_flipped_sign(double value, std::uint32_t flip) {
  return __hiloint2double(__double2hiint(value) ^ static_cast<int>(flip), __double2loint(value));
}

/// Starts a copy to scratch, if `wanted`. The cache fetches as for read_only_bundle.
template <int Bytes>
OBLONG_DEVICE void start_copy_if(bool wanted, std::uint32_t to, const void* from) {
  if constexpr (Bytes == 16) {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global.L2::256B [%0], [%1], "
        "16;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted))
        : "memory");
  } else {
    asm volatile(
        "{.reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global.L2::256B [%0], [%1], "
        "%3;}" ::"r"(to),
        "l"(from), "r"(static_cast<int>(wanted)), "n"(Bytes)
        : "memory");
  }
}

OBLONG_DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

/// Waits until at most `Pending` of this thread's committed groups are still under way.
template <int Pending>
OBLONG_DEVICE void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

}  // namespace oblong::detail
