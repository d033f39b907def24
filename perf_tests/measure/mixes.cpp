#include "measure/mixes.hpp"

#include <cstdint>

namespace oblong::bench {
namespace {

using detail::ComplexDouble;

struct Convert {
  char* to;
  const char* from;
  ScalarKind to_kind, from_kind;
  double factor;

  template <class Use>
  KOKKOS_FUNCTION static void with_element(ScalarKind kind, const Use& use) {
    if (kind == ScalarKind::float32) use(float{});
    if (kind == ScalarKind::float64) use(double{});
    if (kind == ScalarKind::complex32) use(detail::ComplexFloat{});
    if (kind == ScalarKind::complex64) use(ComplexDouble{});
    if (kind == ScalarKind::float16) use(Half{});
    if (kind == ScalarKind::bfloat16) use(Bhalf{});
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    ComplexDouble value;
    with_element(from_kind, [&](auto zero) {
      value =
          detail::convert<ComplexDouble>(reinterpret_cast<const decltype(zero)*>(from)[i]) * factor;
    });
    with_element(to_kind, [&](auto zero) {
      using Element = decltype(zero);
      if constexpr (detail::is_complex<Element>) {
        reinterpret_cast<Element*>(to)[i] = detail::convert<Element>(value);
      } else {
        reinterpret_cast<Element*>(to)[i] = detail::convert<Element>(value.real());
      }
    });
  }
};

std::int64_t count_of(const Elements& x) {
  return static_cast<std::int64_t>(x.bytes.size()) / element_bytes(x.kind);
}

}  // namespace

Elements stored_as(ScalarKind kind, const Elements& given) {
  if (kind == given.kind) return given;
  return {Kokkos::View<char*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, given.bytes.label()),
                              count_of(given) * element_bytes(kind)),
          kind};
}

void convert(const Elements& to, const Elements& from, double factor) {
  if (to.kind == from.kind) return;
  Kokkos::parallel_for("oblong_bench::convert",
                       Kokkos::RangePolicy<Kokkos::IndexType<std::int64_t>>(0, count_of(from)),
                       Convert{to.bytes.data(), from.bytes.data(), to.kind, from.kind, factor});
}

}  // namespace oblong::bench
