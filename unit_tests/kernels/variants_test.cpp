// Each variant on small integers, whose products are exact: any wrong index shows.
#include <cmath>
#include <random>

#include "support/route.hpp"

namespace oblong::test {
namespace {

struct Storages {
  Storage a, b, c;
};

// With vector loads and stores; without them; and with both operands the other way round.
constexpr Storages aligned{Storage::aligned_rows, Storage::aligned_rows, Storage::aligned_rows};
constexpr Storages unaligned{Storage::offset_rows, Storage::offset_rows, Storage::offset_rows};
constexpr Storages crosswise{Storage::columns, Storage::aligned_columns, Storage::rows};

class Variants : public EachRoute {
 protected:
  static Matrix integers(Index rows, Index cols, Storage storage, unsigned seed) {
    return Matrix(rows, cols, storage).fill_with_integers(seed, is_complex());
  }

  void expect_exact(Index m, Index n, Index k, const Storages& storage, Value alpha = {2, 1},
                    Value beta = {-3, 2}) {
    Matrix a = integers(m, k, storage.a, 1);
    Matrix b = integers(k, n, storage.b, 2);
    a.conjugate = random_() % 2 == 0;
    b.conjugate = random_() % 2 == 0;
    const Matrix c = beta == 0.0 ? Matrix(m, n, storage.c, NAN) : integers(m, n, storage.c, 3);
    EXPECT_TRUE(is_plain(alpha, a, b, beta, c))
        << "storages " << static_cast<int>(storage.a) << static_cast<int>(storage.b)
        << static_cast<int>(storage.c);
  }

  Index any_typical_depth() {
    const std::vector<Index> depths = typical_depths();
    return depths[random_() % depths.size()];
  }

