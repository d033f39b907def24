#include "kernels/fused/launch.hpp"

#include <algorithm>

#include "arch/built.hpp"
#include "arch/early_launch.hpp"
#include "arch/host_teams.hpp"
#include "arch/processor.hpp"
#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "kernels/fused/fma_tiles.hpp"
#include "kernels/fused/narrow.hpp"
#include "kernels/fused/panel_pass.hpp"
#include "kernels/fused/shared_rows.hpp"
#include "kernels/fused/simd_loop.hpp"

namespace oblong::detail {
namespace {

template <class Real>
FusedJob<Real> job_of(const BlockPass& pass, int parts, void* partials) {
  const auto reals = [parts](const Submatrix& x) {
    return RealMatrix<Real>{static_cast<Real*>(x.data), x.row_stride * parts, x.col_stride * parts};
  };
  return {reals(pass.basis()),
          reals(pass.w),
          reals(pass.c),
          reals(pass.r),
          reals(pass.inverse),
          pass.w.rows,
          static_cast<int>(pass.basis().cols) * parts,
          static_cast<int>(pass.w.cols) * parts,
          parts,
          pass.update,
          pass.backwards,
          pass.status,
          pass.g.rows > 0 ? static_cast<Real*>(partials) : nullptr,
          pass.has_float_basis()};
}

struct DenseTotals {
  const double* totals;
  int cols;

  KOKKOS_FUNCTION double operator()(int row, int col) const { return totals[row * cols + col]; }
};

/// A team takes one range of rows.
template <class Real>
void run_host_team(const FusedJob<Real>& job, const FusedPlan& plan, int team, char* scratch) {
  auto* coefficients = reinterpret_cast<Real*>(scratch + cpu_panel_bytes);
  auto* totals = reinterpret_cast<double*>(scratch + cpu_panel_bytes + cpu_small_matrix_bytes);
  const Index columns = job.j + job.s;
  std::fill_n(totals, columns * job.s, 0.0);
  for (int row = 0; row < columns && job.update != BlockUpdate::none; ++row) {
    for (int col = 0; col < job.s; ++col) {
      const bool inverts = job.update == BlockUpdate::solve && row == job.j + col;
      coefficients[row * job.s + col] =
          inverts ? real_entry(job.inverse, job.parts, col, col) : coefficient_of(job, row, col);
    }
  }
  const Index m = rows_of(job);
  const Index groups = ceil_div(m, cpu_row_group);
  const auto start = [&](Index number) {
    return std::min(groups * number / plan.teams * cpu_row_group, m);
  };
  const SimdShare<Real> share{job,
                              start(team),
                              start(team + 1),
                              plan.layout.rows,
                              reinterpret_cast<Real*>(scratch),
                              coefficients,
                              totals};
  with_simd(plan.simd, [&](auto vectors) { fuse_in_vectors<decltype(vectors)::value>(share); });
  if (job.partials != nullptr) write_partial(job, team, 0, 1, DenseTotals{totals, job.s});
}

template <class Space, class Real>
void launch_pass(const Space& space, const FusedJob<Real>& job, const FusedPlan& plan,
                 [[maybe_unused]] void* host_scratch) {
  const char* label = variants::fused.label();
  if constexpr (is_host<Space>) {
    launch_host_teams(label, space, plan.teams, [=](int team, int thread) {
      run_host_team(job, plan, team,
                    static_cast<char*>(host_scratch) + thread * fused_thread_scratch_bytes);
    });
  } else {
    if (plan.kernel == FusedKernel::narrowest)
      launch_teams_early(label, space, plan.teams, NarrowPass<Real, narrow_columns / 2>(job));
    if (plan.kernel == FusedKernel::narrow)
      launch_teams_early(label, space, plan.teams, NarrowPass<Real, narrow_columns>(job));
    if constexpr (sizeof(Real) == sizeof(double)) {
      const auto share_rows = [&](auto basis) {
        using Basis = decltype(basis);
        job.s == 1 ? launch_teams_early(label, space, plan.teams, SharedRowsPass<Basis, 1>(job))
                   : launch_teams_early(label, space, plan.teams, SharedRowsPass<Basis, 2>(job));
      };
      using Narrow = std::conditional_t<takes_float_basis<Real>, float, Real>;
      if (plan.kernel == FusedKernel::shared_rows)
        job.float_basis ? share_rows(Narrow{}) : share_rows(Real{});
    }
    if (plan.kernel == FusedKernel::fma)
      launch_teams(label, space, plan.teams, PanelPass<FmaTiles<Real>, OneGroup>(job, plan.layout));
    if constexpr (built_for<Space>().has(capability::fp64_mma)) {
      if (plan.kernel == FusedKernel::dmma) launch_fused_dmma(space, job, plan);
    }
    if constexpr (built_for<Space>().has(capability::wide_fp64_mma)) {
      if (plan.kernel == FusedKernel::deep_dmma) launch_fused_deep_dmma(space, job, plan);
    }
  }
}

}  // namespace

template <class Space, class Scalar>
void launch_fused(const Space& space, const BlockPass& pass, const FusedPlan& plan,
                  const LaunchMemory& memory) {
  launch_pass(space, job_of<RealOf<Scalar>>(pass, is_complex<Scalar> ? 2 : 1, memory.workspace),
              plan, memory.host_scratch);
  if (pass.g.rows > 0)
    launch_sum(space, static_cast<Scalar*>(memory.workspace), plan.teams, pass.g, variants::fused);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define OBLONG_INSTANTIATE(Space, Scalar)                                                     \
  template void launch_fused<Space, Scalar>(const Space&, const BlockPass&, const FusedPlan&, \
                                            const LaunchMemory&);
// NOLINTEND(bugprone-macro-parentheses)
#define OBLONG_INSTANTIATE_ON(Space) OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
