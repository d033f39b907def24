// The tiles of a VariableBatch on the FP64 tensor cores. Single precision is widened as it is read.
#include "arch/whole_program.hpp"
//
#include "kernels/variable/launch.hpp"
#include "kernels/variable/team_tile.hpp"
#include "kernels/variable/warp_tile.hpp"

namespace oblong::detail {
namespace {

template <class Scalar>
struct Tiles {
  const VariableTile* tiles;
  int count;
  LinearCombination<Scalar> epilogue;

  [[nodiscard]] OBLONG_DEVICE WorkTile<Scalar> operator[](int number) const {
    const VariableTile x = tiles[number];
    // Without terms, even an alpha that is NaN must not reach C.
    return {{static_cast<const Scalar*>(x.a), x.a_line_stride, x.a_k_stride, x.rows, x.k,
             x.conjugate_a},
            {static_cast<const Scalar*>(x.b), x.b_line_stride, x.b_k_stride, x.cols, x.k,
             x.conjugate_b},
            {static_cast<Scalar*>(x.c),
             x.row_stride,
             x.col_stride,
             x.rows,
             x.cols,
             {x.k == 0 ? Scalar{} : epilogue.alpha, epilogue.beta}}};
  }
};

template <class Scalar>
struct TeamTiles {
  using SharedStorage = typename TeamTile<Scalar>::SharedStorage;
  static constexpr int each = 1, threads = team_tile_threads;
  static constexpr Resources resources{threads, sizeof(SharedStorage), 4};

  Tiles<Scalar> tiles;

  template <class Member>
  OBLONG_DEVICE void operator()(const Member& team) const {
    if (team.league_rank() < tiles.count)
      TeamTile<Scalar>::multiply(team, tiles[team.league_rank()]);
  }
};

template <class Scalar>
struct WarpTiles {
  struct SharedStorage {};
  static constexpr int each = 4, threads = each * warp_size;
  static constexpr Resources resources{threads, 16, is_complex<Scalar> ? 4 : 6};

  Tiles<Scalar> tiles;

  template <class Member>
  OBLONG_DEVICE void operator()(const Member& team) const {
    const int number = team.league_rank() * each + warp_of(team.team_rank());
    if (number < tiles.count) multiply_as_warp(tiles[number], lane_of(team.team_rank()));
  }
};

}  // namespace

template <class Scalar>
void launch_variable_dmma(const Kokkos::Cuda& space, const TunedBatch& batch, Scalar alpha,
                          Scalar beta, bool each_kernel) {
  const auto launch = [&](const auto& kernel) {
    const auto teams = static_cast<int>(ceil_div(kernel.tiles.count, kernel.each));
    if (teams > 0 || each_kernel)
      launch_teams(variable_batch_label, space, greater(teams, 1), kernel);
  };
  const int first = batch.team_tiles;
  if constexpr (!is_complex<Scalar>) launch(TeamTiles<Scalar>{{batch.tiles, first, {alpha, beta}}});
  launch(WarpTiles<Scalar>{{batch.tiles + first, batch.tile_count - first, {alpha, beta}}});
}

#define OBLONG_INSTANTIATE(unused, Scalar) \
  template void launch_variable_dmma(const Kokkos::Cuda&, const TunedBatch&, Scalar, Scalar, bool);
OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, )

}  // namespace oblong::detail
