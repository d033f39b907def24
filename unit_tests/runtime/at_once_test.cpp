// The short way that a host takes for a small gemm.
#include <oblong/gemm.hpp>

#include "arch/processor.hpp"
#include "support/calls.hpp"
#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

int launches = 0;

// A tool makes the call take the long way.
TEST(AtOnce, GivesTheBitsOfThePlannedCallWhichAToolSees) {
  for (const ScalarKind scalar : all_scalars) {
    for (Index m = 2; m <= 66; m += 1 + m / 6) {
      const auto random = [&](Index rows, Index cols, Index turn) {
        return Matrix(rows, cols, all_storages.at(turn % 6))
            .fill(uniform(rows, cols, -1, turn, scalar));
      };
      const Matrix a = random(m, 2 + m * 7 % 50, m);
      const Matrix b = random(a.cols, 2 + m * 5 % 47, m / 2);
      const Matrix c = random(m, b.cols, m / 3);
      const auto multiply = [&] {
        return call_gemm(scalar, true, m % 2 == 0 ? "nC" : "TN", {0.3, m % 3 == 0 ? 0 : 1.0}, a, b,
                         0.7, c);
      };
      const Matrix unseen = multiply();
      launches = 0;
      Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
          [](const char* label, std::uint32_t, std::uint64_t*) {
            launches += std::string_view(label).substr(0, 8) == "oblong::" ? 1 : 0;
          });
      const Matrix seen = multiply();
      Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
      EXPECT_EQ(launches, 1);
      EXPECT_TRUE(same(unseen, seen)) << name_of(scalar) << ", " << m;
    }
  }
}

TEST(AtOnce, LeavesEveryMistakeToTheChecks) {
  using View = Kokkos::View<float**, Kokkos::LayoutStride, Host>;
  const auto memory = view_of<float, Host>(filled(12, 4, 1));
  const auto at = [&](int first, int rows, int row_stride = 4) {
    return View(memory.data() + first, Kokkos::LayoutStride(rows, row_stride, 4, 1));
  };
  const auto refused = [](const char* mode, const View& A, const View& B, const View& C,
                          const char* cause) {
    return throws<Error>([&] { gemm(mode, "N", 1, A, B, 0, C); }, {cause});
  };
  EXPECT_TRUE(refused("N", at(0, 4), at(16, 4), at(31, 4), "C shares elements with B"));
  EXPECT_TRUE(refused("N", at(15, 4), at(32, 4), at(0, 4), "C shares elements with A"));
  EXPECT_TRUE(refused("N", at(0, 4), at(16, 4), at(32, 4, 3), "C shares elements with itself"));
  EXPECT_TRUE(refused("N", at(0, 3), at(16, 4), at(32, 4), "op(A) has 3 rows"));
  EXPECT_TRUE(refused("N", at(0, 4), at(16, 3), at(32, 4), "op(B) has 3 rows"));
  EXPECT_TRUE(refused("X", at(0, 4), at(16, 4), at(32, 4), "the mode of A"));
  EXPECT_TRUE(refused(nullptr, at(0, 4), at(16, 4), at(32, 4), "null pointer"));
  EXPECT_TRUE(same(to_matrix(memory), filled(12, 4, 1)));
}

TEST(VectorsVariable, NamesTheWidestInAnyCase) {
  EXPECT_EQ(detail::parse_vectors_variable(nullptr), detail::Simd::avx512);
  EXPECT_EQ(detail::parse_vectors_variable("avx2"), detail::Simd::avx2);
  EXPECT_EQ(detail::parse_vectors_variable("128-bit"), detail::Simd::baseline);
  EXPECT_TRUE(throws<Error>([] { detail::parse_vectors_variable("SSE"); },
                            {"OBLONG_VECTORS", "SSE", "AVX2"}));
}

}  // namespace
}  // namespace oblong::test
