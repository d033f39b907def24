// oblong::gemm and oblong::explain as users call them.
#include <cmath>
#include <oblong/oblong.hpp>
#include <sstream>

#include "support/views.hpp"

namespace oblong::test {
namespace {

using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;

Matrix integers(Index rows, Index cols, unsigned seed) {
  return small_integers(rows, cols, Storage::rows, seed);
}

template <class Space>
void expect_right_on(const Space& space) {
  const Matrix a = integers(9, 3000, 1);
  const Matrix b = integers(3000, 5, 2);
  const auto A = to_view<LayoutLeft, Space>(a);
  const auto B = to_view<LayoutLeft, Space>(b);
  const auto C = to_view<LayoutLeft, Space>(filled(9, 5, NAN));
  Options options;
  options.tensor_cores = false;
  gemm(space, "N", "N", 1, A, B, 0, C);
  gemm(space, "N", "N", 1, A, B, 1, C, options);
  gemm("N", "N", 1, A, B, 1, C, options);
  EXPECT_TRUE(same(to_matrix(C), plain_product(3, a, b, 0, Matrix(9, 5)))) << Space::name();
}

TEST(Gemm, WithAndWithoutASpaceAndOptions) {
  expect_right_on(Kokkos::DefaultExecutionSpace());
  expect_right_on(Kokkos::DefaultHostExecutionSpace());
#ifdef KOKKOS_ENABLE_SERIAL
  expect_right_on(Kokkos::Serial());
#endif
}

TEST(Gemm, ConstUnmanagedAndFixedExtentViews) {
  const auto owner = to_view(filled(2, 3, 2));
  const Kokkos::View<const float**, LayoutRight, Kokkos::MemoryTraits<Kokkos::RandomAccess>> A =
      owner;
  const Kokkos::View<float[3][2], LayoutLeft, Kokkos::MemoryTraits<Kokkos::Unmanaged>> B(
      owner.data());
  const Kokkos::View<float* [2]> C("C", 2);
  gemm("N", "N", 1, A, B, 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(2, 2, 12)));
}

// The trailing update of an LU: three disjoint blocks whose addresses interleave.
TEST(Gemm, BlocksOfOneMatrix) {
  constexpr Index size = 150;
  constexpr Index panel = 21;
  const Matrix before = integers(size, size, 1);
  const auto whole = to_view<LayoutLeft>(before);
  const std::pair<Index, Index> head{0, panel};
  const std::pair<Index, Index> rest{panel, size};
  gemm("N", "N", -1, Kokkos::subview(whole, rest, head), Kokkos::subview(whole, head, rest), 1,
       Kokkos::subview(whole, rest, rest));
  const Matrix expected = Matrix(size, size).fill([&](Index i, Index j) {
    Value value = before(i, j);
    for (Index p = 0; p < panel && std::min(i, j) >= panel; ++p)
      value -= before(i, p) * before(p, j);
    return value;
  });
  EXPECT_TRUE(same(to_matrix(whole), expected));
}

// One column of a wider LayoutRight View is not contiguous, whatever its extent of 1 suggests.
TEST(Gemm, SingleColumnsOfWiderViews) {
  const Matrix a = integers(37, 90, 1);
  const Matrix wide_b = integers(90, 5, 2);
  const auto C = to_view(filled(37, 7, 9));
  gemm("N", "N", 1, to_view(a), Kokkos::subview(to_view(wide_b), Kokkos::ALL, std::pair(2, 3)), 0,
       Kokkos::subview(C, Kokkos::ALL, std::pair(4, 5)));
  const Matrix all = plain_product(1, a, wide_b, 0, Matrix(37, 5));
  EXPECT_TRUE(same(to_matrix(C),
                   Matrix(37, 7).fill([&](Index i, Index j) { return j == 4 ? all(i, 2) : 9.0; })));
}

// Calls `use` with the View of each layout, and the View that owns it.
template <class Use>
void in_each_layout(const Matrix& matrix, const Use& use) {
  const auto left = to_view<LayoutLeft>(matrix);
  use(left, left);
  const auto right = to_view<LayoutRight>(matrix);
  use(right, right);
  const auto owner = to_view<LayoutLeft>(matrix);
  use(Kokkos::View<float**, Kokkos::LayoutStride>(owner), owner);
}

TEST(Gemm, All27LayoutMixes) {
  for (const Index k : {19, 300, 5000}) {
    const Matrix a = integers(37, k, 1);
    const Matrix b = integers(k, 22, 2);
    const Matrix c = integers(37, 22, 3);
    const Matrix expected = plain_product(2, a, b, -1, c);
    in_each_layout(a, [&](const auto& A, const auto&) {
      in_each_layout(b, [&](const auto& B, const auto&) {
        in_each_layout(c, [&](const auto& C, const auto& owner) {
          gemm("N", "N", 2, A, B, -1, C);
          EXPECT_TRUE(same(to_matrix(owner), expected));
        });
      });
    });
  }
}

TEST(Gemm, PaddedAndAtomicViews) {
  const Kokkos::View<float**, LayoutLeft> padded(Kokkos::view_alloc("padded", Kokkos::AllowPadding),
                                                 301, 3);
  Kokkos::deep_copy(padded, 2);
  const auto C = to_view(Matrix(3, 3));
  const Kokkos::View<float**, LayoutRight, Kokkos::MemoryTraits<Kokkos::Atomic>> atomic = C;
  gemm("T", "N", 1, padded, padded, 0, atomic);
  EXPECT_TRUE(same(to_matrix(C), filled(3, 3, 1204)));
}

// All that Kokkos::complex asks for without Kokkos_ENABLE_COMPLEX_ALIGN.
TEST(Gemm, ComplexNumbersAlignedToTheirParts) {
  using Complex = Kokkos::complex<float>;
  if (alignof(Complex) == sizeof(Complex))
    GTEST_SKIP() << "this Kokkos aligns complex numbers whole";
  const auto reals = to_view(filled(1, 2 * 3 * 200 + 1, 1));
  const Kokkos::View<Complex**> A(reinterpret_cast<Complex*>(reals.data() + 1), 3, 200);
  const auto C = view_of<Complex>(Matrix(3, 3));
  gemm("N", "C", 1, A, A, 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(3, 3, 400)));
}

