// Every plan of the kernels that read a narrow or a 16-bit operand.
#include <set>

#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "support/launch_plan.hpp"
#include "support/mixes.hpp"

namespace oblong::test {
namespace {

using detail::ComplexDouble;
using detail::ComplexFloat;
using detail::Format;
using detail::Plan;

template <class Space, class A, class B, class C>
struct Stored {
  using Sum = typename detail::Common<A, B, C>::Type;

  template <class Element>
  static constexpr Format format_of() {
    if (sizeof(Element) == 2) return std::is_same_v<Element, Half> ? Format::fp16 : Format::bf16;
    return std::is_same_v<Element, Sum> ? Format::own : Format::narrow;
  }

  /// Calls `check(plan, result)` for each plan. A batch's matrices lie one below the other.
  template <class Check>
  static void multiply(const detail::Device& device, Value alpha, const Matrix& a, const Matrix& b,
                       Value beta, const Matrix& c, Index batch, const Check& check) {
    const Copy<A, Space> in_a(a, Copy<A, Space>::input);
    const Copy<B, Space> in_b(b, Copy<B, Space>::input);
    const auto stride = [batch](const Matrix& x) {
      return batch == 1 ? 0 : x.rows / batch * x.row_stride;
    };
    detail::Lowered product{{a.rows / batch, b.cols, a.cols, batch},
                            {in_a.data(), a.row_stride, a.col_stride, stride(a), a.conjugate},
                            {in_b.data(), b.col_stride, b.row_stride, stride(b), b.conjugate},
                            {nullptr, c.row_stride, c.col_stride, stride(c)}};
    const detail::Request request = make_request(product, detail::kind_of<Sum>, true,
                                                 {format_of<A>(), format_of<B>(), format_of<C>()});
    for (const Plan& plan : all_plans(request, device)) {
      if constexpr (detail::is_compiled(detail::kind_of<Sum>)) {
        Copy<C, Space> out(c, Copy<C, Space>::output);
        product.c.data = out.data();
        launch_plan(Space(),
                    detail::make_problem(product, from_value<Sum>(alpha), from_value<Sum>(beta)),
                    plan);
        Matrix result = c;
        out.copy_back(result);
        check(plan, result);
      }
    }
  }

  /// Returns the kernels that ran.
  static std::set<std::string_view> expect_exact(const detail::Device& device,
                                                 const std::vector<detail::Shape>& shapes) {
    std::set<std::string_view> kernels;
    unsigned turn = 0;
    for (const detail::Shape& shape : shapes) {
      for (const Storage storage : all_storages) {
        const auto [m, n, k, batch] = shape;
        Matrix a = integers_of<A>(batch * m, k, storage, 1);
        Matrix b = integers_of<B>(batch * k, n, all_storages.at(++turn % 5), 2);
        a.conjugate = turn % 3 == 0;
        b.conjugate = turn % 4 == 0;
        const Value beta = turn % 2 == 0 ? Value(-3, 2) : 0;
        Matrix c = integers_of<C>(batch * m, n, all_storages.at(turn % 7 % 6), 3);
        if (beta == 0.0) c.fill([](Index, Index) { return NAN; });
        const Matrix expected = plain_batch({2, 1}, a, b, beta, c, batch, exact_kind<C>);
        multiply(device, {2, 1}, a, b, beta, c, batch, [&](const Plan& plan, const Matrix& result) {
          kernels.insert(plan.kernel);
          EXPECT_TRUE(is_rounded<C>(result, expected))
              << plan.kernel << ", " << shape.m << " x " << shape.n << " x " << shape.k << ", turn "
              << turn;
        });
      }
    }
    return kernels;
  }
};

template <class Scalar>
class NarrowInput : public testing::Test {
 protected:
  using Narrow = std::conditional_t<detail::is_complex<Scalar>, detail::RealOf<Scalar>, float>;

