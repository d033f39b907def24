// The MPI calls, on however many ranks this program is started.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <oblong/mpi.hpp>

#include "mpi/gpu_aware.hpp"
#include "mpi/ranks.hpp"
#include "support/folder.hpp"
#include "support/throws.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using detail::ComplexDouble;
using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;

// The View that gives `x` under that mode.
template <class Scalar>
auto stored(const Matrix& x, char mode) {
  return to_view<Left, Device, Scalar>(mode == 'N' ? x : adjoint(x, mode == 'C'));
}

// Each takes the whole operands, and returns this rank's C. Odd ranks store it another way.
template <class Scalar, class Call>
Matrix result_of(const Matrix& c, const Call& call) {
  const auto storage = own_rank() % 2 == 0 ? Storage::offset_rows : Storage::aligned_columns;
  const Matrix old = on_first_rank(c);
  Matrix own = Matrix(c.rows, c.cols, storage).fill([&](Index i, Index j) { return old(i, j); });
  Copy<Scalar, Device> copy(own, Copy<Scalar, Device>::output);
  call(copy.stored(own, 'N'));
  const Matrix guarded = own;
  copy.copy_back(own);
  const auto element = [&](Index i, Index j) { return own(i, j); };
  EXPECT_TRUE(same(own, Matrix(guarded).fill(element))) << "a guard was written";
  return Matrix(c.rows, c.cols).fill(element);
}

template <class Scalar>
Matrix gemm_of(const char* modes, Value alpha, const Matrix& a, const Matrix& b, Value beta,
               const Matrix& c) {
  const auto A = stored<Scalar>(own_columns(a), modes[0]);
  const auto B = stored<Scalar>(adjoint(own_columns(adjoint(b, false)), false), modes[1]);
  return result_of<Scalar>(c, [&](const auto& C) {
    mpi::gemm(MPI_COMM_WORLD, modes, modes + 1, from_value<Scalar>(alpha), A, B,
              from_value<Scalar>(beta), C);
  });
}

template <class Scalar>
Matrix gram_of(char mode, Value alpha, const Matrix& a, Value beta, const Matrix& c) {
  const auto A = stored<Scalar>(own_columns(a), mode);
  return result_of<Scalar>(c, [&](const auto& C) {
    mpi::gram(MPI_COMM_WORLD, Device(), &mode, from_value<Scalar>(alpha), A,
              from_value<Scalar>(beta), C);
  });
}

Matrix integers(Index rows, Index cols, unsigned seed) {
  return Matrix(rows, cols).fill_with_integers(seed, true);
}

TEST(MpiGemm, IsExactInEveryModeWithUnequalAndEmptySlices) {
  const Matrix a = integers(7, 1003, 1);
  const Matrix b = integers(1003, 5, 2);
  const Matrix c = integers(7, 5, 3);
  for (const char* modes : {"NN", "NT", "NC", "TN", "TT", "TC", "CN", "CT", "CC"}) {
    for (const Value beta : {Value(0), Value(3, -1)}) {
      const Value alpha(2, 1);
      EXPECT_TRUE(same(gemm_of<float>(modes, alpha, a, b, beta, c),
                       plain_product(alpha, a, b, beta, c, ScalarKind::float32)))
          << modes;
      EXPECT_TRUE(same(gemm_of<ComplexDouble>(modes, alpha, a, b, beta, c),
                       plain_product(alpha, a, b, beta, c, ScalarKind::complex64)))
          << modes;
    }
  }
}

TEST(MpiGemv, IsExactInEveryModeInOneCollective) {
  const Matrix a = integers(7, 1003, 1);
  const Matrix x = integers(1003, 1, 2);
  const Matrix y = integers(7, 1, 3);
  const auto X = stored<ComplexDouble>(adjoint(own_columns(adjoint(x, false)), false), 'N');
  for (const char mode : {'N', 'T', 'C'}) {
    // A rank without elements of x may pass Views that it never allocated.
    const auto A =
        X.size() > 0 || mode == 'T' ? stored<ComplexDouble>(own_columns(a), mode) : decltype(X)();
    const int before = traffic.collectives;
    const Matrix result = result_of<ComplexDouble>(y, [&](const auto& Y) {
      mpi::gemv(MPI_COMM_WORLD, &mode, {2, 1}, A, first_column(X), {3, -1}, first_column(Y));
    });
    EXPECT_EQ(traffic.collectives, before + 1);
    EXPECT_TRUE(same(result, plain_product({2, 1}, a, x, {3, -1}, y, ScalarKind::complex64)))
        << mode;
  }
}

