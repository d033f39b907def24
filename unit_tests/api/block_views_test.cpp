// The Views, errors and workspace of update_and_project and orthonormalize.
#include "support/block_views.hpp"

#include <oblong/orthonormalize.hpp>
#include <oblong/update_and_project.hpp>

#include "support/throws.hpp"

namespace oblong::test {
namespace {

constexpr ScalarKind single = ScalarKind::float32;

template <class Layout>
void expect_columns_of_one_matrix() {
  const Matrix v = fourier_columns(single, 900, 0, 5);
  const Matrix w = conditioned_block(single, 900, 5, 3, 10);
  const auto all = to_view<Layout>(Matrix(900, 9).fill([&](Index i, Index k) {
    return k < 5 ? v(i, k) : k < 8 ? w(i, k - 5) : 7;
  }));
  const auto columns = [&](int first, int end) {
    return Kokkos::subview(all, Kokkos::ALL, std::pair(first, end));
  };
  const Kokkos::View<float[5][3], Layout> C("C");
  const Kokkos::View<float**, Layout> R("R", 3, 3);
  const Kokkos::View<int*> statuses("statuses", 2);
  const typename decltype(columns(0, 5))::const_type V = columns(0, 5);
  orthonormalize(Device(), V, columns(5, 8), C, R, Kokkos::subview(statuses, 1));
  int status = -1;
  Kokkos::deep_copy(status, Kokkos::subview(statuses, 1));
  const Matrix after = to_matrix(all);
  const Matrix new_w = Matrix(w).fill([&](Index i, Index k) { return after(i, 5 + k); });
  EXPECT_TRUE(is_orthonormalized(single, v, w, {new_w, to_matrix(C), to_matrix(R), status}));

  // The factors undo it.
  update_and_project(Device(), V, C, columns(5, 8), R, Kokkos::View<float**>());
  EXPECT_LT(relative_error(to_matrix(all), Matrix(900, 9).fill([&](Index i, Index k) {
              return k < 5 ? v(i, k) : k < 8 ? w(i, k - 5) : 7;
            })),
            1e-8);
}

TEST(BlockViews, VAndWMayBeColumnsOfOneMatrix) {
  expect_columns_of_one_matrix<Kokkos::LayoutLeft>();
  expect_columns_of_one_matrix<Kokkos::LayoutRight>();
}

TEST(BlockViews, MixedAndUntunedScalarsWork) {
  const BlockUpdateCase given = integer_update(single, 300, 4, 3, 0);
  const auto W = view_of<double>(given.w);
  const auto G = view_of<double>(Matrix(7, 3));
  update_and_project(view_of<float>(given.v), view_of<double>(given.c), W, view_of<double>(given.r),
                     G);
  const BlockUpdateCase expected = plainly_updated(single, given);
  EXPECT_TRUE(same(to_matrix(W), expected.w) && same(to_matrix(G), expected.g));

  using Standard = std::complex<double>;
  constexpr ScalarKind scalar = ScalarKind::complex64;
  const Matrix v = fourier_columns(scalar, 300, 0, 4);
  const Matrix w = conditioned_block(scalar, 300, 4, 19, 1e6);
  const auto call = [](const auto&... views) { orthonormalize(views...); };
  EXPECT_TRUE(is_orthonormalized(scalar, v, w, factor_views<Standard, Host>(v, w, call)));
}

class BlockErrors : public testing::Test {
 protected:
  using View = Kokkos::View<float**, Kokkos::LayoutRight>;

  testing::AssertionResult refused(const std::function<void()>& call,
                                   std::initializer_list<std::string> parts) const {
    auto result = throws<Error>(call, parts);
    for (const View& x : {W, C, R, G})
      EXPECT_TRUE(same(to_matrix(x), filled(x.extent(0), x.extent(1), 7)));
    int value = -1;
    Kokkos::deep_copy(value, status);
    EXPECT_EQ(value, 0);
    return result;
  }

