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
  for (Index i = 0; i < grid.rows.extent * grid.cols.extent * grid.element_bytes; ++i) {
    const Index element = i / grid.element_bytes;
    const Index offset = element / grid.cols.extent * grid.rows.stride +
                         element % grid.cols.extent * grid.cols.stride;
    bytes.insert(static_cast<const char*>(grid.data) - memory.data() + offset * grid.element_bytes +
                 i % grid.element_bytes);
  }
  return bytes;
}

Grid random_grid(std::mt19937& random) {
  const auto below = [&](Index bound) { return static_cast<Index>(random() % bound); };
  return {&memory.at(4 * below(40)), {below(6), below(24)}, {below(6), below(12)}, 4 << below(2)};
}

TEST(Overlap, OfTwoMatricesIsExact) {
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

TEST(Overlap, OfAMatrixWithItselfIsExact) {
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
  const Grid left{memory.data(), {rows, 100}, {50, 1}, 4};
  EXPECT_FALSE(overlap(left, {&memory[200], {rows, 100}, {50, 1}, 4}));
  EXPECT_TRUE(overlap(left, {&memory[200], {rows, 100}, {51, 1}, 4}));
}

}  // namespace
}  // namespace oblong::detail
