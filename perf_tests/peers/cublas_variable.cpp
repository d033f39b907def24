#include "peers/peers.hpp"

#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 12050

#include <array>
#include <map>

#include "peers/cublas_handle.hpp"

namespace oblong::bench {
namespace {

// Products of one size form a group.
template <class Real, class Routine>
Call grouped_gemm(const VariableOperands& operands, Routine routine) {
  const Shape& shape = operands.shape;
  // cuBLAS is column-major, where a LayoutRight product is C' = B' A'.
  const bool left = shape.layout == "left";
  using Sizes = std::array<Index, 6>;  // m, n, k and the leading dimensions
  std::map<Sizes, std::vector<std::array<Real*, 3>>> groups;
  for (const auto& [a, b, c, k] : operands.products) {
    const auto leading = [left](const VariableOperands::Matrix& x) {
      return left ? x.rows : x.cols;
    };
    Real* const of_a = operands.a.data<Real>() + a.first;
    Real* const of_b = operands.b.data<Real>() + b.first;
    groups[{leading(c), left ? c.cols : c.rows, k, leading(left ? a : b), leading(left ? b : a),
            leading(c)}]
        .push_back({left ? of_a : of_b, left ? of_b : of_a, operands.c.data<Real>() + c.first});
  }
  const Kokkos::View<std::uintptr_t* [3], Kokkos::LayoutLeft> addresses("matrices", shape.batch);
  const auto listed = Kokkos::create_mirror_view(addresses);
  std::array<std::vector<int>, 6> sizes;
  std::vector<int> counts;
  Index product = 0;
  for (const auto& [group, members] : groups) {
    for (int i = 0; i < 6; ++i) sizes[i].push_back(static_cast<int>(group[i]));
    counts.push_back(static_cast<int>(members.size()));
    for (const std::array<Real*, 3>& member : members) {
      for (int i = 0; i < 3; ++i) listed(product, i) = reinterpret_cast<std::uintptr_t>(member[i]);
      ++product;
    }
  }
  Kokkos::deep_copy(addresses, listed);
  const auto for_all = [&](auto value) { return std::vector(counts.size(), value); };
  return [=, first_modes = for_all(cublas_mode(shape.op[left ? 0 : 1])),
          second_modes = for_all(cublas_mode(shape.op[left ? 1 : 0])), alphas = for_all(Real{1}),
          betas = for_all(static_cast<Real>(shape.beta))] {
    const auto matrices = [&](int i) {
      return reinterpret_cast<Real**>(addresses.data() + i * addresses.stride(1));
    };
    check(routine(cublas_handle(), first_modes.data(), second_modes.data(), sizes[0].data(),
                  sizes[1].data(), sizes[2].data(), alphas.data(), matrices(0), sizes[3].data(),
                  matrices(1), sizes[4].data(), betas.data(), matrices(2), sizes[5].data(),
                  static_cast<int>(counts.size()), counts.data()));
  };
}

}  // namespace

PeerCall cublas_variable_call(const VariableOperands& operands) {
  if (is_complex(operands.shape)) return {{}, {}, "has no grouped GEMM of complex numbers"};
  const Call call = is_double(operands.shape)
                        ? grouped_gemm<double>(operands, cublasDgemmGroupedBatched)
                        : grouped_gemm<float>(operands, cublasSgemmGroupedBatched);
  return {call, call, ""};
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

PeerCall cublas_variable_call(const VariableOperands& /*operands*/) {
  return {{}, {}, cublas_version().empty() ? "" : "has no grouped GEMM before CUDA 12.5"};
}

}  // namespace oblong::bench

#endif
