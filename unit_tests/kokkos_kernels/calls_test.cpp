// Calls of KokkosBlas::gemm and gemv in a file that links oblong::kokkos_kernels.
#include <KokkosBlas2_gemv.hpp>
#include <KokkosBlas3_gemm.hpp>
#include <cmath>
#include <cstring>
#include <typeinfo>

#include "support/views.hpp"

namespace oblong::test {

// A scalar with overloads of its own, declared as Stokhos declares them.
struct Ensemble {
  int calls = 0;
};

}  // namespace oblong::test

namespace KokkosBlas {

template <class AData, class... AProperties, class BData, class... BProperties, class CData,
          class... CProperties>
std::enable_if_t<std::is_same_v<CData, oblong::test::Ensemble**>> gemm(
    const char* /*mode_a*/, const char* /*mode_b*/,
    typename Kokkos::View<AData, AProperties...>::const_value_type& /*alpha*/,
    const Kokkos::View<AData, AProperties...>& /*A*/,
    const Kokkos::View<BData, BProperties...>& /*B*/,
    typename Kokkos::View<CData, CProperties...>::const_value_type& /*beta*/,
    const Kokkos::View<CData, CProperties...>& C) {
  ++C(0, 0).calls;
}

}  // namespace KokkosBlas

namespace oblong::test {
namespace {

using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;
using detail::ComplexDouble;

template <class Call>
bool is_answered(const Call& call) {
  namespace Tools = Kokkos::Tools::Experimental;
  static bool oblong_ran;
  oblong_ran = false;
  Tools::set_begin_parallel_for_callback([](const char* label, std::uint32_t, std::uint64_t*) {
    oblong_ran = oblong_ran || std::strncmp(label, "oblong::", 8) == 0;
  });
  call();
  Tools::set_begin_parallel_for_callback(nullptr);
  return oblong_ran;
}

template <class Scalar = double, class Layout = Left>
auto matrix(Index rows, Index cols, Value value) {
  return to_view<Layout, Device, Scalar>(filled(rows, cols, value));
}

TEST(KokkosBlas, GemmIsAnsweredHoweverItIsSpelled) {
  const auto A = matrix(4, 5, 2);
  const auto B = matrix(5, 3, 3);
  const auto C = matrix(4, 3, NAN);
  using View = std::decay_t<decltype(C)>;
  const char mode = 'n';
  EXPECT_TRUE(is_answered([&] { KokkosBlas::gemm(&mode, "No transpose", 1, A, B, 0, C); }));
  EXPECT_TRUE(is_answered([&] { KokkosBlas::gemm<View, View, View>("N", "N", 1, A, B, 1, C); }));
  EXPECT_TRUE(is_answered([&] {
    using namespace KokkosBlas;  // NOLINT(google-build-using-namespace)
    const Kokkos::View<const double**, Left, Device, Kokkos::MemoryTraits<Kokkos::Unmanaged>>
        constant = A;
    gemm("N", "N", 1, constant, B, 1, C);
  }));
  EXPECT_TRUE(same(to_matrix(C), filled(4, 3, 90)));
}

TEST(KokkosBlas, AnInstanceOrADeviceMayComeFirst) {
#if KOKKOS_VERSION >= 30600
  const auto A = matrix(4, 5, 2);
  const auto B = matrix(5, 1, 3);
  const auto C = matrix(4, 1, NAN);
  EXPECT_TRUE(is_answered([&] { KokkosBlas::gemm(Device(), "N", "N", 1, A, B, 0, C); }));
  EXPECT_TRUE(is_answered(
      [&] { KokkosBlas::gemv(Device(), "N", 1, A, first_column(B), 1, first_column(C)); }));
  const Kokkos::Device<Device, Device::memory_space> device;
  EXPECT_TRUE(is_answered([&] { KokkosBlas::gemm(device, "N", "N", 1, A, B, 1, C); }));
  EXPECT_TRUE(same(to_matrix(C), filled(4, 1, 90)));
#else
  GTEST_SKIP() << "this Kokkos Kernels takes no execution space";
#endif
}

TEST(KokkosBlas, AnEmptyInnerDimensionLeavesBetaC) {
  const auto C = matrix(20, 14, 2);
  KokkosBlas::gemm("N", "N", 1, matrix(20, 0, 0), matrix(0, 14, 0), 3, C);
  KokkosBlas::gemm("T", "N", 1, matrix(0, 20, 0), matrix(0, 14, 0), 5, C);
  EXPECT_TRUE(same(to_matrix(C), filled(20, 14, 30)));
}

TEST(KokkosBlas, GemvTakesHForC) {
  const auto y = matrix<ComplexDouble>(3, 1, NAN);
  const auto A = matrix<ComplexDouble, Right>(10, 3, {1, 2});
  const auto x = matrix<ComplexDouble>(10, 1, {3, 4});
  for (const char* mode : {"H", "h", "C"}) {
    EXPECT_TRUE(
        is_answered([&] { KokkosBlas::gemv(mode, 1, A, first_column(x), 0, first_column(y)); }));
    EXPECT_TRUE(same(to_matrix(y), filled(3, 1, {110, -20}))) << mode;
  }
}

TEST(KokkosBlas, MixedScalarsAreAnswered) {
  const auto y = matrix(3, 1, 1);
  EXPECT_TRUE(is_answered([&] {
    KokkosBlas::gemv("N", 2, matrix<int>(3, 4, 2), first_column(matrix<float>(4, 1, 0.25)), 0.5,
                     first_column(y));
  }));
  EXPECT_TRUE(same(to_matrix(y), filled(3, 1, 4.5)));
}

TEST(KokkosBlas, AnOutputThatIsAnInputIsPassedOn) {
  const auto C = matrix(4, 4, 3);
  EXPECT_FALSE(is_answered([&] { KokkosBlas::gemm("N", "N", 0, C, C, 1, C); }));
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 3)));
}

