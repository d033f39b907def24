// What the kernels on the FP64 tensor cores need of CUDA. Needs compute capability 9.0.
#pragma once

#include <cstdint>
#include <oblong/detail/dmma.hpp>

#include "arch/async_copy.hpp"

namespace oblong::detail {

/// As dmma, for slot t of k alone.
OBLONG_DEVICE void half_dmma(double* d, double a0, double a1, double b) {
  asm volatile(
      "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
      "{%0,%1,%2,%3};"
      : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
      : "d"(a0), "d"(a1), "d"(b));
}

/// Flips the sign with `flip` of 1 << 31, without the FP64 unit, which the products keep busy.
OBLONG_DEVICE double with_flipped_sign(double value, std::uint32_t flip) {
  return __hiloint2double(__double2hiint(value) ^ static_cast<int>(flip), __double2loint(value));
}

}  // namespace oblong::detail
