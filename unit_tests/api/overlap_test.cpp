// The overlap tests against marking every byte.
#include "problem/overlap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>

namespace oblong::detail {
namespace {

const std::array<char, 4096> memory{};

std::multiset<Index> bytes_of(const Grid& grid) {
  std::multiset<Index> bytes;
  for (Index i = 0; i < grid.element_bytes; ++i)
    bytes.insert(static_cast<const char*>(grid.data) - memory.data() + i);
  for (const Axis& axis : grid.axes) {
    std::multiset<Index> moved;
    for (const Index byte : bytes) {
      for (Index i = 0; i < axis.extent; ++i)
        moved.insert(byte + i * axis.stride * grid.element_bytes);
    }
    bytes = moved;
  }
  return bytes;
}

// Half of them are matrices.
Grid random_grid(std::mt19937& random) {
  const auto below = [&](Index bound) { return static_cast<Index>(random() % bound); };
  Grid grid{&memory.at(4 * below(40)), {}, 4 << below(2)};
  const Index rank = below(2) == 0 ? 2 : 1 + below(4);
  for (Index i = 0; i < rank; ++i)
    grid.axes.add({rank > 2 ? 1 + below(3) : below(6), below(i % 2 == 0 ? 24 : 12)});
  return grid;
}

TEST(Overlap, OfTwoArraysIsExact) {
  std::mt19937 random(1);
  int overlapping = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Grid x = random_grid(random);
    const Grid y = random_grid(random);
    const auto in_x = bytes_of(x);
    const auto in_y = bytes_of(y);
    const bool expected =
        std::any_of(in_x.begin(), in_x.end(), [&](Index byte) { return in_y.count(byte) > 0; });
    ASSERT_EQ(overlap(x, y), expected) << "trial " << trial;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_GT(overlapping, 2000);
  EXPECT_LT(overlapping, 18000);
}

TEST(Overlap, OfAnArrayWithItselfIsExact) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 20000; ++trial) {
    const Grid grid = random_grid(random);
    const auto bytes = bytes_of(grid);
    const bool expected = std::adjacent_find(bytes.begin(), bytes.end()) != bytes.end();
    ASSERT_EQ(overlaps_itself(grid), expected) << "trial " << trial;
  }
}

TEST(Overlap, OfHugeInterleavedBlocksIsDecidedAtOnce) {
  constexpr Index rows = Index{1} << 48;
  const Grid left{memory.data(), {{rows, 100}, {50, 1}}, 4};
  EXPECT_FALSE(overlap(left, {&memory[200], {{rows, 100}, {50, 1}}, 4}));
  EXPECT_TRUE(overlap(left, {&memory[200], {{rows, 100}, {51, 1}}, 4}));
}

}  // namespace
}  // namespace oblong::detail