TEST(MpiGemv, AYBeyondOneMessageIsAddedInBlocks) {
  const Index rows = 3000001;
  const Kokkos::View<double**, Left> A("A", rows, 1);
  const Kokkos::View<double**, Left> y("y", rows, 1);
  Kokkos::deep_copy(A, 2);
  Kokkos::deep_copy(y, 1);
  const int before = traffic.collectives;
  mpi::gemv(MPI_COMM_WORLD, Device(), "N", 1, A, first_column(view_of<double>(filled(1, 1, 3))), 1,
            first_column(y));
  EXPECT_GT(traffic.collectives, before + 1);
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), y);
  EXPECT_EQ(std::count(host.data(), host.data() + rows, 6.0 * rank_count() + 1), rows);
}

TEST(MpiGemv, AWrongXOnOneRankIsThrownOnAll) {
  const auto y = view_of<float>(filled(3, 1, 7));
  const auto x = view_of<float>(filled(own_rank() == last_rank() ? 5 : 4, 1, 1));
  EXPECT_TRUE(throws<Error>(
      [&] {
        mpi::gemv(MPI_COMM_WORLD, "N", 1, view_of<float>(filled(3, 4, 1)), first_column(x), 0,
                  first_column(y));
      },
      {"oblong::mpi::gemv", "x has 5 elements"}));
  EXPECT_TRUE(same(to_matrix(y), filled(3, 1, 7)));
}

TEST(MpiGram, WritesEachTriangleFromItsOwnOldValue) {
  const Matrix a = integers(9, 1003, 1);
  const Matrix c = integers(9, 9, 2);
  for (const char mode : {'N', 'C', 'T'}) {
    const Matrix b = adjoint(a, mode != 'T');
    EXPECT_TRUE(same(gram_of<ComplexDouble>(mode, {2, 1}, a, {3, -1}, c),
                     plain_product({2, 1}, a, b, {3, -1}, c, ScalarKind::complex64)))
        << mode;
    EXPECT_TRUE(same(gram_of<float>(mode, 2, a, 0, c), plain_product(2, a, b, 0, c))) << mode;
  }
}

// MPI libraries add long messages in rings, where each element has its own order.
TEST(MpiGram, MirrorsBitForBitOnEveryRankWithASymmetricC) {
  for (const Index side : {5, 200}) {
    const Matrix a = uniform(side, 301, -1, 1, ScalarKind::complex64);
    const Matrix once = gram_of<ComplexDouble>('C', 0.3, a, 0, filled(side, side, NAN));
    const Matrix twice = gram_of<ComplexDouble>('C', 0.3, a, 0.7, once);
    for (const Matrix& c : {once, twice}) {
      EXPECT_TRUE(same(c, adjoint(c, true)));
      EXPECT_TRUE(has_same_bits_on_all_ranks(c));
    }
    EXPECT_LT(relative_error(
                  twice, plain_product(0.3, a, adjoint(a, true), 0.7, once, ScalarKind::complex64)),
              1e-14);
  }
}

TEST(MpiGemm, GivesTheSameBitsOnEveryRankAndRun) {
  for (const Index side : {3, 150}) {
    Matrix a = uniform(side, 500, -1, 1);
    // NaNs of both signs on different ranks, of which a sum keeps either.
    a(0, 0) = NAN;
    a(0, 499) = a(2, 499) = -NAN;
    const Matrix b = uniform(500, side, -1, 2);
    const Matrix c = uniform(side, side, -1, 3);
    const Matrix first = gemm_of<float>("TN", 0.3, a, b, 0.7, c);
    EXPECT_TRUE(std::isnan(first(0, 1).real()) && std::isfinite(first(1, 0).real()));
    EXPECT_FALSE(std::signbit(first(2, 0).real())) << "every NaN must be the same one";
    EXPECT_TRUE(has_same_bits_on_all_ranks(first));
    EXPECT_TRUE(same(gemm_of<float>("TN", 0.3, a, b, 0.7, c), first));
  }
}

