// The mixes of scalars that the benchmark is compiled for, and copies between their types.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/scalars.hpp>

#include "measure/types.hpp"

namespace oblong::bench {

/// Both are float where the back end has no such type.
using Half = Kokkos::Experimental::half_t;
#if KOKKOS_VERSION >= 30600
using Bhalf = Kokkos::Experimental::bhalf_t;
#else
using Bhalf = float;
#endif

/// Calls `use` with a zero of A, of B and of C. Returns false if that mix is not compiled in.
template <class Use>
bool with_mix(const Kinds& kinds, const Use& use) {
  const auto takes = [&](auto a, auto b, auto c) {
    constexpr Kinds own{detail::element_kind<decltype(a)>(), detail::element_kind<decltype(b)>(),
                        detail::element_kind<decltype(c)>()};
    if constexpr (own.a == own.c && own.b == own.c && !is_16_bit(own.c)) {
      return false;
    } else {
      if (kinds.a != own.a || kinds.b != own.b || kinds.c != own.c) return false;
      use(a, b, c);
      return true;
    }
  };
  const auto either_way = [&](auto narrow, auto wide) {
    return takes(narrow, wide, wide) || takes(wide, narrow, wide);
  };
  const auto into_either = [&](auto half) {
    return takes(half, half, half) || takes(half, half, 0.0F);
  };
  return either_way(0.0F, 0.0) || takes(0.0F, 0.0F, 0.0) ||
         either_way(0.0F, detail::ComplexFloat{}) || either_way(0.0, detail::ComplexDouble{}) ||
         into_either(Half{}) || into_either(Bhalf{});
}

/// Elements of one kind in the device's memory.
struct Elements {
  Kokkos::View<char*> bytes;
  ScalarKind kind;
};

/// As many elements of `kind`, not initialised. They are the same memory if the kind is the same.
Elements stored_as(ScalarKind kind, const Elements& given);

/// Rounds `factor` times each element. Does nothing if the two are the same memory.
void convert(const Elements& to, const Elements& from, double factor = 1);

}  // namespace oblong::bench
