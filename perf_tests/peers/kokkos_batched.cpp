// KokkosBatched as a peer, for real scalars and NN: each further case would take minutes to
// compile.
#include "peers/peers.hpp"

#if defined(OBLONG_HAS_KOKKOS_KERNELS) && __has_include(<KokkosBatched_HostLevel_Gemm.hpp>)

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_HostLevel_Gemm.hpp>

#include "measure/clock.hpp"
#include "measure/per_team.hpp"

namespace oblong::bench {
namespace {

namespace Batched = KokkosBatched;
using Plain = Batched::Trans::NoTranspose;

template <class BatchAt, class View>
Call fastest_algorithm(const Shape& shape, const View& A, const View& B, const View& C) {
  std::vector<int> algorithms{Batched::GemmKokkosBatchedAlgos::KK_SERIAL_RANK0};
  if (shape.m == shape.n) algorithms.push_back(Batched::BaseHeuristicAlgos::SQUARE);
  // This one gives a thread a whole matrix.
  if (on_host || shape.m * shape.n * shape.k <= 32768)
    algorithms.push_back(Batched::BaseKokkosBatchedAlgos::KK_SERIAL);
  using Scalar = typename View::value_type;
  std::vector<Call> calls;
  for (const int algorithm : algorithms) {
    calls.emplace_back([=, beta = static_cast<Scalar>(shape.beta)] {
      Batched::BatchedGemmHandle handle(algorithm);
      Batched::BatchedGemm<Plain, Plain, BatchAt>(&handle, Scalar{1}, A, B, beta, C);
    });
  }
  return fastest_of(calls);
}

template <class Scalar>
Call batched_gemm_of(const Operands& operands) {
  const auto choose = [&](auto batch_at, const auto& view_of) {
    return fastest_algorithm<decltype(batch_at)>(operands.shape, view_of(operands.a),
                                                 view_of(operands.b), view_of(operands.c));
  };
  if (operands.shape.layout == "left") {
    return choose(Batched::BatchLayout::Right(),
                  [](const Stored& x) { return x.as_batch<Scalar, Kokkos::LayoutLeft>(true); });
  }
  return choose(Batched::BatchLayout::Left(),
                [](const Stored& x) { return x.as_batch<Scalar, Kokkos::LayoutRight>(false); });
}

template <template <class...> class Gemm, class Algorithm>
struct TheirTeamGemm {
  template <class Member, class View>
  KOKKOS_FUNCTION void operator()(const Member& team, const View& A, const View& B, double beta,
                                  const View& C) const {
    Gemm<Member, Plain, Plain, Algorithm>::invoke(team, 1.0, A, B, beta, C);
  }
};

}  // namespace

Call kokkos_batched_gemm(const Operands& operands) {
  const Shape& shape = operands.shape;
  // BatchedGemm does not compile for a batch whose index is the fastest.
  if (shape.op != "NN" || shape.shared != "none" || shape.order != "contiguous" ||
      is_complex(shape))
    return {};
  return is_double(shape) ? batched_gemm_of<double>(operands) : batched_gemm_of<float>(operands);
}

Call kokkos_batched_team_gemm(const Operands& operands) {
  if (operands.shape.op != "NN") return {};
  using Algorithm = Batched::Algo::Gemm;
  const auto best = [&](auto gemm, int longest_vector) {
    return fastest_of(at_each_team_size(operands, gemm, longest_vector));
  };
  return fastest_of(
      {best(TheirTeamGemm<Batched::TeamGemm, Algorithm::Unblocked>(), 1),
       best(TheirTeamGemm<Batched::TeamGemm, Algorithm::Blocked>(), 1),
       best(TheirTeamGemm<Batched::TeamVectorGemm, Algorithm::Unblocked>(), on_host ? 1 : 32)});
}

}  // namespace oblong::bench

#else

namespace oblong::bench {

Call kokkos_batched_gemm(const Operands& /*operands*/) { return {}; }
Call kokkos_batched_team_gemm(const Operands& /*operands*/) { return {}; }

}  // namespace oblong::bench

#endif