TEST(MpiGemm, KeepsTheRulesOfBlas) {
  const Matrix nans = filled(4, 30, NAN);
  const Matrix ones = filled(30, 3, 1);
  EXPECT_TRUE(same(gemm_of<float>("TN", 0, nans, ones, 2, filled(4, 3, 3)), filled(4, 3, 6)));
  EXPECT_TRUE(same(gemm_of<float>("TN", 1, filled(4, 30, 1), ones, 0, filled(4, 3, NAN)),
                   filled(4, 3, 30)));
  const Matrix a(4, 0);
  const Matrix b(0, 3);
  EXPECT_TRUE(same(gemm_of<float>("TN", 1, a, b, 0, filled(4, 3, NAN)), filled(4, 3, 0)));
  EXPECT_TRUE(same(gemm_of<float>("TN", NAN, a, b, 3, filled(4, 3, 2)), filled(4, 3, 6)));
  EXPECT_EQ(gemm_of<float>("TN", 1, Matrix(0, 30), ones, 1, Matrix(0, 3)).rows, 0);
}

TEST(MpiGemm, TakesMixedScalarsAndADefaultViewForNoSlice) {
  Kokkos::View<float**, Right> A;
  Kokkos::View<int**, Right> B;
  if (own_rank() == last_rank()) {
    A = view_of<float>(filled(40, 2, 0.5));
    B = view_of<int>(filled(40, 3, 3));
  }
  const auto C = view_of<double>(filled(2, 3, 0x1p-40));
  mpi::gemm(MPI_COMM_WORLD, "T", "N", 1, A, B, 1, C);
  EXPECT_TRUE(same(to_matrix(C), filled(2, 3, 60 + 0x1p-40)));
}

TEST(MpiCalls, CutALargeCIntoBlocks) {
  if (rank_count() > 3) GTEST_SKIP() << "slow, and no different from three ranks";
  const Matrix a = integers(750, 7, 1);
  const Matrix c = integers(750, 750, 2);
  const Matrix b = adjoint(a, true);
  const Matrix expected = plain_product({2, 1}, a, b, 3, c, ScalarKind::complex64);
  traffic = {};
  EXPECT_TRUE(same(gemm_of<ComplexDouble>("NT", {2, 1}, a, b, 3, c), expected));
  EXPECT_EQ(traffic.collectives, 4);
  EXPECT_TRUE(same(gram_of<ComplexDouble>('N', {2, 1}, a, 3, c), expected));
  EXPECT_EQ(traffic.collectives, 4 + 3);
}

class MpiCall : public testing::Test {
 protected:
  using View = Kokkos::View<float**, Right>;

  void multiply(const char* mode, float alpha, const View& a, const View& c) const {
    mpi::gemm(MPI_COMM_WORLD, mode, "N", alpha, a, B, 1, c, options);
  }
  testing::AssertionResult refused(const std::function<void()>& call,
                                   std::initializer_list<std::string> parts) const {
    auto result = throws<Error>(call, parts);
    EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7)));
    return result;
  }

  const bool last = own_rank() == last_rank();
  const std::string by_last = "error of rank " + std::to_string(last_rank());
  const View A = to_view(filled(50000, 4, 1), "basis");
  const View B = to_view(filled(50000, 4, 1), "block");
  const View C = to_view(filled(4, 4, 7), "overlaps");
  Options options;
};

// On CUDA, Kokkos reports an allocation of nothing for every team launch.
std::uint64_t allocated_bytes = 0;

TEST_F(MpiCall, CostsOneCollectiveAndNoMemoryWhenRepeated) {
  multiply("T", 1, A, C);
  traffic = {};
  Kokkos::Tools::Experimental::set_allocate_data_callback(
      [](Kokkos::Tools::SpaceHandle, const char*, const void*, std::uint64_t bytes) {
        allocated_bytes += bytes;
      });
  multiply("T", 1, A, C);
  EXPECT_EQ(traffic.collectives, 1);
  mpi::gram(MPI_COMM_WORLD, "T", 1, A, 1, C);
  EXPECT_EQ(traffic.collectives, 2);
  Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
  EXPECT_EQ(allocated_bytes, 0U);
  options.check_ranks = true;
  multiply(last ? "c" : "T", 1, A, C);
  EXPECT_EQ(traffic.collectives, 4);
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7 + 4 * 50000.0 * rank_count())));
}

TEST_F(MpiCall, AddsOverItsOwnCommunicatorOnly) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() % 2, 0, &half);
  mpi::gram(half, "T", 1, A, 0, C);
  MPI_Comm_free(&half);
  const int members = (rank_count() + 1 - own_rank() % 2) / 2;
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 50000.0 * members)));
}

