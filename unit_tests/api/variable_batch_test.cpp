#include <cmath>
#include <deque>
#include <oblong/variable_batch.hpp>
#include <random>

#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using Kokkos::ALL;

template <class Scalar>
using HostList = Kokkos::View<Operands<Scalar>*, Kokkos::HostSpace>;

template <class Scalar>
void expect_exact(const std::string& modes, const Options& options = {}) {
  using Cells = Copy<Scalar, Device>;
  constexpr bool complex = detail::is_complex<Scalar>;
  constexpr int count = 150;
  std::mt19937 random(1);
  const auto extent = [&] { return static_cast<Index>(random() % (2U << random() % 8)); };
  const auto integers = [&](Index rows, Index cols) {
    return Matrix(rows, cols, all_storages.at(random() % 6)).fill_with_integers(random(), complex);
  };
  const HostList<Scalar> list("list", count);
  std::deque<Cells> inputs;
  std::deque<Cells> outputs;
  std::vector<Matrix> expected;
  for (int i = 0; i < count; ++i) {
    const Index k = i == 7 ? 700 : extent();
    Matrix a = integers(extent(), k);
    Matrix b = integers(k, extent());
    const Matrix c = integers(a.rows, b.cols);
    a.conjugate = modes[0] == 'C';
    b.conjugate = modes[1] == 'C';
    list(i) = {inputs.emplace_back(a, Cells::input).stored(a, modes[0]),
               inputs.emplace_back(b, Cells::input).stored(b, modes[1]),
               outputs.emplace_back(c, Cells::output).stored(c, 'N')};
    expected.push_back(plain_product({2, 1}, a, b, {-3, 2}, c, detail::kind_of<Scalar>));
  }
  const VariableBatch<Scalar> batch(modes.data(), modes.data() + 1, list);
  batched_gemm(from_value<Scalar>({2, 1}), batch, from_value<Scalar>({-3, 2}), options);
  for (int i = 0; i < count; ++i) {
    Matrix actual = expected[i];
    outputs[i].copy_back(actual);
    EXPECT_TRUE(same(actual, expected[i])) << "product " << i;
  }
}

TEST(VariableBatches, FloatIsExact) { expect_exact<float>("NN"); }
TEST(VariableBatches, DoubleIsExact) { expect_exact<double>("TN"); }
TEST(VariableBatches, ComplexFloatIsExact) { expect_exact<detail::ComplexFloat>("NC"); }
TEST(VariableBatches, ComplexDoubleIsExact) { expect_exact<detail::ComplexDouble>("CT"); }

TEST(VariableBatches, WithoutTensorCoresTheyAreExactToo) {
  Options options;
  options.tensor_cores = false;
  expect_exact<double>("NT", options);
}

// The first is a strided batch. In the others, one product is out of step or of another size.
TEST(VariableBatches, EqualSizesAreExactHoweverTheyAreSpaced) {
  constexpr int count = 40;
  const Matrix a = small_integers(Index{count} * 9, 7, Storage::rows, 1);
  const Matrix b = small_integers(7, 5, Storage::rows, 2);
  const auto A = view_of<double>(a);
  const auto B = view_of<double>(b);
  for (const auto& [last_source, last_rows] : {std::pair(count - 1, 9), {0, 9}, {count - 1, 8}}) {
    const auto C = view_of<double>(filled(Index{count} * 9, 5, 1));
    const HostList<double> list("list", count);
    Matrix sources(Index{count} * 9, 7);
    for (int i = 0; i < count; ++i) {
      const int source = 9 * (i + 1 < count ? i : last_source);
      const int rows = i + 1 < count ? 9 : last_rows;
      list(i) = {Kokkos::subview(A, std::pair(source, source + rows), ALL), B,
                 Kokkos::subview(C, std::pair(9 * i, 9 * i + rows), ALL)};
      for (int cell = 0; cell < rows * 7; ++cell)
        sources(9 * i + cell / 7, cell % 7) = a(source + cell / 7, cell % 7);
    }
    batched_gemm(2, VariableBatch<double>("N", "N", list), 1);
    EXPECT_TRUE(
        same(to_matrix(C), plain_product(2, sources, b, 1, filled(Index{count} * 9, 5, 1))));
  }
}

