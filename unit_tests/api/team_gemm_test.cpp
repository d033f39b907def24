#include <cmath>
#include <oblong/team_gemm.hpp>

#include "support/views.hpp"

namespace oblong::test {
namespace {

using Policy = Kokkos::TeamPolicy<Device>;

enum class Way { team, team_in_scratch, serial };

template <class In, class Out>
struct Kernel {
  template <class Scalar>
  using Global = Kokkos::View<Scalar**, Kokkos::LayoutStride, Device>;
  template <class Scalar>
  using Scratch = Kokkos::View<Scalar**, Kokkos::LayoutRight, Device::scratch_memory_space,
                               Kokkos::MemoryUnmanaged>;

  Way way;
  char mode_a, mode_b;
  Out alpha, beta;
  Global<const In> A, B;
  Global<Out> C;

  template <class To, class From>
  KOKKOS_FUNCTION static void copy(const Policy::member_type& team, const To& to,
                                   const From& from) {
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, to.extent(0)), [&](std::size_t i) {
      for (std::size_t j = 0; j < to.extent(1); ++j) to(i, j) = from(i, j);
    });
    team.team_barrier();
  }

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    if (way == Way::team) return team_gemm(team, &mode_a, &mode_b, alpha, A, B, beta, C);
    if (way == Way::serial) {
      return Kokkos::single(Kokkos::PerTeam(team),
                            [&] { serial_gemm(&mode_a, &mode_b, alpha, A, B, beta, C); });
    }
    const Scratch<Out> c(team.team_scratch(0), C.extent(0), C.extent(1));
    const Scratch<In> a(team.team_scratch(0), A.extent(0), A.extent(1));
    copy(team, a, A);
    copy(team, c, C);
    team_gemm(team, &mode_a, &mode_b, alpha, a, B, beta, c);
    team.team_barrier();
    copy(team, C, c);
  }
};

// A team size and a vector length, which shrink to what the back end has.
struct Team {
  int size = 64, vector = 1;
};

template <class In, class Out = In>
Matrix multiply(Way way, Team team, const std::string& modes, Value alpha, const Matrix& a,
                const Matrix& b, Value beta, Matrix c) {
  using Input = Copy<In, Device>;
  const Input A(a, Input::input);
  const Input B(b, Input::input);
  Copy<Out, Device> C(c, Copy<Out, Device>::output);
  const Kernel<In, Out> kernel{way,
                               modes[0],
                               modes[1],
                               from_value<Out>(alpha),
                               from_value<Out>(beta),
                               A.stored(a, modes[0]),
                               B.stored(b, modes[1]),
                               C.stored(c, 'N')};
  if (detail::is_host<Device>) team.vector = 1;
  team.size = std::min(team.size,
                       Policy(1, 1, team.vector).team_size_max(kernel, Kokkos::ParallelForTag()));
  Kokkos::parallel_for(
      Policy(1, team.size, team.vector).set_scratch_size(0, Kokkos::PerTeam(30000)), kernel);
  C.copy_back(c);
  return c;
}

template <class In, class Out = In>
void expect_exact() {
  constexpr bool complex = detail::is_complex<In>;
  int trial = 0;
  for (const Team team :
       {Team{1, 1}, {2, 1}, {7, 1}, {32, 1}, {45, 1}, {128, 1}, {3, 8}, {12, 8}, {2, 32}}) {
    for (const auto& [m, n, k] : {std::tuple(1, 1, 1),
                                  {16, 16, 16},
                                  {3, 21, 5},
                                  {33, 17, 37},
                                  {5, 4, 0},
                                  {0, 3, 2},
                                  {9, 2, 131}}) {
      for (const Way way : {Way::team, Way::team_in_scratch, Way::serial}) {
        ++trial;
        const std::string modes{"NTCnt"[trial % 5], "NtcCTnN"[trial / 2 % 7]};
        Matrix a = Matrix(m, k, all_storages.at(trial / 3 % 6)).fill_with_integers(1, complex);
        Matrix b = Matrix(k, n, all_storages.at(trial / 4 % 6)).fill_with_integers(2, complex);
        const Matrix c =
            Matrix(m, n, all_storages.at(trial / 5 % 6)).fill_with_integers(3, complex);
        a.conjugate = std::toupper(modes[0]) == 'C';
        b.conjugate = std::toupper(modes[1]) == 'C';
        EXPECT_TRUE(same(multiply<In, Out>(way, team, modes, {2, 1}, a, b, {-3, 2}, c),
                         plain_product({2, 1}, a, b, {-3, 2}, c, detail::kind_of<Out>)))
            << "trial " << trial;
      }
    }
  }
}

TEST(InKernel, FloatIsExactWithAnyTeam) { expect_exact<float>(); }
TEST(InKernel, DoubleIsExactWithAnyTeam) { expect_exact<double>(); }
TEST(InKernel, ComplexFloatIsExactWithAnyTeam) { expect_exact<detail::ComplexFloat>(); }
TEST(InKernel, ComplexDoubleIsExactWithAnyTeam) { expect_exact<detail::ComplexDouble>(); }
TEST(InKernel, MixedScalarsAreExactWithAnyTeam) { expect_exact<float, double>(); }

