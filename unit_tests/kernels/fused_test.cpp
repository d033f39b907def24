// Each fused kernel that this machine can run, whichever the planner would choose.
#include "kernels/fused/launch.hpp"
#include "runtime/device.hpp"
#include "runtime/host_scratch.hpp"
#include "support/block_views.hpp"

namespace oblong::test {
namespace {

using detail::BlockPass;
using detail::BlockUpdate;
using detail::Submatrix;

template <class View>
Submatrix submatrix(const View& x) {
  const auto size = [](std::size_t value) { return static_cast<Index>(value); };
  return {x.data(),          size(x.extent(0)), size(x.extent(1)),
          size(x.stride(0)), size(x.stride(1)), sizeof(*x.data())};
}

/// The device, and each lesser one that it can stand for.
std::vector<detail::Device> devices() {
  std::vector all{detail::device_of(Device())};
  if (is_cpu(all[0])) {
    while (all.back().simd > detail::Simd::baseline) {
      all.push_back(all.back());
      all.back().simd = static_cast<detail::Simd>(static_cast<int>(all.back().simd) - 1);
    }
    return all;
  }
  // With few teams, each takes many panels.
  all[0].multiprocessors = 2;
  for (const auto lacks : {detail::capability::wide_fp64_mma, detail::capability::fp64_mma}) {
    all.push_back(all.back());
    all.back().capabilities = all.back().capabilities.without(lacks);
  }
  return all;
}

/// Empty if the kernel does not hold so many columns.
template <class Scalar>
std::optional<BlockUpdateCase> run_fused(const detail::Device& device, const BlockUpdateCase& given,
                                         BlockUpdate update, const Matrix& inverse) {
  bool fits = false;
  const auto call = [&](const auto& v, const auto& c, const auto& w, const auto& r, const auto& g) {
    const auto z = view_of<Scalar>(inverse);
    const BlockPass pass{submatrix(v), {},           submatrix(w), update,  submatrix(c),
                         submatrix(r), submatrix(z), submatrix(g), nullptr, w.extent(1) % 2 == 0};
    const auto plan = plan_fused(pass, detail::kind_of<Scalar>, device, max_workspace_bytes);
    fits = plan.has_value();
    if (!fits) return;
    const Kokkos::View<char*, Device> partials("partials", plan->partial_bytes);
    const Kokkos::View<char*, Host> scratch(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "scratch"),
        detail::host_scratch_bytes(Device(), detail::fused_thread_scratch_bytes));
    detail::launch_fused<Device, Scalar>(Device(), pass, *plan, {partials.data(), scratch.data()});
    Kokkos::fence();
  };
  const BlockUpdateCase result = update_views<Scalar, Device>(given, call);
  return fits ? std::optional(result) : std::nullopt;
}

template <class Scalar>
void expect_exact_passes() {
  constexpr ScalarKind scalar = detail::kind_of<Scalar>;
  unsigned seed = 0;
  for (const auto& [m, j, s] : {std::array<Index, 3>{19001, 0, 1},
                                {2500, 1, 1},
                                {2500, 0, 2},
                                {9001, 0, 4},
                                {2049, 1, 2},
                                {2047, 3, 1},
                                {2500, 0, 3},
                                {2500, 2, 2},
                                {9001, 0, 5},
                                {4097, 2, 3},
                                {3000, 16, 8},
                                {1501, 5, 11},
                                {1000, 0, 16},
                                {777, 96, 16},
                                {401, 33, 29},
                                {300, 20, 64},
                                {300, 200, 2}}) {
    const bool may_not_fit = (j + s) * (is_complex_kind(scalar) ? 2 : 1) > 24;
    for (int storages = 0; storages < 4; ++storages) {
      BlockUpdateCase product = integer_update(scalar, m, j, s, seed += 5);
      // Dense rows have a store of their own.
      if (storages == 0) product.w = Matrix(m, s, Storage::rows).fill(product.w);
      // Columns that start anywhere within a vector.
      if (storages == 3) {
        const Index across = m + seed / 20 % 4;
        product.v = Matrix(m, j, Strides{1, across, seed / 40 % 4}).fill(product.v);
        product.w = Matrix(m, s, Strides{1, across, seed / 60 % 4}).fill(product.w);
      }
      // A bidiagonal R has an inverse of small integers and halves.
      BlockUpdateCase factors = product;
      const Value above = is_complex_kind(scalar) ? Value(0, 1) : 1;
      factors.r.fill([&](Index i, Index k) { return i == k ? 2 : i + 1 == k ? -2.0 * above : 0; });
      Matrix inverse(s, s);
      for (Index i = 0; i < s; ++i) {
        for (Index k = i; k < s; ++k) inverse(i, k) = k == i ? 0.5 : inverse(i, k - 1) * above;
      }
      BlockUpdateCase unsolved = factors;
      unsolved.w = plainly_updated(scalar, factors).w;
      BlockUpdateCase kept = product;
      kept.c.fill([](Index, Index) { return 0; });
      kept.r = identity(s);
      const BlockUpdateCase projected = plainly_updated(scalar, kept);
      const BlockUpdateCase multiplied = plainly_updated(scalar, product);

      for (const detail::Device& device : devices()) {
        const auto expect = [&](const BlockUpdateCase& given, BlockUpdate update,
                                const BlockUpdateCase& expected) {
          const auto result = run_fused<Scalar>(device, given, update, inverse);
          EXPECT_TRUE(result ? same(*result, expected) : testing::AssertionResult(may_not_fit))
              << "update " << static_cast<int>(update) << ", capabilities "
              << device.capabilities.bits() << ", vectors " << static_cast<int>(device.simd)
              << ", seed " << seed;
        };
        expect(product, BlockUpdate::none, projected);
        expect(product, BlockUpdate::multiply, multiplied);
        expect(unsolved, BlockUpdate::solve, projected);
      }
    }
  }
}

class Fused : public testing::TestWithParam<ScalarKind> {};

TEST_P(Fused, EveryKernelIsExactInEveryPass) {
  if (!detail::is_compiled(GetParam())) GTEST_SKIP() << "this scalar is not tuned in this build";
  if (is_cpu(devices()[0]) && devices()[0].simd == detail::Simd::none)
    GTEST_SKIP() << "the compiler has no vector types";
  with_scalar(GetParam(), [](auto zero) {
    if constexpr (detail::is_compiled(detail::kind_of<decltype(zero)>))
      expect_exact_passes<decltype(zero)>();
  });
}

INSTANTIATE_TEST_SUITE_P(, Fused, testing::ValuesIn(all_scalars),
                         [](const auto& info) { return name_of(info.param); });

}  // namespace
}  // namespace oblong::test