TEST(Gemm, ZeroAlphaReadsNoInput) {
  const auto C = to_view<LayoutLeft>(filled(5, 6, 3));
  const Kokkos::View<float**> no_data(static_cast<float*>(nullptr), 7, 6);
  gemm("N", "N", 0, to_view(filled(5, 7, NAN)), no_data, 2, C);
  EXPECT_TRUE(same(to_matrix(C), filled(5, 6, 6)));
}

TEST(Gemm, AnEmptyOutputIsNoWork) {
  const Kokkos::View<float**> A(static_cast<float*>(nullptr), 0, 7);
  const Kokkos::View<float**> C(static_cast<float*>(nullptr), 0, 5);
  EXPECT_NO_THROW(gemm("N", "N", 1, A, to_view(Matrix(7, 5)), 0, C));
}

// Two rows 2^31 elements apart. Only their pages are touched.
TEST(Gemm, OffsetsBeyond32Bits) {
  constexpr Index pitch = (Index{1} << 31) + 8;
  constexpr Index cols = 4000;
  Kokkos::View<float*> memory;
  try {
    memory = Kokkos::View<float*>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "memory"),
                                  pitch + cols);
  } catch (const std::exception&) {
    GTEST_SKIP() << "8.6 GB of address space could not be allocated";
  }
  const auto rows = [&](Index first, Index count) {
    return Kokkos::View<float**, Kokkos::LayoutStride>(memory.data() + first,
                                                       Kokkos::LayoutStride(2, pitch, count, 1));
  };
  const Kokkos::View<float**, LayoutRight> far_row(memory.data() + pitch, 1, 2);
  for (const Index k : {8, 100, 3000}) {
    // Fill the far operand through oblong too, as an outer product.
    gemm("N", "N", 1, to_view(Matrix(2, 1).fill([](Index i, Index) { return float(i + 1); })),
         to_view(filled(1, k, 1)), 0, rows(4, k));
    gemm("N", "T", 1, rows(4, k), rows(4, k), 0, rows(0, 2));
    EXPECT_EQ(to_matrix(far_row)(0, 0).real(), static_cast<double>(2 * k));
    EXPECT_EQ(to_matrix(far_row)(0, 1).real(), static_cast<double>(4 * k));
  }
}

TEST(Explain, NamesTheVariantAndWritesNothing) {
  const auto variant = [&](Index m, Index n, Index k) {
    const auto C = view_of<float, Host>(filled(m, n, 5));
    const Explanation plan = explain("N", "N", view_of<float, Host>(Matrix(m, k)),
                                     view_of<float, Host>(Matrix(k, n)), C);
    EXPECT_TRUE(same(to_matrix(C), filled(m, n, 5)));
    return plan.variant;
  };
  EXPECT_EQ(variant(64, 64, 0), "scale");
  EXPECT_EQ(variant(512, 512, 40), "small_k");
  EXPECT_EQ(variant(512, 512, 70), "blocked");
  EXPECT_EQ(variant(64, 64, 20000), "large_k");
  EXPECT_EQ(variant(8, 6, 50000), "inner_product");
  EXPECT_EQ(variant(50000, 3, 3), "update");
}

TEST(Explain, PrintsTheCallersShapeTheChoiceAndTheReason) {
  Options options;
  options.tensor_cores = false;
  const Explanation plan =
      explain(Kokkos::DefaultExecutionSpace(), "T", "N", to_view(Matrix(2000000, 4)),
              to_view(Matrix(2000000, 3)), to_view<LayoutLeft>(Matrix(4, 3)), options);
  // A T4 has scratch for one inner-product team at a time, so the planner takes tiles there.
  const bool in_tiles = plan.device.find("Tesla T4") != std::string::npos;
  EXPECT_EQ(plan.transposed ? plan.tile_n : plan.tile_m, in_tiles ? 16 : 4);
  EXPECT_FALSE(plan.tensor_cores);
  std::ostringstream text;
  text << plan;
  for (const char* part : {"4 x 3 x 2000000", in_tiles ? "large_k" : "inner_product", "k is split",
                           "multiply-adds", "slices"}) {
    EXPECT_NE(text.str().find(part), std::string::npos) << part << " in " << text.str();
  }
}

}  // namespace
}  // namespace oblong::test