TEST_F(MpiCall, ThrowsOneRanksErrorOnAllAndWritesNothing) {
  const View short_a = to_view(filled(9, 4, 1), "short");
  EXPECT_TRUE(refused([&] { multiply("T", 1, last ? short_a : A, C); },
                      {"oblong::mpi::gemm", "9 columns", "50000 rows", "\"short\"", by_last}));
  EXPECT_TRUE(
      refused([&] { multiply(own_rank() == 0 ? "X" : "T", 1, A, C); }, {"'X'", "error of rank 0"}));
  EXPECT_TRUE(refused([&] { mpi::gram(MPI_COMM_WORLD, "T", 1, last ? C : A, 1, C); },
                      {"oblong::mpi::gram", "C shares elements with A", by_last}));
  EXPECT_TRUE(throws<Error>([&] { multiply(last ? nullptr : "T", 1, A, C); }, {"null", by_last}));

  const View memory("workspace", 1, 8);
  if (last) options.workspace = memory.data() + 1;
  options.workspace_bytes = last ? 16 : 0;
  EXPECT_TRUE(refused([&] { multiply("T", 1, A, C); }, {"not aligned", "\"overlaps\"", by_last}));
  if (last) options.workspace = C.data();
  EXPECT_TRUE(refused([&] { multiply("T", 1, A, C); }, {"shares memory with C", by_last}));

  options = {};
  multiply("T", 1, A, C);
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7 + 50000.0 * rank_count())));
}

TEST_F(MpiCall, NeedsOnlyTheUsualSizeOfALargerWorkspace) {
  const Kokkos::View<char*> memory("workspace", max_workspace_bytes);
  options.workspace = memory.data();
  options.workspace_bytes = SIZE_MAX;
  multiply("T", 1, A, C);
  EXPECT_TRUE(same(to_matrix(C), filled(4, 4, 7 + 50000.0 * rank_count())));
}

TEST_F(MpiCall, CheckRanksNamesWhatDiffers) {
  if (rank_count() == 1) GTEST_SKIP() << "one rank agrees with itself";
  options.check_ranks = true;
  EXPECT_TRUE(refused([&] { multiply("T", last ? 0.5 : 1, A, C); },
                      {"alpha is 0.5 on one rank but 1 on another"}));
  EXPECT_TRUE(refused([&] { multiply(last ? "N" : "T", 1, A, C); }, {"mode of A is N", "but T"}));
  const View wide("wide", 4, 6);
  EXPECT_TRUE(refused([&] { multiply("T", 1, A, last ? wide : C); }, {"n is 4", "but 6"}));
  EXPECT_TRUE(refused([&] { mpi::gram(MPI_COMM_WORLD, "T", 1, A, last ? 0 : 1, C, options); },
                      {"beta is 0", "but 1"}));
}

TEST_F(MpiCall, NeedsMpiKokkosAndACommunicator) {
  EXPECT_TRUE(holds(error_before_mpi, "MPI is not running"));
  EXPECT_TRUE(holds(error_before_kokkos, "Kokkos is not running"));
  EXPECT_TRUE(holds(error_before_kokkos, by_last));
  EXPECT_TRUE(refused([&] { mpi::gram(MPI_COMM_NULL, "T", 1, A, 1, C); }, {"MPI_COMM_NULL"}));
}

// Sets a variable of the environment for its lifetime.
class Setting {
 public:
  Setting(const char* name, const char* value)
      : name_(name), usual_(std::getenv(name) == nullptr ? "" : std::getenv(name)) {
    if (value != nullptr) setenv(name, value, 1);
  }
  ~Setting() { setenv(name_, usual_.c_str(), 1); }

 private:
  const char* name_;
  std::string usual_;
};

TEST_F(MpiCall, TheEnvironmentOverridesWhetherMpiIsGpuAware) {
  const char* name = "OBLONG_GPU_AWARE_MPI";
  for (const char* setting : {"0", "1"}) {
    const Setting given(name, setting);
    EXPECT_EQ(mpi::is_gpu_aware(), *setting == '1');
  }
  const Setting bad(name, last ? "yes" : nullptr);
  if (!detail::is_host<Device>) {
    EXPECT_TRUE(refused([&] { multiply("T", 1, A, C); }, {"\"yes\"", by_last}));
  } else if (last) {
    EXPECT_TRUE(throws<Error>(mpi::is_gpu_aware, {name, "\"yes\""}));
  }
}

