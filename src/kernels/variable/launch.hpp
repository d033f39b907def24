// Queues the tiles of a VariableBatch.
#pragma once

#include <oblong/detail/variable.hpp>

#include "arch/built.hpp"
#include "arch/host_teams.hpp"
#include "kernels/simd/enter.hpp"

namespace oblong::detail {

inline constexpr const char* variable_batch_label = "oblong::variable_batch";

#ifdef KOKKOS_ENABLE_CUDA
/// Needs the FP64 tensor cores. Each kernel is launched even without tiles if `each_kernel`.
template <class Scalar>
void launch_variable_dmma(const Kokkos::Cuda& space, const TunedBatch& batch, Scalar alpha,
                          Scalar beta, bool each_kernel = false);
#endif

template <class Space, class Scalar>
void launch_variable_simd(const Space& space, const TunedBatch& batch, Simd simd, int threads,
                          Scalar alpha, Scalar beta) {
  // The tiles differ in size, so each thread gets several shares.
  const int each = static_cast<int>(ceil_div(batch.tile_count, Index{16} * threads));
  const auto teams = static_cast<int>(ceil_div(batch.tile_count, each));
  launch_host_teams(variable_batch_label, space, teams, [=](int team, int /*thread*/) {
    for (int i = team * each; i < lesser((team + 1) * each, batch.tile_count); ++i) {
      const VariableTile& x = batch.tiles[i];
      const Lowered product{{x.rows, x.cols, x.k, 1},
                            {x.a, x.a_line_stride, x.a_k_stride, 0, x.conjugate_a},
                            {x.b, x.b_line_stride, x.b_k_stride, 0, x.conjugate_b},
                            {x.c, x.row_stride, x.col_stride, 0}};
      // Without terms, even an alpha that is NaN must not reach C.
      run_main_loop<Scalar>(simd, SimdLoop::small,
                            in_reals(product, x.k == 0 ? Scalar{} : alpha, beta));
    }
  });
}

}  // namespace oblong::detail
