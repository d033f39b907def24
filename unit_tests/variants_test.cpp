// Each variant on small integers, whose products are exact: any wrong index shows.
#include <cmath>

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
  static void expect_exact(Index m, Index n, Index k, const Storages& storage, float alpha = 2,
                           float beta = -3) {
    const Matrix a = small_integers(m, k, storage.a, 1);
    const Matrix b = small_integers(k, n, storage.b, 2);
    const Matrix c = beta == 0 ? Matrix(m, n, storage.c, NAN) : small_integers(m, n, storage.c, 3);
    EXPECT_TRUE(same(multiply(alpha, a, b, beta, c), plain_product(alpha, a, b, beta, c)))
        << m << " x " << n << " x " << k << ", storages " << static_cast<int>(storage.a)
        << static_cast<int>(storage.b) << static_cast<int>(storage.c) << ", beta " << beta;
  }
};

TEST_P(Variants, RowsAndColumnsAroundTileEdges) {
  for (const Index edge :
       {1, 2, 3, 4, 5, 15, 16, 17, 63, 64, 65, 95, 96, 97, 124, 127, 128, 129, 132, 257}) {
    for (const Index k : typical_depths()) {
      for (const Storages& storage : {aligned, unaligned, crosswise}) {
        expect_exact(edge, 132, k, storage);
        expect_exact(67, edge, k, storage);
      }
    }
  }
}

TEST_P(Variants, DepthsAroundTileEdges) {
  for (const Index k : depths()) {
    for (const Storages& storage : {aligned, unaligned, crosswise}) {
      expect_exact(130, 136, k, storage);
      expect_exact(1, 1, k, storage);
    }
  }
}

TEST_P(Variants, EveryMixOfStorages) {
  for (const Storage a : all_storages) {
    for (const Storage b : all_storages) {
      for (const Storage c : all_storages)
        expect_exact(68, 132, typical_depths().back(), {a, b, c});
    }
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
  for (const Index k : typical_depths()) {
    expect_exact(1700, 388, k, aligned);
    expect_exact(2201, 131, k, unaligned);
  }
}

TEST_P(Variants, InputsWithAStrideOfZero) {
  const Index k = typical_depths().back();
  Matrix a = small_integers(70, k, Storage::rows, 1);
  Matrix b = small_integers(k, 72, Storage::rows, 2);
  const Matrix c(70, 72);
  a.row_stride = b.row_stride = 0;
  EXPECT_TRUE(same(multiply(a, b), plain_product(1, a, b, 0, c)));
  a.row_stride = k;
  b.row_stride = 72;
  a.col_stride = b.col_stride = 0;
  EXPECT_TRUE(same(multiply(a, b), plain_product(1, a, b, 0, c)));
}

TEST_P(Variants, EachMatrixOfABatch) {
  constexpr Index batch = 3;
  constexpr Index m = 133;
  constexpr Index n = 68;
  const Index k = typical_depths().back();
  for (const Storage storage : {Storage::aligned_rows, Storage::aligned_columns}) {
    const Matrix a = small_integers(batch * m, k, storage, 1);
    const Matrix b = small_integers(batch * k, n, storage, 2);
    const Matrix c = small_integers(batch * m, n, storage, 3);
    // The same as one product with A's matrices on a diagonal.
    const Matrix diagonal = Matrix(batch * m, batch * k).fill([&](Index i, Index j) {
      return i / m == j / k ? a(i, j % k) : 0;
    });
    EXPECT_TRUE(same(multiply(2, a, b, -3, c, batch), plain_product(2, diagonal, b, -3, c)));
  }
}

INSTANTIATE_TEST_SUITE_P(, Variants, testing::ValuesIn(all_routes()), route_name);

}  // namespace
}  // namespace oblong::test
