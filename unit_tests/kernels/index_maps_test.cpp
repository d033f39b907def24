// The index arithmetic of the GPU kernels, which needs no GPU to be checked.
#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "kernels/common/fma_lanes.hpp"
#include "kernels/common/fragment_slots.hpp"
#include "kernels/common/tile_scheduler.hpp"
#include "kernels/dmma/index_maps.hpp"
#include "kernels/fma/sizes.hpp"

namespace oblong::detail {
namespace {

// Eight lanes are served at once, and 128 bytes span the banks.
TEST(DmmaMaps, LoadsAndCopiesOfBMeetNoBankConflict) {
  for (int first = 0; first < 8; ++first) {
    std::set<int> along_k;
    std::set<int> across;
    std::set<int> paired;
    std::set<int> spread;
    for (int lane = 0; lane < 8; ++lane) {
      along_k.insert(unit_offset(first, lane) - first * 128);
      across.insert(unit_offset(lane, first) % 128);
      const int unit = held_unit(lane, first / 4);
      paired.insert(unit_offset(held_index(true, 4, first % 4, lane / 4), unit) % 128);
      spread.insert(unit_offset(held_index(false, 4, first % 4, lane / 4), unit) % 128);
    }
    for (const auto& banks : {along_k, across, paired, spread}) {
      EXPECT_EQ(banks, (std::set{0, 16, 32, 48, 64, 80, 96, 112}));
    }
  }
}

// 128 bytes of the lanes' loads are served at once.
TEST(DmmaMaps, LoadsOfBByRowsMeetNoBankConflict) {
  for (const auto& [bytes, paired] :
       {std::pair(4, true), {4, false}, {8, true}, {8, false}, {16, false}}) {
    std::set<int> places;
    for (int lane = 0; lane < 128 / bytes; ++lane) {
      const int column = held_index(paired, 4, lane / 8, lane / 4 % 2);
      places.insert((column * bytes ^ row_swizzle(held_unit(lane, 0) * 16 / bytes, bytes)) % 128);
    }
    EXPECT_EQ(places.size(), 128U / bytes) << bytes << " bytes, " << paired;
  }
}

TEST(Bf16Maps, ALaneHoldsFourNeighboursAlongK) {
  for (int t = 0; t < 4; ++t) {
    EXPECT_EQ(k_in_slot(2 * t), 4 * t);
    EXPECT_EQ(k_in_slot(2 * t + 1), 4 * t + 1);
    EXPECT_EQ(k_in_slot(2 * t + 8), 4 * t + 2);
    EXPECT_EQ(k_in_slot(2 * t + 9), 4 * t + 3);
  }
}

TEST(Bf16Maps, SlotsAndColumnsAreInverse) {
  for (int column = 0; column < 128; ++column) {
    EXPECT_EQ(column_in_slot(slot_of_column(column)), column);
  }
}

// wgmma puts row g + 8 (r / 2 % 2) and slot 8 (r / 4) + 2t + r % 2 in register r of lane 4g + t.
TEST(Bf16Maps, SumRegistersHoldVectorsOfColumns) {
  for (int column = 0; column < 128; ++column) {
    for (int half = 0; half < 2; ++half) {
      const int t = column % 16 / 4;
      const int r = sum_register(half, column / 16, column % 4);
      EXPECT_EQ(r / 2 % 2, half);
      EXPECT_EQ(column_in_slot(8 * (r / 4) + 2 * t + r % 2), column);
    }
  }
}

// Eight lanes' 16-byte stores go out together, and the banks repeat every eight slots.
TEST(Bf16Maps, StagingFourColumnsPerLaneHasNoBankConflict) {
  for (int first_lane = 0; first_lane < 32; first_lane += 8) {
    for (int c = 0; c < 4; ++c) {
      std::set<int> banks;
      for (int i = 0; i < 8; ++i) banks.insert(slot_of_column(4 * (first_lane + i) + c) % 8);
      EXPECT_EQ(banks.size(), 8U);
    }
  }
}

template <class Scalar, int Size>
void expect_lanes_cover_the_tile_once() {
  constexpr FmaConfig team = fma_config(false, kind_of<Scalar>, Size);
  using Lanes = FmaLanes<Scalar, team.tile.m, team.tile.n, team.k_partitions>;
  std::set<std::tuple<int, int, int>> sums;
  for (int lane = 0; lane < fma_lanes; ++lane) {
    for (int i = 0; i < Lanes::rows * Lanes::cols; ++i) {
      const int row = Lanes::row_of(lane, i / Lanes::cols);
      const int col = Lanes::col_of(lane, i % Lanes::cols);
      EXPECT_TRUE(row < team.tile.m && col < team.tile.n &&
                  Lanes::partition_of(lane) < team.k_partitions);
      EXPECT_TRUE(sums.emplace(row, col, Lanes::partition_of(lane)).second);
    }
  }
  EXPECT_EQ(static_cast<int>(sums.size()), team.tile.m * team.tile.n * team.k_partitions);
  if constexpr (Size + 1 < fma_configs) expect_lanes_cover_the_tile_once<Scalar, Size + 1>();
}

TEST(FmaMaps, EachGpuTilesLanesCoverItOnce) {
  expect_lanes_cover_the_tile_once<float, 0>();
  expect_lanes_cover_the_tile_once<double, 0>();
  expect_lanes_cover_the_tile_once<ComplexDouble, 0>();
}

TEST(TileScheduler, WorkTilesCoverEachBlockAndSliceOnce) {
  // With strides of one, offsets are coordinates.
  const Problem<float> problem{
      {1000, 300, 100, 1}, {nullptr, 1, 0, 0}, {nullptr, 1, 0, 0}, {nullptr, 0, 0, 1}, 1.0F, 0.0F};
  for (const int swizzle : {1, 3, 12}) {
    const TileScheduler<float> scheduler(problem, {128, 128, swizzle}, 64);
    std::set<std::tuple<Index, Index, Index>> corners;
    Index terms = 0;
    for (int number = 0; number < scheduler.count(); ++number) {
      const Place place = scheduler.place(number);
      EXPECT_TRUE(corners.emplace(place.a, place.b, place.c).second);
      terms += Index{place.rows} * place.cols * place.k;
    }
    EXPECT_EQ(scheduler.count(), 8 * 3 * 2);
    EXPECT_EQ(terms, 1000 * 300 * 100);
  }
}

}  // namespace
}  // namespace oblong::detail