TEST(MpiRoute, SmallMessagesGoThroughTheHostUnlessTheEnvironmentSaysOtherwise) {
  const auto least = [](const char* aware, const char* bytes) {
    const Setting first("OBLONG_GPU_AWARE_MPI", aware);
    const Setting second("OBLONG_MPI_DIRECT_BYTES", bytes);
    return detail::least_direct_bytes();
  };
  EXPECT_GT(least("1", ""), sizeof(double) * 128 * 128);
  EXPECT_LT(least("1", ""), sizeof(double) * 1200 * 1200);
  EXPECT_EQ(least("1", "0"), 0U);
  EXPECT_EQ(least("0", "0"), SIZE_MAX);
  for (const char* bad : {"1M", "-1", "99999999999999999999999"})
    EXPECT_TRUE(throws<Error>([&] { least("1", bad); }, {"OBLONG_MPI_DIRECT_BYTES", bad}));
}

TEST_F(MpiCall, AFractionForAnIntegerSumOnOneRankIsThrownOnAll) {
  const auto ones = view_of<int>(filled(5, 2, 1));
  const auto sums = view_of<int>(filled(2, 2, 7));
  EXPECT_TRUE(throws<Error>([&] { mpi::gram(MPI_COMM_WORLD, "T", 1, ones, last ? 0.5 : 1, sums); },
                            {"beta is 0.5", by_last}));
  EXPECT_TRUE(same(to_matrix(sums), filled(2, 2, 7)));
}

#ifdef KOKKOS_ENABLE_CUDA
// Of the last message of sums.
bool was_on_device() {
  cudaPointerAttributes attributes{};
  cudaPointerGetAttributes(&attributes, traffic.last_sums);
  return attributes.type == cudaMemoryTypeDevice;
}

TEST_F(MpiCall, HandsMpiDeviceMemoryOnlyIfItIsGpuAwareAndTheMessageLarge) {
  multiply("T", 1, A, C);
  EXPECT_EQ(was_on_device(), detail::least_direct_bytes() == 0);
  const View wide = to_view(filled(3, 1500, 1));
  const View large = to_view(Matrix(1500, 1500));
  mpi::gram(MPI_COMM_WORLD, "T", 1, wide, 0, large);
  EXPECT_EQ(was_on_device(), mpi::is_gpu_aware());
  EXPECT_TRUE(same(to_matrix(large), filled(1500, 1500, 3.0 * rank_count())));
}

TEST_F(MpiCall, CannotBeCapturedOnAnyRankWhichStillSendsTheOthersKindOfBuffer) {
  const cudaStream_t stream = Device().cuda_stream();
  for (const Index side : {4, 1500}) {
    const View wide = to_view(filled(3, side, 1));
    const View c = to_view(filled(side, side, 7));
    Kokkos::fence();
    if (last) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    EXPECT_TRUE(throws<Error>([&] { mpi::gram(MPI_COMM_WORLD, "T", 1, wide, 0, c); },
                              {"cannot be captured", by_last}));
    cudaGraph_t graph = nullptr;
    if (last) {
      EXPECT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
      cudaGraphDestroy(graph);
    }
    EXPECT_EQ(was_on_device(), (side * side + 2) * sizeof(float) >= detail::least_direct_bytes());
    EXPECT_TRUE(same(to_matrix(c), filled(side, side, 7)));
  }
}
#endif

std::string error_of_a_call() try {
  std::array<float, 2> memory{};
  const Kokkos::View<float**, Host> input(memory.data(), 1, 1);
  mpi::gram(MPI_COMM_WORLD, "T", 1, input, 0, Kokkos::View<float**, Host>(&memory[1], 1, 1));
  return "";
} catch (const Error& error) {
  return error.what();
}

}  // namespace
}  // namespace oblong::test

int main(int argc, char** argv) {
  using namespace oblong::test;
  error_before_mpi = error_of_a_call();
  MPI_Init(&argc, &argv);
  if (own_rank() > 0) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  if (own_rank() != last_rank()) Kokkos::initialize(argc, argv);
  error_before_kokkos = error_of_a_call();
  if (own_rank() == last_rank()) Kokkos::initialize(argc, argv);
  const int status = RUN_ALL_TESTS();
  Kokkos::finalize();
  MPI_Finalize();
  return status;
}
