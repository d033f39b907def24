// The benchmark's check passes right results and catches wrong ones.
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <oblong/gemm.hpp>

#include "measure/measure.hpp"
#include "measure/our_call.hpp"
#include "peers/peers.hpp"

namespace oblong::bench {
namespace {

void multiply(const Operands& operands, double alpha = 1) {
  operands.reset_c();
  operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                       auto beta, const auto& C) {
    gemm(mode_a, mode_b, static_cast<decltype(beta)>(alpha), A, B, beta, C);
  });
}

constexpr std::array types{"float", "double", "cfloat", "cdouble"};

TEST(Check, PassesEveryContenderInEveryTypeLayoutAndMode) {
  for (const char* type : types) {
    for (const char* layout : {"left", "right"}) {
      for (const char* op : {"NN", "NC", "TN", "CT"}) {
        const Shape shape{"", "", type, layout, op, 37, 21, 2100, 1, -0.5};
        SCOPED_TRACE(problem_of(shape));
        const Operands operands(shape);
        multiply(operands);
        EXPECT_LT(operands.errors_of_c().overall, is_double(shape) ? 3e-15 : 2.5e-7);
        for (const Call& peer : {kokkos_kernels_gemm(operands), cublas_gemm(operands)}) {
          if (!peer) continue;
          operands.reset_c();
          peer();
          EXPECT_FALSE(breaks_usual_bound(shape, operands.errors_of_c()));
        }
      }
    }
  }
}

// A product in double could not tell: its own error is larger.
TEST(Check, SeesAFewRoundingsInDouble) {
  const Operands operands({"", "", "double", "left", "NN", 40, 40, 3});
  multiply(operands, 1 + 0x1p-48);
  EXPECT_NEAR(operands.errors_of_c().overall, 0x1p-48, 0x1p-54);
  EXPECT_TRUE(breaks_usual_bound(operands.shape, operands.errors_of_c()));
}

TEST(Check, CatchesADroppedConjugate) {
  for (const char* type : {"cfloat", "cdouble"}) {
    const Operands operands({"", "", type, "left", "CN", 9, 8, 3000});
    operands.pass_to([](const char*, const char*, const auto& A, const auto& B, auto beta,
                        const auto& C) { gemm("T", "N", 1, A, B, beta, C); });
    EXPECT_TRUE(breaks_usual_bound(operands.shape, operands.errors_of_c()));
  }
}

TEST(Check, CatchesOneWrongOrUnwrittenElement) {
  const Shape shape{"", "", "float", "right", "NN", 300, 200, 50};
  const Operands operands(shape);
  for (const float planted : {0.0F, NAN}) {
    for (const int element : {0, 31234, 59999}) {
      multiply(operands);
      ASSERT_FALSE(breaks_usual_bound(shape, operands.errors_of_c()));
      Kokkos::deep_copy(Kokkos::View<float>(operands.c.data<float>() + element), planted);
      EXPECT_TRUE(breaks_usual_bound(shape, operands.errors_of_c())) << planted << ' ' << element;
    }
  }
}

TEST(Check, HoldsOblongToItsOwnPromises) {
  Result result;
  result.shape = {"", "", "float", "right", "NN", 8, 8, 100000};
  const Operands operands(result.shape);
  multiply(operands, 1.0001F);
  EXPECT_FALSE(breaks_usual_bound(result.shape, operands.errors_of_c()));
  EXPECT_TRUE(breaks_promise(result, operands.errors_of_c()));

  result.tensor_cores = true;
  result.cublas = Figures{1, 5e-7, false};
  EXPECT_FALSE(breaks_promise(result, {4e-7, 1e-6}));
  EXPECT_TRUE(breaks_promise(result, {6e-7, 1e-6}));
}

TEST(Check, PlantsTheTinyValueInEveryBlock) {
  const Operands operands({"", "", "float", "left", "NN", 70, 33, 40, 1, 0, 1e-36});
  const auto a = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(),
                                                     operands.a.as<float, Kokkos::LayoutLeft>());
  EXPECT_EQ(std::count(a.data(), a.data() + a.size(), 1e-36F), 3 * 2);
}

constexpr std::array other_data{Data::signed_uniform, Data::normal, Data::lognormal, Data::wide};

Result row_of(const Shape& shape, Data data) {
  Result result;
  result.shape = shape;
  result.conditions.data = data;
  return result;
}

TEST(Check, PassesRightResultsOnEveryData) {
  for (const Data data : other_data) {
    for (const char* type : types) {
      for (const Shape& shape : {Shape{"", "", type, "left", "NC", 37, 21, 2},
                                 Shape{"", "", type, "right", "TN", 9, 14, 4200, 1, -0.5}}) {
        SCOPED_TRACE(problem_of(shape) + " " + name_of(data));
        const Operands operands(shape, data);
        multiply(operands);
        EXPECT_FALSE(breaks_promise(row_of(shape, data), operands.errors_of_c()));
      }
    }
  }
}

TEST(Check, SeesAFewRoundingsInDoubleOnEveryData) {
  for (const Data data : other_data) {
    const Operands operands({"", "", "double", "left", "NN", 40, 40, 3}, data);
    multiply(operands, 1 + 0x1p-48);
    EXPECT_NEAR(operands.errors_of_c().overall, 0x1p-48, 0x1p-52) << name_of(data);
    EXPECT_TRUE(breaks_usual_bound(operands.shape, operands.errors_of_c())) << name_of(data);
  }
}

TEST(Check, ScalesAnElementsErrorByMagnitudesAndTheNormByTheResult) {
  const Operands operands({"", "", "float", "left", "NN", 1, 1, 5000}, Data::signed_uniform);
  const auto on_host = [](const Stored& x) {
    return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(),
                                               x.as<float, Kokkos::LayoutLeft>());
  };
  const auto a = on_host(operands.a);
  const auto b = on_host(operands.b);
  double sum = 0;
  double magnitude = 0;
  for (int p = 0; p < 5000; ++p) {
    const double term = static_cast<double>(a(0, p)) * b(p, 0);
    sum += term;
    magnitude += std::abs(term);
  }
  multiply(operands, 0);
  EXPECT_NEAR(operands.errors_of_c().worst, std::abs(sum) / magnitude, 1e-12);
  EXPECT_NEAR(operands.errors_of_c().overall, 1, 1e-12);
}

TEST(Check, CatchesOneWrongElementOnSignedData) {
  const Shape shape{"", "", "float", "right", "NN", 300, 200, 50};
  const Operands operands(shape, Data::signed_uniform);
  for (const float planted : {0.0F, NAN}) {
    multiply(operands);
    ASSERT_FALSE(breaks_usual_bound(shape, operands.errors_of_c()));
    Kokkos::deep_copy(Kokkos::View<float>(operands.c.data<float>() + 31234), planted);
    EXPECT_TRUE(breaks_usual_bound(shape, operands.errors_of_c())) << planted;
  }
}

TEST(Check, CatchesAWrongLongSumOnSignedDataThatTheUsualBoundPasses) {
  const Result result =
      row_of({"", "", "float", "right", "NN", 4, 4, 500000}, Data::signed_uniform);
  const Operands operands(result.shape, Data::signed_uniform);
  multiply(operands);
  EXPECT_FALSE(breaks_promise(result, operands.errors_of_c()));
  multiply(operands, 1.01);
  EXPECT_FALSE(breaks_usual_bound(result.shape, operands.errors_of_c()));
  EXPECT_TRUE(breaks_promise(result, operands.errors_of_c()));
  // A tiny error in a sum that cancels almost wholly.
  EXPECT_FALSE(breaks_promise(result, {0.1, 1e-8}));
}

TEST(Check, PromisesLongSumsOnlyOfPositiveTerms) {
  Shape shape{"", "", "float", "right", "NN", 8, 8, 100000};
  const Errors errors{3e-5, 3e-5};
  for (const Data data : other_data)
    EXPECT_EQ(breaks_promise(row_of(shape, data), errors), data == Data::lognormal);
  shape.type = "cfloat";
  EXPECT_FALSE(breaks_promise(row_of(shape, Data::lognormal), errors));
}

TEST(Settings, ReachOblongsOptions) {
  Settings settings;
  EXPECT_TRUE(options_of(settings).tensor_cores && !options_of(settings).exact_inputs);
  settings.conditions.exact_inputs = true;
  settings.tensor_cores = false;
  EXPECT_TRUE(!options_of(settings).tensor_cores && options_of(settings).exact_inputs);
  settings.conditions.workspace_budget = 5000000000;
  EXPECT_EQ(options_of(settings).workspace_budget, 5000000000U);
}

}  // namespace
}  // namespace oblong::bench
