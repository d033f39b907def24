// The distributions of the benchmark's inputs.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "measure/operands.hpp"

namespace oblong::bench {
namespace {

using Values = std::vector<double>;

template <class Real>
Values values_of(const Stored& matrix) {
  const auto bytes = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), matrix.bytes);
  const auto* reals = reinterpret_cast<const Real*>(bytes.data());
  return Values(reals, reals + bytes.size() / sizeof(Real));
}

// 40,000 of them, so a share's standard deviation is at most 0.0025.
Values floats_of(Data data) {
  return values_of<float>(Operands({"", "", "float", "left", "NN", 200, 1, 200}, data).a);
}

double share_below(const Values& values, double bound) {
  const auto below =
      std::count_if(values.begin(), values.end(), [=](double x) { return x < bound; });
  return static_cast<double>(below) / static_cast<double>(values.size());
}

TEST(Data, UniformValuesAreThoseOfTheCommittedResults) {
  const Operands operands({"", "", "cfloat", "left", "NN", 1, 1, 2});
  EXPECT_EQ(values_of<float>(operands.a),
            (Values{0x1.c4414ep-1, 0x1.414de6p-2, 0x1.b39894p-4, 0x1.f587ecp-6}));
  EXPECT_EQ(values_of<float>(operands.b),
            (Values{0x1.b9e278p-2, 0x1.48d306p-3, 0x1.4f2e7ap-2, 0x1.e85eb8p-5}));
}

TEST(Data, SignedValuesFillMinusOneToOne) {
  const Values values = floats_of(Data::signed_uniform);
  EXPECT_EQ(share_below(values, -1), 0);
  EXPECT_EQ(share_below(values, 1), 1);
  for (const double x : {-0.9, -0.3, 0.0, 0.5})
    EXPECT_NEAR(share_below(values, x), (x + 1) / 2, 0.01);
}

TEST(Data, NormalValuesAndTheLogarithmsOfLognormalOnesAreStandard) {
  const Values normal = floats_of(Data::normal);
  const Values lognormal = floats_of(Data::lognormal);
  for (const double x : {-2.0, -1.0, 0.0, 0.5, 2.0}) {
    const double share = std::erfc(-x / std::sqrt(2.0)) / 2;
    EXPECT_NEAR(share_below(normal, x), share, 0.01);
    EXPECT_NEAR(share_below(lognormal, std::exp(x)), share, 0.01);
  }
}

TEST(Data, WideValuesHaveEvenlySpreadExponentsInBothSigns) {
  const Values values = floats_of(Data::wide);
  EXPECT_EQ(share_below(values, 0x1.1p30) - share_below(values, -0x1p30), 1);
  EXPECT_EQ(share_below(values, 0x1p-30), share_below(values, -0x1p-30));
  for (const int exponent : {-28, -10, 0, 15, 28}) {
    const double larger = (30 - exponent) / 120.0;
    EXPECT_NEAR(share_below(values, -std::exp2(exponent)), larger, 0.01);
    EXPECT_NEAR(share_below(values, std::exp2(exponent)), 1 - larger, 0.01);
  }
}

TEST(Data, ComplexPartsAndTheTwoInputsAreIndependent) {
  for (const Data data : {Data::signed_uniform, Data::normal, Data::lognormal, Data::wide}) {
    const Operands operands({"", "", "cdouble", "left", "NN", 1, 1, 40000}, data);
    const Values a = values_of<double>(operands.a);
    const Values b = values_of<double>(operands.b);
    // Each of the six orders of three independent draws is as likely as any other.
    double rising = 0;
    for (std::size_t i = 0; i < a.size(); i += 2)
      rising += a[i] < a[i + 1] && a[i + 1] < b[i] ? 1 : 0;
    EXPECT_NEAR(rising / 40000, 1.0 / 6, 0.01) << name_of(data);
  }
}

TEST(Data, OnlyOtherThanUniformNeedsMemoryForMagnitudes) {
  const Shape shape{"", "", "float", "left", "NN", 10, 20, 30, 2};
  const double uniform = 2 * (4 * (300 + 600 + 200) + 8 * 200);
  EXPECT_EQ(Operands::bytes_needed(shape, Data::uniform), uniform);
  EXPECT_EQ(Operands::bytes_needed(shape, Data::normal), uniform + 2 * 8 * 200);
}

}  // namespace
}  // namespace oblong::bench
