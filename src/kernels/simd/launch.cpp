// A team is one thread, which passes its work tiles to a main loop.
#include "arch/host_teams.hpp"
#include "arch/processor.hpp"
#include "kernels/common/compile.hpp"
#include "kernels/simd/main_loops.hpp"
#include "kernels/simd/spec.hpp"

namespace oblong::detail {

template <class Scalar>
class SimdTeams {
  using Real = RealOf<Scalar>;
  static constexpr int reals = is_complex<Scalar> ? 2 : 1;

 public:
  SimdTeams(const TileScheduler<Scalar>& scheduler, const Decomposition& plan,
            const SimdSpec::Params& params)
      : scheduler_(scheduler),
        tile_(plan.tile),
        params_(params),
        skips_lower_(plan.upper_only && !plan.transposed),
        beyond_cache_(is_beyond_cache(scheduler.problem().shape)) {}

  [[nodiscard]] int teams() const {
    return static_cast<int>(ceil_div(scheduler_.count(), params_.tiles_per_team));
  }

  void operator()(int team, SimdScratch& scratch) const {
    const int first = team * params_.tiles_per_team;
    with_simd(params_.simd, [&](auto vectors) {
      for (int i = 0; i < lesser(params_.tiles_per_team, scheduler_.count() - first); ++i) {
        multiply_in_vectors<decltype(vectors)::value, Real, reals>(params_.loop,
                                                                   work_tile(first + i), scratch);
      }
    });
  }

 private:
  // Smaller operands are likely in a cache already.
  static bool is_beyond_cache(const Shape& shape) {
    const auto [m, n, k, batch] = shape;
    return batch * (m * n + (m + n) * k) > Index{2 << 20} / Index{sizeof(Scalar)};
  }

  [[nodiscard]] SimdWorkTile<Real> work_tile(int number) const {
    const auto input = [](const InputTile<Scalar>& x) {
      return Input<Real>{reinterpret_cast<const Real*>(x.data), x.line_stride * reals,
                         x.k_stride * reals, 0, x.conjugate};
    };
    const auto factor = [](const Scalar& x) {
      const auto whole = convert<Kokkos::complex<Real>>(x);
      return Factor<Real>{whole.real(), whole.imag()};
    };
    const Place at = scheduler_.place(number);
    const auto [a, b, c] = scheduler_.work_tile(at);
    return {input(a),
            input(b),
            {reinterpret_cast<Real*>(c.data), c.row_stride * reals, c.col_stride * reals, 0},
            c.rows,
            c.cols,
            a.k,
            factor(c.epilogue.alpha),
            factor(c.epilogue.beta),
            params_.block_n,
            tile_.k,
            params_.in_place,
            params_.stages_c,
            beyond_cache_,
            skips_lower_ ? diagonal(number, at) : c.rows};
  }

  [[nodiscard]] Index diagonal(int number, const Place& at) const {
    const Shape& shape = scheduler_.problem().shape;
    const Index row_block = number / ceil_div(shape.n, tile_.n) % ceil_div(shape.m, tile_.m);
    return Index{at.col_block} * tile_.n - row_block * tile_.m;
  }

  TileScheduler<Scalar> scheduler_;
  Tile tile_;
  SimdSpec::Params params_;
  bool skips_lower_, beyond_cache_;
};

// The packed blocks are more than a stack should hold, so each thread has scratch of the library's.
template <class Space, class Scalar>
void launch_kernel(SimdSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const SimdSpec::Params& params) {
  const SimdTeams<Scalar> kernel(pass.scheduler(), pass.plan, params);
  auto* scratch = static_cast<SimdScratch*>(pass.thread_scratch);
  launch_host_teams(pass.plan.variant.label(), pass.space, kernel.teams(),
                    [=](int team, int thread) { kernel(team, scratch[thread]); });
}

OBLONG_COMPILE_KERNEL(SimdSpec)

}  // namespace oblong::detail
