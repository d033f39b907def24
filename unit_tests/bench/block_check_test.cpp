// The check of update_and_project and orthonormalize passes right results and catches wrong ones.
#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "measure/measure.hpp"
#include "measure/our_call.hpp"
#include "peers/composed.hpp"

namespace oblong::bench {
namespace {

constexpr std::array block_calls{"update_and_project", "update_only", "orthonormalize"};

Shape block_shape(const char* call, Index rows, Index j, Index s, const char* type = "double",
                  const char* layout = "left") {
  Shape shape{"", "", type, layout, "NN", rows, s, j};
  shape.call = call;
  return shape;
}

void run_oblong(const BlockOperands& operands) {
  operands.reset();
  our_call(operands, {}).checked();
}

bool is_wrong(const BlockOperands& operands) {
  Result result;
  result.shape = operands.shape;
  return breaks_promise(result, operands.errors());
}

// Replaces each element x of a matrix of doubles in LayoutLeft by change(x, row, col).
template <class Change>
void alter(const Stored& matrix, const Change& change) {
  const auto view = matrix.as<double, Kokkos::LayoutLeft>();
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  for (Index col = 0; col < matrix.cols; ++col) {
    for (Index row = 0; row < matrix.rows; ++row) host(row, col) = change(host(row, col), row, col);
  }
  Kokkos::deep_copy(view, host);
}

void expect_every_contender_to_pass(const Shape& shape) {
  SCOPED_TRACE(problem_of(shape));
  const BlockOperands operands(shape);
  run_oblong(operands);
  EXPECT_FALSE(is_wrong(operands)) << operands.errors().worst;
  for (const PeerCall& peer : {cublas_block_call(operands), openblas_block_call(operands)}) {
    if (!peer.checked) continue;
    operands.reset();
    peer.checked();
    EXPECT_FALSE(breaks_usual_bound(shape, operands.errors())) << operands.errors().worst;
  }
}

TEST(BlockCheck, PassesEveryContenderInEveryTypeAndLayout) {
  for (const char* call : block_calls) {
    for (const char* type : {"float", "double", "cfloat", "cdouble"}) {
      for (const char* layout : {"left", "right"}) {
        for (const auto& [rows, j, s] :
             {std::array{2501, 11, 5}, {300, 0, 3}, {20, 13, 7}, {1, 0, 1}})
          expect_every_contender_to_pass(block_shape(call, rows, j, s, type, layout));
      }
    }
  }
}

TEST(BlockCheck, PassesAnUpdateOfMoreColumnsThanRows) {
  expect_every_contender_to_pass(block_shape("update_and_project", 3, 9, 5));
}

TEST(BlockCheck, CatchesACallThatDidNothing) {
  for (const char* call : block_calls) {
    const BlockOperands operands(block_shape(call, 300, 6, 3));
    run_oblong(operands);
    operands.reset();
    EXPECT_TRUE(breaks_usual_bound(operands.shape, operands.errors())) << call;
  }
}

TEST(BlockCheck, CatchesOneWrongElementOfAnyOutput) {
  using Output = std::pair<const char*, Stored BlockOperands::*>;
  for (const auto& [call, output] :
       {Output{"update_only", &BlockOperands::w}, Output{"update_and_project", &BlockOperands::w},
        Output{"update_and_project", &BlockOperands::g},
        Output{"orthonormalize", &BlockOperands::w}, Output{"orthonormalize", &BlockOperands::c},
        Output{"orthonormalize", &BlockOperands::r}}) {
    const BlockOperands operands(block_shape(call, 2501, 6, 3));
    const Stored& matrix = operands.*output;
    for (const double off : {1e-12, std::nan("")}) {
      for (const Index element : {Index{0}, matrix.rows * matrix.cols - 1}) {
        run_oblong(operands);
        ASSERT_FALSE(is_wrong(operands)) << call;
        alter(matrix, [&](double x, Index row, Index col) {
          return row + col * matrix.rows == element ? x + off : x;
        });
        EXPECT_TRUE(is_wrong(operands)) << call << ' ' << off << ' ' << element;
      }
    }
  }
}

// W times a factor and R over it leave the residual alone.
void rescale(const BlockOperands& operands, double factor) {
  alter(operands.w, [&](double x, Index /*row*/, Index /*col*/) { return x * factor; });
  alter(operands.r, [&](double x, Index /*row*/, Index /*col*/) { return x / factor; });
}

TEST(BlockCheck, HoldsOblongToItsPromiseOfOrthogonality) {
  const BlockOperands operands(block_shape("orthonormalize", 10000, 6, 3));
  run_oblong(operands);
  rescale(operands, 1 + 0x1p-46);
  EXPECT_NEAR(operands.errors().worst, 0x1p-45, 0x1p-48);  // 256 u
  EXPECT_TRUE(is_wrong(operands));
  EXPECT_FALSE(breaks_usual_bound(operands.shape, operands.errors()));
}

TEST(BlockCheck, CatchesAStatusAndAnRThatIsNoCholeskyFactor) {
  const BlockOperands operands(block_shape("orthonormalize", 300, 6, 3));
  run_oblong(operands);
  Kokkos::deep_copy(operands.status, 2);
  EXPECT_TRUE(is_wrong(operands));

  run_oblong(operands);
  rescale(operands, -1);
  EXPECT_TRUE(is_wrong(operands));

  run_oblong(operands);
  alter(operands.r, [](double x, Index row, Index col) { return row > col ? 1e-30 : x; });
  EXPECT_TRUE(is_wrong(operands));
}

TEST(BlockOperands, KeepTheirSizeWhenACallRepeats) {
  for (const char* call : block_calls) {
    for (const Index j : {0, 6}) {
      const BlockOperands operands(block_shape(call, 100, j, 3));
      operands.reset();
      const Call timed = our_call(operands, {}).timed;
      for (int i = 0; i < 2000; ++i) timed();
      double squares = 0;
      alter(operands.w, [&](double x, Index /*row*/, Index /*col*/) {
        squares += x * x;
        return x;
      });
      // Each update adds V C, whose norm is below 1.
      EXPECT_GT(std::sqrt(squares), 1) << call << ' ' << j;
      EXPECT_LT(std::sqrt(squares), j == 0 ? 3 : 2000) << call << ' ' << j;
    }
  }
}

TEST(BlockPeer, WithoutALapackSaysSoAndStillUpdates) {
  const Routines only_blas{{}, {}, {}, "LAPACK"};
  const BlockOperands factorised(block_shape("orthonormalize", 30, 2, 3));
  const PeerCall refusal = composed(factorised, only_blas);
  EXPECT_FALSE(refusal.timed);
  EXPECT_EQ(refusal.excuse, "has no LAPACK in this build");
  const BlockOperands updated(block_shape("update_only", 30, 2, 3));
  EXPECT_TRUE(composed(updated, only_blas).timed);
}

}  // namespace
}  // namespace oblong::bench
