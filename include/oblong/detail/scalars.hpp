// What oblong knows of a scalar type, and the arithmetic that real and complex ones share.
#pragma once

#include <Kokkos_Core.hpp>
#include <complex>
#include <oblong/detail/config.hpp>
#include <oblong/detail/scalar_kind.hpp>
#include <type_traits>

// CMake checks more than this, but not every program is built with it.
#if KOKKOS_VERSION != OBLONG_KOKKOS_VERSION
#error "oblong was built with another version of Kokkos, which <oblong/version.hpp> names. Use it."
#endif

namespace oblong::detail {

using ComplexFloat = Kokkos::complex<float>;
using ComplexDouble = Kokkos::complex<double>;

template <class Scalar>
struct Parts {
  using Real = Scalar;
};
template <class Part>
struct Parts<Kokkos::complex<Part>> {
  using Real = Part;
};
template <class Part>
struct Parts<std::complex<Part>> {
  using Real = Part;
};

template <class Scalar>
using RealOf = typename Parts<Scalar>::Real;

template <class Scalar>
inline constexpr bool is_complex = !std::is_same_v<Scalar, RealOf<Scalar>>;

template <class Real>
inline constexpr bool is_half =
#if KOKKOS_VERSION >= 30600
    std::is_same_v<Real, Kokkos::Experimental::bhalf_t> ||
#endif
    std::is_same_v<Real, Kokkos::Experimental::half_t>;

template <class Real>
using AtLeastFloat = std::conditional_t<is_half<Real>, float, Real>;

/// The parts are promoted on their own, since std::common_type would narrow a double to a complex
/// float.
template <class... Scalars>
struct Common {
  using Real = std::common_type_t<AtLeastFloat<RealOf<Scalars>>...>;
  using Type = std::conditional_t<(is_complex<Scalars> || ...), Kokkos::complex<Real>, Real>;
};

/// Single precision is summed a few terms at a time, and those sums in double.
template <class Sum>
using Total =
    std::conditional_t<std::is_same_v<RealOf<Sum>, float>, typename Common<Sum, double>::Type, Sum>;

/// Whether sums can be kept in workspace and shared memory, where no constructor has run.
template <class Sum>
inline constexpr bool has_raw_sums = alignof(Sum) <= 16 &&
                                     (is_complex<Sum> || std::is_trivially_copyable_v<Sum>);

template <class Scalar>
inline constexpr ScalarKind kind_of = ScalarKind::other;
template <>
inline constexpr ScalarKind kind_of<float> = ScalarKind::float32;
template <>
inline constexpr ScalarKind kind_of<double> = ScalarKind::float64;
template <>
inline constexpr ScalarKind kind_of<ComplexFloat> = ScalarKind::complex32;
template <>
inline constexpr ScalarKind kind_of<ComplexDouble> = ScalarKind::complex64;

template <class Element>
constexpr ScalarKind element_kind() {
  if constexpr (is_complex<Element>) {
    return kind_of<Kokkos::complex<RealOf<Element>>>;
  } else if constexpr (is_half<Element> && sizeof(Element) == 2) {
    return std::is_same_v<Element, Kokkos::Experimental::half_t> ? ScalarKind::float16
                                                                 : ScalarKind::bfloat16;
  } else {
    return kind_of<Element>;
  }
}

/// The members of std::complex are for the host only, and nvcc warns of them in any function that a
/// GPU might run. The standard lets it be taken as an array of its parts.
template <class Scalar>
inline constexpr bool is_std_complex = std::is_same_v<Scalar, std::complex<RealOf<Scalar>>>;

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  using Real = RealOf<To>;
  if constexpr (is_std_complex<From>) {
    const auto* parts = reinterpret_cast<const RealOf<From>*>(&value);
    return To(convert<Real>(parts[0]), convert<Real>(parts[1]));
  } else if constexpr (is_complex<From>) {
    return To(convert<Real>(value.real()), convert<Real>(value.imag()));
  } else if constexpr (is_complex<To>) {
    return To(convert<Real>(value), Real{});
  } else {
    return static_cast<To>(static_cast<AtLeastFloat<From>>(value));
  }
}

template <class Element, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void assign(Element& element, const Scalar& value) {
  if constexpr (is_std_complex<Element>) {
    auto* parts = reinterpret_cast<RealOf<Element>*>(&element);
    parts[0] = convert<RealOf<Element>>(value.real());
    parts[1] = convert<RealOf<Element>>(value.imag());
  } else {
    element = convert<Element>(value);
  }
}

template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar conjugate_if([[maybe_unused]] bool wanted, const Scalar& value) {
  if constexpr (is_complex<Scalar>) {
    return {value.real(), wanted ? -value.imag() : value.imag()};
  } else {
    return value;
  }
}

/// Applies alpha or beta. A real factor scales each part on its own, so that 1 changes nothing:
/// its imaginary 0 would turn an infinite part into a NaN in the other.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION Scalar times(const Scalar& factor, const Scalar& value) {
  if constexpr (is_complex<Scalar>) {
    if (factor.imag() == 0) return {factor.real() * value.real(), factor.real() * value.imag()};
  }
  return static_cast<Scalar>(factor * value);
}

/// sum += x y, as fused multiply-adds where the hardware has them.
template <class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void multiply_add(Scalar& sum, const Scalar& x, const Scalar& y) {
  if constexpr (is_complex<Scalar>) {
    sum = Scalar(sum.real() + x.real() * y.real() - x.imag() * y.imag(),
                 sum.imag() + x.real() * y.imag() + x.imag() * y.real());
  } else {
    sum += x * y;
  }
}

}  // namespace oblong::detail
