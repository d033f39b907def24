// Calls a block call on Views of host matrices.
#pragma once

#include "support/block_calls.hpp"
#include "support/views.hpp"

namespace oblong::test {

/// `call` takes V, W, C, R and the status.
template <class Scalar, class Space, class Call>
Factorisation factor_views(const Matrix& v, const Matrix& w, const Call& call) {
  using Cells = Copy<Scalar, Space>;
  Factorisation result = before_orthonormalize(v, w);
  const Cells basis(v, Cells::input);
  Cells block(w, Cells::output);
  Cells c(result.c, Cells::output);
  Cells r(result.r, Cells::output);
  const Kokkos::View<int, Space> status("status");
  Kokkos::deep_copy(status, result.status);
  call(basis.stored(v, 'N'), block.stored(w, 'N'), c.stored(result.c, 'N'), r.stored(result.r, 'N'),
       status);
  block.copy_back(result.w);
  c.copy_back(result.c);
  r.copy_back(result.r);
  Kokkos::deep_copy(result.status, status);
  return result;
}

/// `call` takes V, C, W, R and G.
template <class Scalar, class Space, class Call>
BlockUpdateCase update_views(BlockUpdateCase given, const Call& call) {
  using Cells = Copy<Scalar, Space>;
  const Cells v(given.v, Cells::input);
  const Cells c(given.c, Cells::input);
  const Cells r(given.r, Cells::input);
  Cells w(given.w, Cells::output);
  Cells g(given.g, Cells::output);
  call(v.stored(given.v, 'N'), c.stored(given.c, 'N'), w.stored(given.w, 'N'),
       r.stored(given.r, 'N'), g.stored(given.g, 'N'));
  w.copy_back(given.w);
  g.copy_back(given.g);
  return given;
}

}  // namespace oblong::test
