#include "measure/clock.hpp"

#include <algorithm>
#include <stdexcept>

namespace oblong::bench {
namespace {

#ifdef KOKKOS_ENABLE_CUDA
void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Events are queued with the work, so the host's launching and waking are not counted.
double time_calls(const Call& call, int calls) {
  const cudaStream_t stream = Space().cuda_stream();
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  check(cudaEventRecord(start, stream));
  for (int i = 0; i < calls; ++i) call();
  check(cudaEventRecord(stop, stream));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return milliseconds / 1e3;
}
#else
constexpr auto time_calls = time_by_wall;
#endif

}  // namespace

double time_by_wall(const Call& call, int calls) {
  Kokkos::fence();
  const Kokkos::Timer timer;
  for (int i = 0; i < calls; ++i) call();
  Kokkos::fence();
  return timer.seconds();
}

// A CPU's times scatter more, so slower calls are repeated too.
Clock device_clock() { return on_host ? Clock{time_calls, 0, 0.5} : Clock{time_calls, 0.015}; }

Call fastest_of(const std::vector<Call>& calls) {
  Call best;
  double least = 0;
  for (const Call& call : calls) {
    call();
    const double seconds = std::min(time_calls(call, 1), time_calls(call, 1));
    if (best && seconds >= least) continue;
    best = call;
    least = seconds;
  }
  return best;
}

double time_alone(const Call& call) {
  call();
  return time_interleaved({call}, device_clock()).front().seconds;
}

}  // namespace oblong::bench