 private:
  std::mt19937 random_;
};

// Even extents allow the wide loads and stores along both axes.
TEST_P(Variants, EveryPlanBeyondOneTile) {
  const Index k = typical_depths().front();
  for (std::size_t plan = 0; plan < plans({134, 138, k, 1}).size(); ++plan) {
    for (const Storages& storage : {aligned, unaligned, crosswise}) {
      next_plan = plan;
      expect_exact(134, 138, k, storage);
    }
  }
}

TEST_P(Variants, RowsAndColumnsAroundTileEdges) {
  for (const Index edge :
       {1, 2, 3, 4, 5, 15, 16, 17, 63, 64, 65, 95, 96, 97, 124, 127, 128, 129, 132, 257}) {
    for (const Storages& storage : {aligned, unaligned, crosswise}) {
      expect_exact(edge, 132, any_typical_depth(), storage);
      expect_exact(67, edge, any_typical_depth(), storage);
    }
    ++next_plan;
  }
}

TEST_P(Variants, DepthsAroundTileEdges) {
  for (const Index k : depths()) {
    for (const Storages& storage : {aligned, unaligned, crosswise}) {
      expect_exact(130, 136, k, storage);
    }
    expect_exact(1, 1, k, aligned);
    ++next_plan;
  }
}

TEST_P(Variants, EveryMixOfStorages) {
  for (const Storage a : all_storages) {
    for (const Storage b : all_storages) {
      for (const Storage c : all_storages)
        expect_exact(68, 72, std::min<Index>(any_typical_depth(), 70), {a, b, c});
    }
  }
}

// Tall matrices of every width, long enough for several panels and an incomplete one.
TEST_P(Variants, EveryNarrowWidth) {
  const bool updates = GetParam().short_k;
  for (Index width = 1; width <= 66; width += width < 18 ? 1 : 3) {
    const Index other = width % 4 == 0 ? width : 1 + width * 7 % 11;
    const Index rows = 5000 / width * 2 + 301 + width % 2;
    for (const Storage storage : {Storage::rows, Storage::columns}) {
      if (!updates) {
        expect_exact(width, other, rows, {storage, Storage::columns, Storage::rows});
      } else if (takes(other)) {
        expect_exact(rows, width, other, {storage, Storage::rows, storage});
      }
    }
    ++next_plan;
  }
}

TEST_P(Variants, ZeroBetaOverwritesNanInC) {
  for (const Index k : typical_depths()) {
    for (const Storage c : all_storages) {
      expect_exact(131, 137, k, {Storage::rows, Storage::rows, c}, -0.5F, 0);
    }
  }
}

// More than a band of tiles down, and more tiles than one team may take.
TEST_P(Variants, ManyTiles) {
  for (const Index typical : typical_depths()) {
    const Index k = typical > 96 ? 70 : typical;
    for (const std::size_t plan : {std::size_t{0}, plans({1700, 388, k, 1}).size() - 1}) {
      next_plan = plan;
      expect_exact(1700, 388, k, aligned);
      next_plan = plan;
      expect_exact(2201, 131, k, unaligned);
    }
  }
}

TEST_P(Variants, InputsWithAStrideOfZero) {
  const Index k = typical_depths().back();
  Matrix a = integers(70, k, Storage::rows, 1);
  Matrix b = integers(k, 72, Storage::rows, 2);
  const Matrix c(70, 72);
  a.row_stride = b.row_stride = 0;
  EXPECT_TRUE(is_plain(1, a, b, 0, c));
  a.row_stride = k;
  b.row_stride = 72;
  a.col_stride = b.col_stride = 0;
  EXPECT_TRUE(is_plain(1, a, b, 0, c));
}

TEST_P(Variants, EachMatrixOfABatch) {
  constexpr Index batch = 3;
  constexpr Index m = 133;
  constexpr Index n = 68;
  const Index k = typical_depths().back();
  for (const Storage storage : {Storage::aligned_rows, Storage::aligned_columns}) {
    const Matrix a = integers(batch * m, k, storage, 1);
    const Matrix b = integers(batch * k, n, storage, 2);
    const Matrix c = integers(batch * m, n, storage, 3);
    // The same as one product with A's matrices on a diagonal.
    const Matrix diagonal = Matrix(batch * m, batch * k).fill([&](Index i, Index j) {
      return i / m == j / k ? a(i, j % k) : 0.0;
    });
    EXPECT_TRUE(
        same(multiply(2, a, b, -3, c, batch), plain_product(2, diagonal, b, -3, c, scalar())));
  }
}

INSTANTIATE_TEST_SUITE_P(, Variants, testing::ValuesIn(all_routes()), route_name);

using WideReduction = Variants;

// From 2^18 elements on, a GPU's thread adds 16 bytes of each slice.
TEST_P(WideReduction, TakesAnyStorageOfC) {
  for (const Storage c : all_storages)
    expect_exact(515, 517, 40, {Storage::rows, Storage::rows, c});
  expect_exact(516, 520, 40, aligned, 1, 0);
}

INSTANTIATE_TEST_SUITE_P(, WideReduction, testing::ValuesIn(all_routes([](const Route& route) {
                           return !route.on_host && route.kernel == "fma/blocked" &&
                                  route.variant == detail::variants::large_k;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(WideReduction);

using RowClasses = Variants;

// Only a large C gets such plans, but they serve any. The infinity has its tile recomputed.
TEST_P(RowClasses, CoverEveryElementOnceAtAnyAlignment) {
  int tried = 0;
  for (const Index k : typical_depths()) {
    for (const detail::Plan& plan : plans({20000, 20000, k, 1})) {
      if (plan.block.row_classes == 1 || plan.tile.k >= k + 24) continue;
      ++tried;
      const Index beyond = Index{plan.block.m} * plan.block.row_classes + 21;
      for (const auto& [m, n] :
           {std::pair<Index, Index>(5, 1), {1100, plan.tile.n + 120}, {beyond, 7}}) {
        Matrix a = integers(m, k, Storage::rows, 1);
        const Matrix b = integers(k, n, Storage::rows, 2);
        const Matrix c =
            integers(m, n, next_plan++ % 4 == 3 ? Storage::scattered : Storage::offset_rows, 3);
        a(m - 2, 0) = INFINITY;
        EXPECT_TRUE(same(multiply_by(plan, 2, a, b, -3, c), plain_product(2, a, b, -3, c)))
            << m << " x " << n << " x " << k;
      }
    }
  }
  EXPECT_GT(tried, 0);
}

INSTANTIATE_TEST_SUITE_P(, RowClasses, testing::ValuesIn(all_routes([](const Route& route) {
                           return splits_into_bf16(route) && route.short_k &&
                                  route.scalar == ScalarKind::float32;
                         })),
                         route_name);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(RowClasses);

}  // namespace
}  // namespace oblong::test
