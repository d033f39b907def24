// A team is one thread, which passes its work tiles to a main loop.
#include "arch/host_teams.hpp"
#include "kernels/common/compile.hpp"
#include "kernels/simd/enter.hpp"
#include "kernels/simd/spec.hpp"
#include "problem/steps.hpp"

namespace oblong::detail {

template <class Scalar>
class SimdTeams {
  using Real = RealOf<Scalar>;

 public:
  SimdTeams(const TileScheduler<Scalar>& scheduler, const Decomposition& plan,
            const SimdSpec::Params& params, const Formats& formats)
      : scheduler_(scheduler),
        tile_(plan.tile),
        params_(params),
        formats_(formats),
        skips_lower_(plan.upper_only && !plan.transposed),
        beyond_cache_(is_beyond_cache(scheduler.problem().shape)) {}

  [[nodiscard]] int teams() const {
    return static_cast<int>(ceil_div(scheduler_.count(), params_.tiles_per_team));
  }

  void operator()(int team, SimdScratch* scratch) const {
    const int first = team * params_.tiles_per_team;
    const int count = lesser(params_.tiles_per_team, scheduler_.count() - first);
    if (params_.loop == SimdLoop::small)
      return run_main_loop<Scalar>(params_.simd, params_.loop, work_tile(first, count));
    for (int i = 0; i < count; ++i)
      run_main_loop<Scalar>(params_.simd, params_.loop, work_tile(first + i, 1), scratch);
  }

 private:
  // Smaller operands are likely in a cache already.
  static bool is_beyond_cache(const Shape& shape) {
    const auto [m, n, k, batch] = shape;
    return batch * (m * n + (m + n) * k) > Index{2 << 20} / Index{sizeof(Scalar)};
  }

  [[nodiscard]] SimdWorkTile<Real> work_tile(int number, int matrices) const {
    const Problem<Scalar>& p = scheduler_.problem();
    const auto from = [](const void* data, Index elements, Format format) {
      return offset_by(data, elements * bytes_of(kind_of<Scalar>, format));
    };
    const auto input = [&](const Input<Scalar>& x, Index first, Format format) {
      return Input<void>{from(x.data, first, format), x.line_stride, x.k_stride, x.batch_stride,
                         x.conjugate};
    };
    const Place at = scheduler_.place(number);
    SimdWorkTile<Real> work = in_reals<Scalar>(
        {{at.rows, at.cols, at.k, matrices},
         input(p.a, at.a, formats_.a),
         input(p.b, at.b, formats_.b),
         {from(p.c.data, at.c, formats_.c), p.c.row_stride, p.c.col_stride, p.c.batch_stride}},
        p.alpha, p.beta, formats_);
    work.block_n = params_.block_n;
    work.block_k = tile_.k;
    work.in_place = params_.in_place;
    work.staged_cols = params_.staged_cols;
    work.looks_ahead = beyond_cache_;
    work.diagonal = skips_lower_ ? diagonal(number, at) : at.rows;
    return work;
  }

  [[nodiscard]] Index diagonal(int number, const Place& at) const {
    const Shape& shape = scheduler_.problem().shape;
    const Index row_block = number / ceil_div(shape.n, tile_.n) % ceil_div(shape.m, tile_.m);
    return Index{at.col_block} * tile_.n - row_block * tile_.m;
  }

  TileScheduler<Scalar> scheduler_;
  Tile tile_;
  SimdSpec::Params params_;
  Formats formats_;
  bool skips_lower_, beyond_cache_;
};

// The packed blocks are more than a stack should hold, so each thread has scratch of the library's.
template <class Space, class Scalar>
void launch_kernel(SimdSpec /*spec*/, const Pass<Space, Scalar>& pass,
                   const SimdSpec::Params& params) {
  const SimdTeams<Scalar> kernel(pass.scheduler(), pass.plan, params, pass.formats());
  auto* scratch = static_cast<SimdScratch*>(pass.thread_scratch);
  launch_host_teams(
      pass.plan.variant.label(), pass.space, kernel.teams(),
      [=](int team, int thread) { kernel(team, scratch == nullptr ? nullptr : scratch + thread); });
}

OBLONG_COMPILE_KERNEL(SimdSpec)

}  // namespace oblong::detail
