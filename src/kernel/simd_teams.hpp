// Every variant on a CPU's vectors. A team is one thread, which hands its parts to a main loop.
#pragma once

#include "arch/processor.hpp"
#include "mainloop/simd.hpp"
#include "plan/plan.hpp"
#include "problem/lower.hpp"
#include "tile/tiling.hpp"

namespace oblong::detail {

template <class Scalar>
class SimdTeams {
  using Real = RealOf<Scalar>;
  static constexpr int reals = is_complex<Scalar> ? 2 : 1;

 public:
  /// If k is longer than the plan's slices, each slice writes a matrix of C's batch of its own.
  SimdTeams(const Problem<Scalar>& problem, const Plan& plan)
      : tiling_(plan.swapped ? transposed(problem) : problem, plan.tile.m, plan.tile.n,
                plan.slice_k, 1),
        plan_(plan),
        beyond_cache_(is_beyond_cache(problem.shape)) {}

  [[nodiscard]] int teams() const {
    return static_cast<int>(ceil_div(tiling_.parts(), plan_.parts_per_team));
  }

  void operator()(int team, SimdScratch& scratch) const {
    const int first = team * plan_.parts_per_team;
    const auto loop = static_cast<SimdLoop>(plan_.size);
    with_simd(plan_.simd, [&](auto vectors) {
      for (int i = 0; i < lesser(plan_.parts_per_team, tiling_.parts() - first); ++i)
        multiply_in_vectors<decltype(vectors)::value, Real, reals>(loop, part(first + i), scratch);
    });
  }

 private:
  // Smaller operands are likely in a cache already.
  static bool is_beyond_cache(const Shape& shape) {
    const auto [m, n, k, batch] = shape;
    return batch * (m * n + (m + n) * k) > Index{2 << 20} / Index{sizeof(Scalar)};
  }

  [[nodiscard]] SimdPart<Real> part(int number) const {
    const auto input = [](const Window<Scalar>& x) {
      return Input<Real>{reinterpret_cast<const Real*>(x.data), x.line_stride * reals,
                         x.k_stride * reals, 0, x.conjugate};
    };
    const auto factor = [](const Scalar& x) {
      const auto whole = convert<Kokkos::complex<Real>>(x);
      return Factor<Real>{whole.real(), whole.imag()};
    };
    const Place at = tiling_.place(number);
    const auto [a, b, c] = tiling_.part(at);
    return {input(a),
            input(b),
            {reinterpret_cast<Real*>(c.data), c.row_stride * reals, c.col_stride * reals, 0},
            c.rows,
            c.cols,
            a.k,
            factor(c.alpha),
            factor(c.beta),
            plan_.block_n,
            plan_.tile.k,
            plan_.in_place,
            plan_.stages_c,
            beyond_cache_,
            plan_.upper_only && !plan_.swapped ? diagonal(number, at) : c.rows};
  }

  [[nodiscard]] Index diagonal(int number, const Place& at) const {
    const Shape& shape = tiling_.problem().shape;
    const Index row_block =
        number / ceil_div(shape.n, plan_.tile.n) % ceil_div(shape.m, plan_.tile.m);
    return Index{at.col_block} * plan_.tile.n - row_block * plan_.tile.m;
  }

  Tiling<Scalar> tiling_;
  Plan plan_;
  bool beyond_cache_;
};

}  // namespace oblong::detail