  const View V = to_view(filled(50, 4, 7), "basis"), W = to_view(filled(50, 2, 7), "block");
  const View C = to_view(filled(4, 2, 7), "overlaps"), R = to_view(filled(2, 2, 7), "factor");
  const View G = to_view(filled(6, 2, 7), "sums");
  const Kokkos::View<int> status{"verdict"};
};

TEST_F(BlockErrors, ExtentsThatDisagreeAreNamed) {
  EXPECT_TRUE(refused([&] { update_and_project(View("short", 9, 4), C, W, R, G); },
                      {"oblong::update_and_project", "V has 9 rows but W has 50", "\"short\"",
                       "\"block\"", "\"overlaps\"", "\"factor\"", "\"sums\""}));
  EXPECT_TRUE(refused([&] { update_and_project(V, View("C", 3, 2), W, R, G); },
                      {"C is 3 x 2 but must be 4 x 2"}));
  EXPECT_TRUE(refused([&] { update_and_project(V, C, W, View("R", 2, 3), G); },
                      {"R is 2 x 3 but must be 2 x 2"}));
  EXPECT_TRUE(refused([&] { update_and_project(V, C, W, R, View("G", 4, 2)); },
                      {"G is 4 x 2 but must be 6 x 2"}));
  EXPECT_TRUE(refused([&] { orthonormalize(V, W, View(), R, status); },
                      {"oblong::orthonormalize", "C is 0 x 0 but must be 4 x 2", "\"verdict\""}));
  EXPECT_TRUE(refused([&] { orthonormalize(V, W, C, R, Kokkos::View<int>()); },
                      {"status has elements but no data"}));
}

TEST_F(BlockErrors, AnOutputSharesNoElement) {
  const auto top = Kokkos::subview(G, std::pair(0, 4), Kokkos::ALL);
  EXPECT_TRUE(refused([&] { update_and_project(V, top, W, R, G); }, {"G shares elements with C"}));
  EXPECT_TRUE(refused([&] { update_and_project(W, R, W, R, C); }, {"W shares elements with V"}));
  EXPECT_TRUE(refused(
      [&] { orthonormalize(V, W, top, Kokkos::subview(G, std::pair(3, 5), Kokkos::ALL), status); },
      {"C shares elements with R"}));
  EXPECT_TRUE(refused(
      [&] { orthonormalize(V, W, C, R, Kokkos::View<int>(reinterpret_cast<int*>(W.data()))); },
      {"W shares elements with status"}));
  const Kokkos::View<float**, Kokkos::LayoutStride> repeated(R.data(),
                                                             Kokkos::LayoutStride(2, 0, 2, 1));
  EXPECT_TRUE(refused([&] { orthonormalize(V, W, C, repeated, status); },
                      {"R shares elements with itself"}));
}

TEST_F(BlockErrors, ABadWorkspaceOrTooManyColumnsAreRefused) {
  const Kokkos::View<char*> memory("workspace", 64);
  Options options;
  options.workspace = memory.data();
  options.workspace_bytes = 16;
  EXPECT_TRUE(
      refused([&] { update_and_project(V, C, W, R, G, options); }, {"has 16 bytes but 48"}));
  EXPECT_TRUE(refused([&] { orthonormalize(V, W, C, R, status, options); }, {"has 16 bytes"}));
  options.workspace = G.data();
  options.workspace_bytes = 48;
  EXPECT_TRUE(
      refused([&] { update_and_project(V, C, W, R, G, options); }, {"shares memory with G"}));
  EXPECT_TRUE(refused(
      [&] {
        orthonormalize(View("V", 0, 600000), View("W", 0, 2), View("C", 600000, 2), R, status);
      },
      {"more than 524288 columns"}));
}

// Whatever its size, the call either is refused before it writes or stays inside it.
TEST(BlockWorkspace, ASmallOneIsRefusedOrEnough) {
  for (const auto& [j, s] : {std::pair(3, 5), std::pair(3, 70)}) {
    const Matrix v = fourier_columns(single, 3000, 0, j);
    const Matrix w = conditioned_block(single, 3000, j, s, 10);
    int successes = 0;
    for (std::size_t bytes = 256; bytes < 2000000; bytes *= 4) {
      const Kokkos::View<float**> memory("workspace", 1, bytes / 2);
      Options options;
      options.workspace = memory.data();
      options.workspace_bytes = bytes;
      bool threw = false;
      const Factorisation result = factor_views<float, Device>(v, w, [&](const auto&... views) {
        threw = throws<Error>([&] { orthonormalize(views..., options); }, {"workspace"});
      });
      EXPECT_TRUE(threw ? same(result.w, w) : is_orthonormalized(single, v, w, result)) << bytes;
      const Matrix after = to_matrix(memory);
      EXPECT_TRUE(same(after, Matrix(after).fill([&](Index, Index k) {
        return k < static_cast<Index>(bytes / 4) ? after(0, k) : 0;
      })));
      successes += threw ? 0 : 1;
    }
    EXPECT_GE(successes, 2);
  }
}

TEST(InsideAHostKernel, OrthonormalizeRunsOnTheCallingThread) {
  const Matrix v = fourier_columns(single, 5000, 0, 3);
  const Matrix w = conditioned_block(single, 5000, 3, 4, 10);
  const Factorisation outside = call_orthonormalize(single, true, v, w);
  const Factorisation inside = factor_views<float, Host>(v, w, [](const auto&... views) {
    const auto call = [&] { orthonormalize(views...); };
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, 1), [&](int) { call(); });
    Kokkos::fence();
  });
  EXPECT_TRUE(same(inside.w, outside.w) && same(inside.r, outside.r))
      << "the threads must not matter";
}

}  // namespace
}  // namespace oblong::test
