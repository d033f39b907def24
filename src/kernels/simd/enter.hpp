// From Kokkos's scalars to the reals of the CPU's main loops.
#pragma once

#include "arch/processor.hpp"
#include "arch/scalars.hpp"
#include "kernels/simd/main_loops.hpp"

namespace oblong::detail {

/// Of all of a product, or of each of a batch. Its sides must fit an int.
template <class Scalar>
[[gnu::always_inline]] inline SimdWorkTile<RealOf<Scalar>> in_reals(const Lowered& p,
                                                                    const Scalar& alpha,
                                                                    const Scalar& beta,
                                                                    const Formats& formats = {}) {
  using Real = RealOf<Scalar>;
  constexpr int parts = is_complex<Scalar> ? 2 : 1;
  const auto input = [](const Input<void>& x, Format format) {
    const int reals = format == Format::narrow ? 1 : parts;
    return Input<Real>{static_cast<const Real*>(x.data), x.line_stride * reals, x.k_stride * reals,
                       x.batch_stride * reals, x.conjugate};
  };
  const auto factor = [](const Scalar& x) {
    const auto whole = convert<Kokkos::complex<Real>>(x);
    return Factor<Real>{whole.real(), whole.imag()};
  };
  // Member by member, since a compiler would first clear all of it, which is slow beside a small
  // product.
  SimdWorkTile<Real> work;
  work.a = input(p.a, formats.a);
  work.b = input(p.b, formats.b);
  work.c = {static_cast<Real*>(p.c.data), p.c.row_stride * parts, p.c.col_stride * parts,
            p.c.batch_stride * parts};
  work.rows = static_cast<int>(p.shape.m);
  work.cols = static_cast<int>(p.shape.n);
  work.k = static_cast<int>(p.shape.k);
  work.alpha = factor(alpha);
  work.beta = factor(beta);
  work.narrow_a = formats.a == Format::narrow;
  work.narrow_b = formats.b == Format::narrow;
  work.matrices = static_cast<int>(p.shape.batch);
  return work;
}

template <class Scalar>
void run_main_loop(Simd simd, SimdLoop loop, const SimdWorkTile<RealOf<Scalar>>& work,
                   SimdScratch* scratch = nullptr) {
  with_simd(simd, [&](auto vectors) {
    multiply_in_vectors<decltype(vectors)::value, RealOf<Scalar>, is_complex<Scalar> ? 2 : 1>(
        loop, work, scratch);
  });
}

}  // namespace oblong::detail
