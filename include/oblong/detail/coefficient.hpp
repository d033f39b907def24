// The type of the parameters alpha and beta.
#pragma once

#include <cstdint>
#include <limits>
#include <oblong/detail/call.hpp>
#include <oblong/detail/scalars.hpp>
#include <type_traits>

// These functions also serve kernels, so nvcc would warn of a long double that only a host passes.
#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 20208
#endif

namespace oblong::detail {

/// Whether an integer sum can hold a number. An unsigned one wraps negative numbers, as its own
/// arithmetic does.
template <class Sum, class Number>
KOKKOS_FORCEINLINE_FUNCTION constexpr bool is_whole_for([[maybe_unused]] Number number) {
  constexpr int digits = std::is_same_v<Sum, bool> ? 63 : std::numeric_limits<Sum>::digits;
  if constexpr (std::is_floating_point_v<Number>) {
    Number end = 1;
    for (int i = 0; i < digits; ++i) end *= 2;
    if (!(number >= -end && number < end)) return false;
    const Number size = number < 0 ? -number : number;
    // From there on, a float or a double has no fraction.
    return size >= 0x1p64 || size == static_cast<Number>(static_cast<std::uint64_t>(size));
  } else if constexpr (std::numeric_limits<Number>::digits > digits) {
    const Number beyond = number >> digits;
    return beyond == 0 || (std::is_signed_v<Number> && beyond == static_cast<Number>(-1));
  } else {
    return true;
  }
}

/// Takes whatever converts to the sum's type, and `half_t`, which on a GPU does so only explicitly.
/// It sees the number before the conversion, which for an integer sum could drop a fraction.
template <class Sum>
struct Coefficient {
  Sum value{};
  /// Whether `value` stands for the number that was given, which is otherwise `given`.
  bool fits = true;
  double given = 0;

  Coefficient() = default;

  template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION Coefficient(Number number) {  // NOLINT(google-explicit-constructor)
    take(number);
  }

  // The conversion may be one that only the host has, such as that of std::complex.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Other,
            std::enable_if_t<!std::is_arithmetic_v<Other> &&
                                 (std::is_convertible_v<const Other&, Sum> || is_half<Other>),
                             int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION Coefficient(
      const Other& other) {  // NOLINT(google-explicit-constructor)
    if constexpr (is_half<Other>) {
      take(static_cast<float>(other));
    } else {
      if constexpr (std::is_integral_v<Sum> && std::is_convertible_v<const Other&, double>)
        take(static_cast<double>(other));
      if (fits) value = static_cast<Sum>(other);
    }
  }

  /// For a complex number in braces.
  template <class Complex = Sum, std::enable_if_t<is_complex<Complex>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION Coefficient(RealOf<Sum> real, RealOf<Sum> imaginary)
      : value(real, imaginary) {}

 private:
  template <class Number>
  KOKKOS_FORCEINLINE_FUNCTION void take(Number number) {
    if constexpr (std::is_integral_v<Sum>) {
      fits = is_whole_for<Sum>(number);
      given = static_cast<double>(number);
      if constexpr (std::is_floating_point_v<Number> && std::is_unsigned_v<Sum>) {
        if (fits && number < 0) value = static_cast<Sum>(0 - static_cast<std::uint64_t>(-number));
        if (number < 0) return;
      }
      if (!fits) return;
    }
    value = convert<Sum>(number);
  }
};

/// A scalar of the user's own keeps its own conversions.
template <class Sum>
using CoefficientFor =
    std::conditional_t<std::is_arithmetic_v<Sum> || is_complex<Sum>, Coefficient<Sum>, Sum>;

template <class Sum>
Unfit unfit_of(const Coefficient<Sum>& alpha, const Coefficient<Sum>& beta) {
  if (!alpha.fits) return {"alpha", alpha.given};
  if (!beta.fits) return {"beta", beta.given};
  return {};
}

}  // namespace oblong::detail

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif
