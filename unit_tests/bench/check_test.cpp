// The benchmark's check passes right results and catches wrong ones.
#include <gtest/gtest.h>

#include <cmath>
#include <oblong/gemm.hpp>

#include "measure.hpp"
#include "peers.hpp"

namespace oblong::bench {
namespace {

void multiply(const Operands& operands, float alpha = 1) {
  operands.reset_c();
  operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                       float beta, const auto& C) { gemm(mode_a, mode_b, alpha, A, B, beta, C); });
}

TEST(Check, PassesEveryContenderInEveryLayoutAndMode) {
  for (const char* layout : {"left", "right"}) {
    for (const char* op : {"NN", "NT", "TN", "CC"}) {
      const Shape shape{"", "", "float", layout, op, 37, 21, 2100, 1, -0.5};
      const Operands operands(shape);
      multiply(operands);
      EXPECT_LT(operands.errors_of_c().overall, 2.5e-7) << layout << ' ' << op;
      for (const Call& peer : {kokkos_kernels_gemm(operands), cublas_gemm(operands)}) {
        if (!peer) continue;
        operands.reset_c();
        peer();
        EXPECT_FALSE(breaks_usual_bound(shape, operands.errors_of_c())) << layout << ' ' << op;
      }
    }
  }
}

TEST(Check, CatchesOneWrongOrUnwrittenElement) {
  const Shape shape{"", "", "float", "right", "NN", 300, 200, 50};
  const Operands operands(shape);
  for (const float planted : {0.0F, NAN}) {
    for (const int element : {0, 31234, 59999}) {
      multiply(operands);
      ASSERT_FALSE(breaks_usual_bound(shape, operands.errors_of_c()));
      Kokkos::deep_copy(Kokkos::subview(operands.c.elements, element), planted);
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
  const auto a = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), operands.a.elements);
  EXPECT_EQ(std::count(a.data(), a.data() + a.size(), 1e-36F), 3 * 2);
}

}  // namespace
}  // namespace oblong::bench
