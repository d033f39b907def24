// The GEMV kernel's plans depend on which way A lies, and on shapes far from the other tests'.
#include <cmath>

#include "support/route.hpp"

namespace oblong::test {
namespace {

class GemvKernel : public EachRoute {};

TEST_P(GemvKernel, EveryPlanForEitherWayThatALies) {
  const detail::Device device{"", detail::capability::gpu, 7};
  for (const auto& [m, n, k] : {std::array<Index, 3>{2500, 1, 1},
                                {2111, 1, 3},
                                {700, 1, 13},
                                {300, 2, 201},
                                {1, 1, 40001},
                                {3, 2, 9001},
                                {33, 1, 5003}}) {
    for (const bool along_k : {true, false}) {
      detail::Request request{{m, n, k, 1}, scalar()};
      request.a_along_k = along_k;
      Matrix a = Matrix(m, k, along_k ? Storage::offset_rows : Storage::columns)
                     .fill_with_integers(1, is_complex());
      const Matrix b = Matrix(k, n, Storage::scattered).fill_with_integers(2, is_complex());
      const Matrix c = Matrix(m, n, Storage::scattered).fill_with_integers(3, is_complex());
      a.conjugate = along_k;
      const Matrix expected = plain_product({2, 1}, a, b, {-3, 2}, c, scalar());
      const std::vector<detail::Plan> all = detail::all_plans(request, device, GetParam().kernel);
      ASSERT_FALSE(all.empty());
      for (const detail::Plan& plan : all) {
        EXPECT_TRUE(same(multiply_by(plan, {2, 1}, a, b, {-3, 2}, c), expected))
            << m << " x " << n << " x " << k << " in tiles of " << plan.tile.m << " x "
            << plan.tile.k << " and " << plan.slices << " slices";
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Each, GemvKernel, testing::ValuesIn(all_routes([](const Route& route) {
                           return route.kernel == detail::GemvSpec::name;
                         })),
                         route_name);
// Only a build for a GPU has this kernel.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GemvKernel);

}  // namespace
}  // namespace oblong::test