// Product i takes the first 1 + i % 4 rows and columns of matrices that interleave.
class Interleaved : public testing::Test {
 public:
  static constexpr int count = 1000;
  using Batch = Kokkos::View<float***, Kokkos::LayoutLeft>;

  struct Describe {
    Batch A, C;
    Kokkos::View<Operands<float>*> list;

    KOKKOS_FUNCTION void operator()(int i) const { list(i) = of(i, A, i, i); }
    [[nodiscard]] KOKKOS_FUNCTION Operands<float> of(int i, const Batch& from, int input,
                                                     int output) const {
      const Kokkos::pair<int, int> some(0, 1 + i % 4);
      const auto a = Kokkos::subview(from, input, some, some);
      return {a, a, Kokkos::subview(C, output, some, some)};
    }
  };

  Interleaved() {
    Kokkos::deep_copy(describe.A, 2);
    Kokkos::deep_copy(describe.C, NAN);
    Kokkos::parallel_for(count, describe);
  }

  [[nodiscard]] Matrix corners() const {
    return to_matrix(Kokkos::View<float**, Kokkos::LayoutLeft>(describe.C.data(), count, 1));
  }

  const Describe describe{Batch("A", count, 4, 4), Batch("C", count, 4, 4),
                          Kokkos::View<Operands<float>*>("list", count)};
};

int launches = 0;

TEST_F(Interleaved, ProductsDescribedInAKernelRunInOneLaunch) {
  const VariableBatch<float> batch("N", "N", describe.list);
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char*, std::uint32_t, std::uint64_t*) { ++launches; });
  batched_gemm(Device(), 1, batch, 0);
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  EXPECT_EQ(launches, 1);
  const auto times = [](Index factor) {
    return Matrix(count, 1).fill(
        [=](Index i, Index) { return static_cast<double>(factor * (1 + i % 4)); });
  };
  EXPECT_TRUE(same(corners(), times(4)));
  Kokkos::deep_copy(describe.A, NAN);
  batched_gemm(0, batch, 2);
  EXPECT_TRUE(same(corners(), times(8))) << "with alpha 0, A is not read";
}

TEST_F(Interleaved, AClashIsFoundAmongFewProductsAndAmongMany) {
  for (const int used : {6, count}) {
    const auto refused = [&](const Operands<float>& fifth,
                             std::initializer_list<std::string> parts) {
      Kokkos::deep_copy(Kokkos::subview(describe.list, 5), fifth);
      return throws<Error>(
          [&] {
            VariableBatch<float>("N", "N", Kokkos::subview(describe.list, std::pair(0, used)));
          },
          parts);
    };
    EXPECT_TRUE(refused(describe.of(5, describe.A, 5, 2),
                        {"shares elements with C", "product 2", "product 5"}));
    EXPECT_TRUE(refused(describe.of(5, describe.C, 3, 5),
                        {"C of product 3 shares elements with", "of product 5"}));
    EXPECT_TRUE(refused(describe.of(5, describe.C, 5, 5), {"product 5: C shares elements with A"}));
    const auto wide = Kokkos::subview(describe.A, 5, ALL, ALL);
    EXPECT_TRUE(
        refused({wide, wide, Kokkos::subview(describe.C, 5, std::pair(0, 3), ALL)},
                {"oblong::VariableBatch, product 5: op(A) has 4 rows but C has 3", "C is 3 x 4"}));
  }
  EXPECT_TRUE(same(corners(), filled(count, 1, NAN)));
}

TEST(VariableBatches, MayBeEmptyButNeedKnownModes) {
  EXPECT_NO_THROW(batched_gemm(1, VariableBatch<float>(), 0));
  EXPECT_NO_THROW(
      batched_gemm(1, VariableBatch<float>("N", "N", HostList<float>("empty ones", 3)), 0));
  EXPECT_TRUE(throws<Error>([] { VariableBatch<float>("N", "X", HostList<float>("none", 0)); },
                            {"mode of B is 'X'"}));
}

}  // namespace
}  // namespace oblong::test
