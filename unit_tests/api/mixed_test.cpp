// Mixed and foreign scalars that reach the tuned kernels.
#include <oblong/oblong.hpp>
#include <utility>

#include "problem/formats.hpp"
#include "runtime/device.hpp"
#include "support/block_views.hpp"
#include "support/mixes.hpp"

namespace oblong::test {
namespace {

using detail::ComplexDouble;
using detail::ComplexFloat;

struct Product {
  Index m, n, k;
  Storage storage = Storage::columns;
  const char* modes = "NN";
  Value alpha = 2, beta = -3;
  Options options = {};
};

/// Returns what explain says.
template <class A, class B, class C>
Explanation expect_exact(const Product& p) {
  using Sum = typename detail::Common<A, B, C>::Type;
  Matrix a = integers_of<A>(p.m, p.k, p.storage, 1);
  Matrix b = integers_of<B>(p.k, p.n, p.storage, 2);
  Matrix c = integers_of<C>(p.m, p.n, p.storage, 3);
  a.conjugate = p.modes[0] == 'C';
  b.conjugate = p.modes[1] == 'C';
  const Matrix expected = plain_product(p.alpha, a, b, p.beta, c, exact_kind<C>);
  const Copy<A, Device> in_a(a, Copy<A, Device>::input);
  const Copy<B, Device> in_b(b, Copy<B, Device>::input);
  Copy<C, Device> out(c, Copy<C, Device>::output);
  const auto op_a = in_a.stored(a, p.modes[0]);
  const auto op_b = in_b.stored(b, p.modes[1]);
  gemm(p.modes, p.modes + 1, from_value<Sum>(p.alpha), op_a, op_b, from_value<Sum>(p.beta),
       out.stored(c, 'N'), p.options);
  out.copy_back(c);
  EXPECT_TRUE(is_rounded<C>(c, expected)) << p.m << " x " << p.n << " x " << p.k << " " << p.modes;
  return explain(p.modes, p.modes + 1, op_a, op_b, out.stored(c, 'N'), p.options);
}

bool says(const Explanation& explanation, const char* words) {
  return explanation.reason.find(words) != std::string::npos;
}

TEST(Mixed, RealTimesComplexIsExactEitherWayRound) {
  for (const auto& [m, n, k] : {std::array<Index, 3>{1, 1, 1},
                                {301, 1, 17},
                                {1, 70, 9},
                                {3001, 7, 9},
                                {9, 5, 4001},
                                {130, 129, 520},
                                {100, 90, 70}}) {
    for (const Storage storage : {Storage::columns, Storage::offset_rows}) {
      for (const char* modes : {"NN", "CC"}) {
        const Product product{m,       n,     k,
                              storage, modes, k % 2 == 1 && *modes == 'C' ? Value(2, 1) : 2};
        expect_exact<float, ComplexFloat, ComplexFloat>(product);
        expect_exact<ComplexDouble, double, ComplexDouble>(product);
      }
    }
  }
}

TEST(Mixed, ComplexLinesThatAreContiguousInCMakeOneRealProduct) {
  if (!detail::is_compiled(ScalarKind::complex32))
    GTEST_SKIP() << "OBLONG_SCALARS leaves cfloat out";
  const Explanation plan =
      expect_exact<float, ComplexFloat, ComplexFloat>({40, 30, 20, Storage::rows});
  EXPECT_TRUE(says(plan, "one real product")) << plan;
  EXPECT_EQ(plan.n, 30);
}

TEST(Mixed, AFloatBasisIsExactAndTakesTunedKernels) {
  const detail::Device device = detail::device_of(Device());
  const bool is_tuned =
      detail::compiles_narrow && detail::is_compiled(ScalarKind::float64) &&
      (device.simd != detail::Simd::none || device.capabilities.has(detail::capability::fp64_mma));
  for (const auto& [m, n, k] :
       {std::array<Index, 3>{3001, 1, 30}, {3001, 4, 100}, {30, 1, 3001}, {30, 8, 3001}}) {
    for (const Storage storage : {Storage::columns, Storage::rows}) {
      const Explanation plan = expect_exact<float, double, double>({m, n, k, storage});
      EXPECT_TRUE(plan.variant != "generic" || !is_tuned) << plan;
    }
  }
}

// A workspace of 2 MiB makes many steps of a small product.
TEST(Mixed, OtherInputsAreWidenedInBlocksOrLeftToTheGenericKernels) {
  const Kokkos::View<char*, Device> memory("workspace", 2 << 20);
  for (const auto& [m, n, k] :
       {std::array<Index, 3>{90, 70, 33}, {190, 17, 4400}, {12000, 17, 50}}) {
    for (const std::size_t bytes : {memory.size(), std::size_t{0}}) {
      Product product{m, n, k, bytes == 0 ? Storage::rows : Storage::columns};
      product.options.workspace = memory.data();
      product.options.workspace_bytes = bytes;
      const Explanation plan = expect_exact<short, float, float>(product);
      EXPECT_TRUE(says(plan, "pass through workspace")) << plan;
      EXPECT_GE(plan.workspace_bytes, 4 * m * k);
    }
  }
  Product both{150, 140, 4400};
  both.options.workspace = memory.data();
  both.options.workspace_bytes = memory.size();
  expect_exact<short, short, float>(both);
}

TEST(Mixed, ABatchIsWidenedSomeMatricesAtATime) {
  constexpr Index count = 2500;
  const Kokkos::View<short***, Kokkos::LayoutLeft, Device> A("A", count, 12, 11);
  const Kokkos::View<float***, Kokkos::LayoutRight, Device> B("B", count, 11, 9);
  const Kokkos::View<float***, Kokkos::LayoutRight, Device> C("C", count, 12, 9);
  const Matrix a = small_integers(count * 12, 11, Storage::rows, 1);
  const Matrix b = small_integers(count * 11, 9, Storage::rows, 2);
  const auto on_host = Kokkos::create_mirror_view(A);
  for (Index i = 0; i < a.rows * 11; ++i)
    on_host(i / 11 / 12, i / 11 % 12, i % 11) = from_value<short>(a(i / 11, i % 11));
  Kokkos::deep_copy(A, on_host);
  using Rows = Kokkos::View<float**, Kokkos::LayoutRight, Device>;
  Kokkos::deep_copy(Rows(B.data(), b.rows, 9), to_view(b));
  const Kokkos::View<char*, Device> memory("workspace", 2 << 20);
  Options options;
  options.workspace = memory.data();
  options.workspace_bytes = memory.size();
  batched_gemm("N", "N", 1, A, B, 0, C, options);
  EXPECT_TRUE(same(to_matrix(Rows(C.data(), a.rows, 9)),
                   plain_batch(1, a, b, 0, Matrix(a.rows, 9), count, ScalarKind::float32)));
}

TEST(Mixed, HalvesAreExact) {
  for (const Storage storage : {Storage::aligned_columns, Storage::rows}) {
    expect_exact<Half, Half, Half>({136, 72, 200, storage});
    expect_exact<Bhalf, Bhalf, Bhalf>({200, 328, 40, storage, "NT", 2, 0});
    expect_exact<Half, Half, Half>({203, 136, 700, storage, "NN", 2, 0});
    expect_exact<Bhalf, Bhalf, float>({40, 24, 9000, storage, "TN"});
  }
}

TEST(Mixed, ComplexColumnsTurnInPlaceByARealMatrix) {
  for (const Storage storage : {Storage::columns, Storage::rows}) {
    for (const Index width : {9, 140}) {
      Matrix v = integers_of<ComplexDouble>(2001, width, storage, 1);
      const Matrix q = small_integers(width, width, Storage::rows, 2);
      const Matrix expected = plain_product(2, v, q, 0, v, ScalarKind::complex64);
      Copy<ComplexDouble, Device> cells(v, Copy<ComplexDouble, Device>::output);
      multiply_in_place("N", 2, cells.stored(v, 'N'), view_of<double>(q));
      cells.copy_back(v);
      EXPECT_TRUE(same(v, expected)) << width;
    }
  }
}

TEST(Mixed, TheBlockCallsTakeAFloatBasis) {
  using Doubles = Copy<double, Device>;
  unsigned seed = 0;
  for (const auto& [j, s] : {std::pair(1, 1),
                             {3, 2},
                             {17, 1},
                             {30, 4},
                             {45, 9},
                             {100, 16},
                             {9, 33},
                             {70, 2},
                             {256, 1},
                             {600, 2}}) {
    for (const Index m : {37, 2502, 2701}) {
      BlockUpdateCase given = integer_update(ScalarKind::float64, m, j, s, ++seed);
      const BlockUpdateCase expected = plainly_updated(ScalarKind::float64, given);
      const Copy<float, Device> v(given.v, Copy<float, Device>::input);
      const Doubles c(given.c, Doubles::input);
      const Doubles r(given.r, Doubles::input);
      Doubles w(given.w, Doubles::output);
      Doubles g(given.g, Doubles::output);
      update_and_project(v.stored(given.v, 'N'), c.stored(given.c, 'N'), w.stored(given.w, 'N'),
                         r.stored(given.r, 'N'), g.stored(given.g, 'N'));
      w.copy_back(given.w);
      g.copy_back(given.g);
      EXPECT_TRUE(same(given, expected)) << m << " x " << j << " and " << s;
    }
  }
  const Matrix v = fourier_columns(ScalarKind::float32, 3001, 0, 20);
  const Matrix w = conditioned_block(ScalarKind::float32, 3001, 20, 5, 10);
  const auto call = [&](const auto& /*doubles*/, const auto&... others) {
    orthonormalize(view_of<float, Device>(v), others...);
  };
  EXPECT_TRUE(
      is_orthonormalized(ScalarKind::float32, v, w, factor_views<double, Device>(v, w, call)));
}

// Kokkos::complex may be loaded by instructions that need 16 bytes of alignment.
TEST(Mixed, StandardComplexTakesTheSameKernelsAtEitherAlignment) {
  using Standard = std::complex<double>;
  using View = Kokkos::View<Standard**, Kokkos::LayoutLeft, Host>;
  for (const auto& [m, n, k] : {std::array<Index, 3>{9, 9, 5}, {70, 70, 90}, {3, 3, 40001}}) {
    const Matrix a = uniform(m, k, -1, 1, ScalarKind::complex64);
    const Matrix c = uniform(m, n, -1, 2, ScalarKind::complex64);
    const auto A = to_view<Kokkos::LayoutLeft, Host, ComplexDouble>(a);
    const auto B = to_view<Kokkos::LayoutLeft, Host, ComplexDouble>(a);
    const auto C = to_view<Kokkos::LayoutLeft, Host, ComplexDouble>(c);
    const auto G = to_view<Kokkos::LayoutLeft, Host, ComplexDouble>(c);
    gemm("N", "C", ComplexDouble(2, 1), A, B, 3, C);
    gram("N", 2, A, 3, G);
    for (const int late : {0, 1}) {
      const Kokkos::View<double*, Host> memory("memory", 4 * m * (k + n) + 1);
      auto* next = reinterpret_cast<Standard*>(memory.data() + late);
      const auto copy_of = [&](const Matrix& x) {
        View view(std::exchange(next, next + x.rows * x.cols), x.rows, x.cols);
        for (Index i = 0; i < x.rows * x.cols; ++i)
          view(i % x.rows, i / x.rows) = x(i % x.rows, i / x.rows);
        return view;
      };
      const auto values_of = [&](const View& view) {
        return Matrix(c.rows, c.cols).fill([&](Index i, Index j) { return view(i, j); });
      };
      const View views[] = {copy_of(a), copy_of(a), copy_of(c), copy_of(c)};
      gemm("N", "C", ComplexDouble(2, 1), views[0], views[1], 3, views[2]);
      gram("N", 2, views[0], 3, views[3]);
      EXPECT_TRUE(same(values_of(views[2]), to_matrix(C))) << m;
      EXPECT_TRUE(same(values_of(views[3]), to_matrix(G))) << m;
      EXPECT_EQ(explain("N", "C", views[0], views[1], views[2]).reason,
                explain("N", "C", A, B, C).reason);
    }
  }
}

}  // namespace
}  // namespace oblong::test