TEST(InKernel, KeepsTheBlasRules) {
  for (const Way way : {Way::team, Way::serial}) {
    const auto product = [way](Value alpha, const Matrix& a, Value beta, Value c) {
      return multiply<double>(way, {}, "NN", alpha, a, filled(a.cols, 3, 1), beta, filled(5, 3, c));
    };
    EXPECT_TRUE(same(product(1, filled(5, 9, 1), 0, NAN), filled(5, 3, 9)));
    EXPECT_TRUE(same(product(0, filled(5, 9, NAN), 2, 3), filled(5, 3, 6)));
    EXPECT_TRUE(same(product(NAN, Matrix(5, 0), 2, 3), filled(5, 3, 6)));
    Matrix a = filled(5, 9, 1);
    a(4, 8) = INFINITY;
    EXPECT_TRUE(same(product(1, a, 0, 0),
                     Matrix(5, 3).fill([](Index i, Index) { return i == 4 ? INFINITY : 9; })));
  }
}

TEST(InKernel, AMillionPositiveFloatTermsAreWithin2e5) {
  const Matrix a = filled(1, 1000000, static_cast<float>(0.1));
  const Matrix b = filled(1000000, 1, 1);
  EXPECT_TRUE(near(multiply<float>(Way::team, {}, "NN", 1, a, b, 0, Matrix(1, 1)),
                   filled(1, 1, 1e5), 2e-5));
}

TEST(InKernel, SerialGemmRunsOnTheHostOutsideAnyKernel) {
  const auto A = view_of<double, Host>(filled(2, 3, 2));
  const auto C = view_of<double, Host>(Matrix(3, 3));
  serial_gemm("T", "N", 1, A, A, 0, C);
  EXPECT_TRUE(same(to_matrix(C), filled(3, 3, 8)));
}

// y = A x, the row x' x, and the outer product y x'.
struct WithVectors {
  Kokkos::View<double**> A, outer;
  Kokkos::View<double*, Kokkos::LayoutStride> x;
  Kokkos::View<double*> y, alone, dot;

  KOKKOS_FUNCTION void operator()(const Policy::member_type& team) const {
    team_gemm(team, "N", "N", 1, A, x, 0, y);
    team_gemm(team, "T", "N", 1, x, x, 0, dot);
    team.team_barrier();
    team_gemm(team, "N", "T", 1, y, x, 0, outer);
    Kokkos::single(Kokkos::PerTeam(team), [&] { serial_gemm("N", "N", 1, A, x, 0, alone); });
  }
};

TEST(InKernel, AViewOfRank1IsAColumn) {
  using Vector = Kokkos::View<double*>;
  const auto column = [](const Vector& v) {
    return to_matrix(Kokkos::View<double**>(v.data(), v.size(), 1));
  };
  const auto pairs =
      view_of<double>(Matrix(3, 2).fill([](Index, Index j) { return j == 0 ? 3 : NAN; }));
  const WithVectors kernel{to_view<Device::array_layout, Device, double>(filled(5, 3, 2)),
                           Kokkos::View<double**>("outer", 5, 3),
                           Kokkos::subview(pairs, Kokkos::ALL, 0),
                           Vector("y", 5),
                           Vector("alone", 5),
                           Vector("dot", 1)};
  Kokkos::parallel_for(Policy(1, Kokkos::AUTO), kernel);
  EXPECT_TRUE(same(column(kernel.y), filled(5, 1, 18)));
  EXPECT_TRUE(same(column(kernel.alone), filled(5, 1, 18)));
  EXPECT_TRUE(same(column(kernel.dot), filled(1, 1, 27)));
  EXPECT_TRUE(same(to_matrix(kernel.outer), filled(5, 3, 54)));
}

TEST(InKernelDeathTest, ADebugBuildChecksModesExtentsAndFractions) {
#ifdef NDEBUG
  GTEST_SKIP() << "NDEBUG removes these checks";
#else
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto A = view_of<double, Host>(Matrix(2, 3));
  const auto C = view_of<double, Host>(Matrix(3, 3));
  EXPECT_DEATH(serial_gemm("N", "N", 1, A, A, 0, C), "extents do not match");
  EXPECT_DEATH(serial_gemm("X", "N", 1, A, A, 0, C), "not N, T or C");
  EXPECT_DEATH(serial_gemm("T", "N", 1, A, Kokkos::View<double*, Host>("x", 2), 0, C),
               "extents do not match");
  const auto whole = view_of<int, Host>(Matrix(2, 2));
  EXPECT_DEATH(serial_gemm("N", "N", 0.5, whole, whole, 0, view_of<int, Host>(Matrix(2, 2))),
               "cannot hold alpha");
#endif
}

}  // namespace
}  // namespace oblong::test
