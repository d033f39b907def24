#include "measure/distributed.hpp"

#include <algorithm>

#include "measure/clock.hpp"
#if OBLONG_HAS_MPI
#include <oblong/mpi.hpp>

#include "mpi/gpu_aware.hpp"
#endif

namespace oblong::bench {

#if OBLONG_HAS_MPI
Call distributed_call(const Operands& operands, const Ranks& group, const Options& options) {
  return [&operands, &group, options] {
    operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                         auto beta, const auto& C) {
      const auto alpha = static_cast<decltype(beta)>(1.0 / group.count());
      if (operands.shape.call == "gemv")
        return mpi::gemv(group.comm(), mode_a, alpha, A, as_vector(B), beta, as_vector(C), options);
      is_gram(operands.shape)
          ? mpi::gram(group.comm(), mode_a, alpha, A, beta, C, options)
          : mpi::gemm(group.comm(), mode_a, mode_b, alpha, A, B, beta, C, options);
    });
  };
}

std::string route_to_mpi() {
  if (on_host) return "";
  if (!mpi::is_gpu_aware()) return "through host memory";
  return "GPU-aware from " + std::to_string(detail::least_direct_bytes()) + " bytes";
}
#else
Call distributed_call(const Operands& /*operands*/, const Ranks& /*group*/,
                      const Options& /*options*/) {
  return {};
}

std::string route_to_mpi() { return ""; }
#endif

Clock clock_of(const Ranks& group) {
  Clock clock = device_clock();
  clock.time = [&group](const Call& call, int calls) {
    group.wait_for_all();
    const std::vector<double> seconds = group.gather_values(time_by_wall(call, calls));
    return *std::max_element(seconds.begin(), seconds.end());
  };
  return clock;
}

}  // namespace oblong::bench
