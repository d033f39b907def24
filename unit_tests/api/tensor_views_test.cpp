// The tensor calls on the Views that applications hold.
#include <Kokkos_DynRankView.hpp>
#include <oblong/oblong.hpp>

#include "problem/lower.hpp"
#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Kokkos::ALL;
using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

// All of its memory, as one row.
template <class View>
Matrix memory_of(const View& view) {
  return to_matrix(Kokkos::View<float**, Right>(view.data(), 1, view.span()));
}

template <class View>
View all(float value, const View& view) {
  Kokkos::deep_copy(Kokkos::View<float*>(view.data(), view.span()), value);
  return view;
}

TEST(TensorViews, DynRankViewsServeAsEveryOperand) {
  using Dynamic = Kokkos::DynRankView<float>;
  const Dynamic X = all(2, Dynamic("X", 3, 4, 5, 6));
  const Dynamic U = all(3, Dynamic("U", 7, 5));
  const Dynamic Y("Y", 3, 4, 7, 6);
  mode_product(2, "N", 1, X, U, 0, Y);
  EXPECT_TRUE(same(memory_of(Y), filled(1, 504, 30)));
  const Dynamic G("G", 4, 4);
  mode_gram(Device(), 1, 1, X, 0, G);
  EXPECT_TRUE(same(memory_of(G), filled(1, 16, 360)));
  const Dynamic C("C", 9, 7, 2);
  batched_gemm("N", "N", 1, U, all(1, Dynamic("B", 9, 5, 2)), 0, C);
  EXPECT_TRUE(same(memory_of(C), filled(1, 126, 15)));
  const Dynamic vector("vector", 7);
  mode_product(0, "N", 1, all(1, Dynamic("x", 5)), U, 0, vector);
  EXPECT_TRUE(same(memory_of(vector), filled(1, 7, 15)));

  EXPECT_TRUE(throws<Error>([&] { mode_product(2, "N", 1, X, U, 0, C); }, {"Y has rank 3, not 4"}));
  EXPECT_TRUE(throws<Error>([&] { mode_product(2, "N", 1, X, C, 0, Y); }, {"U has rank 3, not 2"}));
  EXPECT_TRUE(throws<Error>([&] { mode_gram(4, 1, X, 0, G); }, {"mode is 4 but X has rank 4"}));
  EXPECT_TRUE(
      throws<Error>([&] { batched_gemm("N", "N", 1, X, U, 0, C); }, {"A has rank 4, not 2 or 3"}));
  EXPECT_TRUE(throws<Error>([&] { gemm("N", "N", 1, U, U, 0, C); }, {"C has rank 3, not 2"}));
}

TEST(TensorViews, SlicesOfOneTensorMayInterleaveButNotOverlap) {
  const auto whole = all(1, Kokkos::View<float****, Right>("whole", 4, 5, 6, 2));
  const auto X = Kokkos::subview(whole, ALL, ALL, ALL, 0);
  const auto U = to_view(filled(5, 5, 2));
  mode_product(1, "N", 1, X, U, 0, Kokkos::subview(whole, ALL, ALL, ALL, 1));
  const Matrix expected = Matrix(1, 240).fill([](Index, Index j) { return j % 2 == 0 ? 1 : 10; });
  EXPECT_TRUE(same(memory_of(whole), expected));
  EXPECT_TRUE(throws<Error>([&] { mode_product(1, "N", 1, X, U, 0, X); },
                            {"Y shares elements with X", "\"whole\""}));
  const auto last = Kokkos::subview(X, 3, ALL, std::pair(0, 5));
  EXPECT_TRUE(throws<Error>([&] { mode_gram(1, 1, X, 0, last); }, {"G shares elements with X"}));
  EXPECT_TRUE(throws<Error>(
      [&] { batched_gemm("N", "N", 1, last, Kokkos::View<float***>("B", 4, 5, 6), 0, X); },
      {"C shares elements with A"}));
  EXPECT_TRUE(same(memory_of(whole), expected));
}

// The product's m, n, k and batch, and the number of loops around it.
template <class A, class B, class C>
std::array<Index, 5> lowered(detail::Operation operation, int index, const A& a, const B& b,
                             const C& c) {
  detail::Call call = detail::make_tensor_call<Device>("test", "N", "N", a, b, c, {"A", "B", "C"});
  call.operation = operation;
  call.index = index;
  const detail::Nest nest = lower(call, true);
  const auto [m, n, k, batch] = nest.product.shape;
  return {m, n, k, batch, nest.loops.size()};
}

template <class Layout>
void expect_one_product_for_each_mode() {
  const Kokkos::View<float*****, Layout> X("X", 3, 3, 3, 3, 3);
  const Kokkos::View<float*****, Layout> Y("Y", 3, 3, 3, 3, 3);
  const Kokkos::View<float**> U("U", 3, 3);
  for (int mode = 0; mode < 5; ++mode) {
    const auto [m, n, k, batch, loops] = lowered(detail::Operation::mode_product, mode, X, U, Y);
    EXPECT_EQ(m * batch, 81);
    EXPECT_EQ(batch == 1, mode == 0 || mode == 4);
    EXPECT_EQ(loops, 0);
    EXPECT_EQ(lowered(detail::Operation::mode_gram, mode, X, X, U).back(), 0);
  }
}

TEST(TensorViews, EachModeOfADenseTensorIsOneProduct) {
  expect_one_product_for_each_mode<Left>();
  expect_one_product_for_each_mode<Right>();
}

template <class Layout>
std::array<Index, 5> with_shared_b() {
  using Batch = Kokkos::View<float***, Layout>;
  return lowered(detail::Operation::batched, 0, Batch("A", 16, 10, 20),
                 Kokkos::View<float**>("B", 20, 7), Batch("C", 16, 10, 7));
}

TEST(TensorViews, ASharedInputFoldsTheBatch) {
  EXPECT_EQ(with_shared_b<Right>(), (std::array<Index, 5>{160, 7, 20, 1, 0}));
  EXPECT_EQ(with_shared_b<Left>(), (std::array<Index, 5>{160, 7, 20, 1, 0}));
  using Batch = Kokkos::View<float***, Left>;
  EXPECT_EQ(lowered(detail::Operation::batched, 2, Kokkos::View<float**>("A", 10, 20),
                    Batch("B", 20, 7, 16), Batch("C", 10, 7, 16)),
            (std::array<Index, 5>{10, 112, 20, 1, 0}));
}

TEST(TensorViews, BatchesAround65536) {
  for (const int batch : {65535, 65536, 65537}) {
    const auto A = all(2, Kokkos::View<float***>("A", batch, 2, 2));
    const Kokkos::View<float* [2][2]> C("C", batch);
    batched_gemm(Device(), "N", "T", 1, A, Kokkos::View<const float***>(A), 0, C);
    EXPECT_TRUE(same(memory_of(C), filled(1, Index{4} * batch, 8)));
  }
}

}  // namespace
}  // namespace oblong::test