  void SetUp() override {
    if (!detail::compiles_narrow || !detail::is_compiled(detail::kind_of<Scalar>))
      GTEST_SKIP() << "OBLONG_SCALARS leaves these kernels out";
  }
};
using WideScalars = testing::Types<double, ComplexFloat, ComplexDouble>;
TYPED_TEST_SUITE(NarrowInput, WideScalars);

TYPED_TEST(NarrowInput, EveryPlanOfACpuIsExact) {
  using Narrow = typename TestFixture::Narrow;
  detail::Device device = detail::device_of(Host());
  if (device.simd == detail::Simd::none) GTEST_SKIP() << "this build has no vector kernels";
  for (int simd = static_cast<int>(device.simd); simd > 0; --simd) {
    device.simd = static_cast<detail::Simd>(simd);
    EXPECT_EQ(
        (Stored<Host, Narrow, TypeParam, TypeParam>::expect_exact(
            device,
            {{1, 1, 1, 1}, {151, 3, 5, 1}, {5, 2, 1100, 1}, {51, 270, 19, 1}, {9, 7, 17, 3}})),
        std::set<std::string_view>{"simd"});
  }
  EXPECT_FALSE(
      (Stored<Host, Narrow, Narrow, TypeParam>::expect_exact(device, {{51, 27, 260, 1}}).empty()));
}

TYPED_TEST(NarrowInput, EveryPlanOfAGpuIsExact) {
  using Narrow = typename TestFixture::Narrow;
  const detail::Device device = detail::device_of(Device());
  if (!device.capabilities.has(detail::capability::fp64_mma))
    GTEST_SKIP() << "this device has no FP64 tensor cores";
  std::set<std::string_view> expected{"dmma/blocked", "dmma/inner_product", "dmma/update"};
  if (!detail::is_complex<TypeParam>) expected.insert("gemv");
  EXPECT_EQ(
      (Stored<Device, Narrow, TypeParam, TypeParam>::expect_exact(device, {{1, 1, 1, 1},
                                                                           {700, 3, 7, 1},
                                                                           {302, 18, 13, 1},
                                                                           {200, 1, 30, 1},
                                                                           {130, 9, 57, 1},
                                                                           {333, 7, 101, 1},
                                                                           {30, 2, 3000, 1},
                                                                           {3, 40, 700, 1},
                                                                           {66, 35, 141, 2}})),
      expected);
  EXPECT_EQ((Stored<Device, TypeParam, Narrow, TypeParam>::expect_exact(device, {{2, 301, 20, 1}})),
            expected);
}

template <class Element>
class HalfInputs : public testing::Test {
 protected:
  void SetUp() override {
    if (!detail::compiles_half || !device.capabilities.has(detail::capability::wgmma) ||
        device.limits.deep_scratch_bytes == 0)
      GTEST_SKIP() << "this device, or this build, has no 16-bit kernels";
  }

  /// Of 24 x 24 equal sums of so many terms, in each plan.
  template <class Check>
  void with_equal_sums(const Matrix& row, const Matrix& column, const Check& check) const {
    Matrix a = row;
    Matrix b = column;
    a.rows = b.cols = 24;
    a.row_stride = b.col_stride = 0;
    int plans = 0;
    Stored<Device, Element, Element, float>::multiply(device, 1, a, b, 0, Matrix(24, 24), 1,
                                                      [&](const Plan& plan, const Matrix& result) {
                                                        check(plan, result(23, 22).real());
                                                        ++plans;
                                                      });
    EXPECT_GT(plans, 2);
  }

  const detail::Device device = detail::device_of(Device());
};
using Halves = testing::Types<Half, Bhalf>;
TYPED_TEST_SUITE(HalfInputs, Halves);

TYPED_TEST(HalfInputs, EveryPlanIsExact) {
  const std::vector<detail::Shape> shapes{{1, 1, 1, 1},       {129, 261, 71, 1}, {256, 328, 200, 1},
                                          {24, 40, 8400, 1},  {200, 64, 32, 3},  {3, 520, 8, 1},
                                          {2200, 1056, 16, 1}};
  const std::set<std::string_view> expected{"half"};
  EXPECT_EQ((Stored<Device, TypeParam, TypeParam, TypeParam>::expect_exact(this->device, shapes)),
            expected);
  EXPECT_EQ((Stored<Device, TypeParam, TypeParam, float>::expect_exact(this->device, shapes)),
            expected);
}

TYPED_TEST(HalfInputs, AMillionPositiveTermsAreWithin2e5) {
  constexpr Index k = 1000003;
  const auto rounded = [](Matrix x) {
    return x.fill([&](Index i, Index j) { return to_value(from_value<TypeParam>(x(i, j))); });
  };
  for (const auto& [a, b] : {std::pair(uniform(1, k, 0, 1), uniform(k, 1, 0, 2)),
                             std::pair(filled(1, k, 0.1), filled(k, 1, 0.83)),
                             std::pair(filled(1, k, 0.99), filled(k, 1, 0.51))}) {
    const double exact =
        plain_product(1, rounded(a), rounded(b), 0, Matrix(1, 1), ScalarKind::float64)(0, 0).real();
    this->with_equal_sums(rounded(a), rounded(b), [&](const Plan& plan, double sum) {
      EXPECT_NEAR(sum / exact, 1, 2e-5) << plan.slices << " slices";
    });
  }
}

TYPED_TEST(HalfInputs, AnInfinityStaysOneThroughALongSum) {
  Matrix a = filled(1, 20000, 1);
  a(0, 5) = -HUGE_VAL;
  this->with_equal_sums(a, filled(20000, 1, 1),
                        [](const Plan& /*plan*/, double sum) { EXPECT_EQ(sum, -INFINITY); });
}

}  // namespace
}  // namespace oblong::test