TEST(KokkosBlas, AnErrorIsKokkosKernelsOwn) {
  const auto A = matrix(4, 3, 1);
  const auto y = matrix(4, 1, 7);
  for (const char* mode : {"T", "X"}) {
    try {
      KokkosBlas::gemv(mode, 1, A, first_column(matrix(3, 1, 1)), 0, first_column(y));
      ADD_FAILURE() << "nothing was thrown for " << mode;
    } catch (const std::exception& error) {
      EXPECT_EQ(typeid(error), typeid(std::runtime_error)) << error.what();
    }
  }
  EXPECT_TRUE(same(to_matrix(y), filled(4, 1, 7)));
}

TEST(KokkosBlas, AnotherLibrarysOverloadsStillWin) {
  const Kokkos::View<Ensemble**, Host> C("C", 1, 1);
  KokkosBlas::gemm("N", "N", {}, C, C, {}, C);
  EXPECT_EQ(C(0, 0).calls, 1);
}

template <class A, class B = A, class C = A>
std::string obstacle() {
  const char* found =
      detail::obstacle_in_types<Device, 2, Kokkos::View<A>, Kokkos::View<B>, Kokkos::View<C>>();
  return found == nullptr ? "" : found;
}

TEST(KokkosBlas, TypesThatOblongDoesNotTakeHaveAReason) {
  EXPECT_EQ((obstacle<const float**, int* [3], ComplexDouble**>()), "");
  EXPECT_EQ(obstacle<Ensemble**>(), "a scalar is not one of the numbers of C++ or Kokkos");
  EXPECT_EQ((obstacle<double**, double*>()), "a View has another rank");
  EXPECT_EQ((obstacle<ComplexDouble**, double**, double**>()), "the output cannot hold the result");
}

#ifdef KOKKOS_ENABLE_CUDA
struct Wait {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {
#ifdef __CUDA_ARCH__
    for (const auto start = clock64(); clock64() - start < 40000000;) {
    }
#endif
  }
};

template <class Call>
bool waits_for_earlier_work(const Call& call) {
  // The first launch of a kernel may synchronise.
  call();
  const Device space;
  Kokkos::parallel_for(Kokkos::RangePolicy<Device>(space, 0, 1), Wait());
  call();
  const bool waited = cudaStreamQuery(space.cuda_stream()) == cudaSuccess;
  space.fence();
  return waited;
}

template <class Scalar, class Layout>
void expect_the_same_waits(int& waits) {
  const auto compare = [&](const auto& call) {
    const bool theirs = waits_for_earlier_work([&] {
      const detail::PassingOn passing_on;
      call();
    });
    waits += theirs ? 1 : 0;
    return !theirs || waits_for_earlier_work(call);
  };
  for (const char* mode : {"N", "C"}) {
    for (const Index k : {0, 20000}) {
      for (const double factor : {0, 1}) {
        const auto A =
            *mode == 'N' ? matrix<Scalar, Layout>(6, k, 1) : matrix<Scalar, Layout>(k, 6, 1);
        for (const Index n : {1, 5}) {
          const auto B = matrix<Scalar, Layout>(k, n, 1);
          const auto C = matrix<Scalar, Layout>(6, n, 1);
          using Vector = Kokkos::View<Scalar*, Layout>;
          SCOPED_TRACE(testing::Message()
                       << mode << ", k " << k << ", n " << n << ", alpha " << factor);
          EXPECT_TRUE(compare([&] { KokkosBlas::gemm(mode, "N", factor, A, B, 0, C); }));
          EXPECT_TRUE(compare([&] {
            KokkosBlas::gemv(mode, factor, A, Vector(B.data(), k), n - 1, Vector(C.data(), 6));
          }));
        }
      }
    }
  }
}
#endif

TEST(KokkosBlas, ACallWaitsWhereverKokkosKernelsDid) {
#ifdef KOKKOS_ENABLE_CUDA
  int waits = 0;
  expect_the_same_waits<double, Left>(waits);
  expect_the_same_waits<ComplexDouble, Right>(waits);
  EXPECT_GT(waits, 0) << "Kokkos Kernels' gemv fences to fill y with zeros";
  const auto A = matrix(6, 6, 1);
  const auto C = matrix(6, 6, 1);
  EXPECT_FALSE(waits_for_earlier_work([&] { KokkosBlas::gemm("N", "N", 1, A, A, 0, C); }));
#else
  GTEST_SKIP() << "only on CUDA can the test see whether a call waited";
#endif
}

}  // namespace
}  // namespace oblong::test
