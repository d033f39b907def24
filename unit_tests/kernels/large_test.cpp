// Products too large to copy to the host for checking.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <oblong/oblong.hpp>

#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "support/launch_plan.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Range = Kokkos::RangePolicy<Kokkos::IndexType<Index>>;
template <class Layout = Kokkos::LayoutRight>
using Floats = Kokkos::View<float**, Layout>;

template <class Layout = Kokkos::LayoutRight>
Floats<Layout> unset(Index rows, Index cols) {
  return Floats<Layout>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "large"), rows, cols);
}

struct Number {
  float* data;
  Index period;
  float divisor;
  KOKKOS_FUNCTION void operator()(Index i) const {
    data[i] = static_cast<float>(i % period + 1) / divisor;
  }
};

template <class View>
View numbered(const View& view, Index period, float divisor = 1) {
  Kokkos::parallel_for(Range(0, view.size()), Number{view.data(), period, divisor});
  return view;
}

// Of one row of C. It spoils what it has seen, so that the next product must write it again.
struct CountWrong {
  Floats<> A, B, C;
  Index row;
  KOKKOS_FUNCTION void operator()(Index col, Index& wrong) const {
    float sum = 0;
    for (Index p = 0; p < static_cast<Index>(A.extent(1)); ++p) sum += A(row, p) * B(p, col);
    if (C(row, col) != sum) ++wrong;
    C(row, col) = -1;
  }
};

// Through the best plan of each engine and variant.
void expect_right_rows(Index m, Index n, Index k, std::initializer_list<Index> rows) {
  const auto A = numbered(unset(m, k), 997);
  const auto B = numbered(unset(k, n), 1009);
  const auto C = unset(m, n);
  const detail::Lowered product =
      detail::lower(detail::make_call<Device>("test", "N", "N", A, B, C), true).product;
  std::map<std::pair<std::string_view, std::string_view>, detail::Plan> best;
  for (const bool tensor_cores : {false, true}) {
    for (const detail::Plan& plan :
         detail::all_plans(detail::make_request(product, ScalarKind::float32, tensor_cores),
                           detail::device_of(Device()))) {
      // On a host, inner products of so short a k would take a minute.
      const bool slow = detail::is_host<Device> && plan.variant == detail::variants::inner_product;
      if (slow || plan.workspace_bytes > 0) continue;
      detail::Plan& kept = best.try_emplace({plan.kernel, plan.variant.name()}, plan).first->second;
      if (plan.nanoseconds < kept.nanoseconds) kept = plan;
    }
  }
  ASSERT_GE(best.size(), 2U);
  for (const auto& [route, plan] : best) {
    launch_plan(Device(), detail::make_problem(product, 1.0F, 0.0F), plan);
    for (const Index row : rows) {
      Index wrong = 0;
      Kokkos::parallel_reduce(Range(0, n), CountWrong{A, B, C, row}, wrong);
      EXPECT_EQ(wrong, 0) << "row " << row << ", kernel " << plan.kernel;
    }
  }
}

TEST(Large, MoreElementsThan32BitsCount) {
  constexpr Index side = 46341;
  constexpr double bytes = 4.0 * side * side;
  if (detail::is_host<Device> &&
      static_cast<double>(sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE)) < 1.2 * bytes) {
    GTEST_SKIP() << "8.6 GB of memory are not free";
  }
  try {
    unset(side, side);
  } catch (const std::exception&) {
    GTEST_SKIP() << "8.6 GB of memory could not be allocated";
  }
  expect_right_rows(side, side, 1, {0, side / 2, side - 1});
}

TEST(Large, MoreColumnsThanAGridHas) { expect_right_rows(2, (1 << 24) + 1, 2, {0, 1}); }

TEST(Large, TwentyRunsOfALongSumGiveIdenticalBits) {
  const auto A = numbered(unset<Kokkos::LayoutLeft>(1000003, 8), 997, 991);
  const auto B = numbered(unset<Kokkos::LayoutLeft>(1000003, 8), 1009, 983);
  const auto C = unset(8, 8);
  gemm("T", "N", 1, A, B, 0, C);
  const Matrix first = to_matrix(C);
  for (int run = 0; run < 20; ++run) {
    gemm("T", "N", 1, A, B, 0, C);
    EXPECT_TRUE(same(to_matrix(C), first));
  }
}

template <class LayoutB>
double seconds_at_width(Index width) {
  constexpr Index k = 2000000;
  const auto A = numbered(unset<Kokkos::LayoutLeft>(k, width), 997);
  const auto B = numbered(unset<LayoutB>(k, width), 1009);
  const auto C = unset(width, width);
  double best = INFINITY;
  for (int run = 0; run < 3; ++run) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    gemm("T", "N", 1, A, B, 0, C);
    Kokkos::fence();
    best = std::min(best, timer.seconds());
  }
  return best;
}

// The cliffs that this looks for are a hundredfold, so the bound leaves room for a busy machine.
TEST(Large, TimeHasNoCliffBetweenWidthsOrLayouts) {
  std::vector<double> seconds;
  for (const Index width : {39, 40, 41}) {
    seconds.push_back(seconds_at_width<Kokkos::LayoutLeft>(width));
    seconds.push_back(seconds_at_width<Kokkos::LayoutRight>(width));
  }
  const auto [least, most] = std::minmax_element(seconds.begin(), seconds.end());
  EXPECT_LT(*most, 4 * *least) << testing::PrintToString(seconds);
}

}  // namespace
}  // namespace oblong::test
