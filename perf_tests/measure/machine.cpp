#include "measure/machine.hpp"

#include <algorithm>
#include <limits>
#include <oblong/explain.hpp>
#include <oblong/version.hpp>
#include <sstream>

#include "arch/processor.hpp"
#include "measure/bandwidth.hpp"
#include "measure/clock.hpp"
#include "measure/host.hpp"
#include "measure/limit.hpp"
#include "measure/our_call.hpp"
#include "measure/vector_rate.hpp"
#include "peers/peers.hpp"
#ifdef KOKKOS_ENABLE_CUDA
#include "arch/dmma.hpp"
#endif

namespace oblong::bench {
namespace {

// NOLINTNEXTLINE(readability-static-accessed-through-instance): static in Kokkos 3 only
int thread_count() { return static_cast<int>(Space().concurrency()); }

// Independent chains, enough to hide the latency and few enough to stay in registers.
template <class Real>
struct MultiplyAdd {
  static constexpr int chains = 192 / sizeof(Real);
  static constexpr int steps = 2048;
  static constexpr double operations = 2.0 * chains * steps;
  double* results;
  Real factor = 0.999F;

  KOKKOS_FUNCTION void operator()(int item) const {
    Real x[chains];
    for (int i = 0; i < chains; ++i) x[i] = static_cast<Real>(item + i);
    for (int step = 0; step < steps; ++step) {
      for (Real& value : x) value = value * factor + 1;
    }
    Real sum = 0;
    for (const Real value : x) sum += value;
    results[item] = sum;
  }
};

// Only run where oblong itself uses these instructions.
struct TensorCoreDoubles {
  static constexpr int chains = 4;
  static constexpr int steps = 128;
  static constexpr double operations = 2.0 * 16 * 8 * 8 / 32 * chains * steps;
  double* results;

  KOKKOS_FUNCTION void operator()(int item) const {
    double sums[chains][4] = {};
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    const double x = 1.0 / (item + 3);
    for (int step = 0; step < steps; ++step) {
      for (int i = 0; i < chains; ++i)
        detail::dmma(sums[i], {x, 1 - x, x / 3, 2 - x}, x + i, x - i);
    }
#endif
    results[item] = 0;
    for (const auto& sum : sums) results[item] += sum[0];
  }
};

template <class Kernel>
double measure_rate() {
  const int items = thread_count() * (on_host ? 1024 : 8);
  const Kokkos::View<double*> results("peak rate", items);
  const double seconds = time_alone(
      [&] { Kokkos::parallel_for("oblong_bench::peak_rate", items, Kernel{results.data()}); });
  return items * Kernel::operations / seconds;
}

template <class Real>
double measure_vector_rate(detail::Simd simd) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const int items = thread_count() * 64;
  const Kokkos::View<Real*, Host> results("peak rate", items);
  const auto work = [&](int item) {
    detail::with_simd(simd, [&](auto vectors) {
      results(item) = multiply_and_add<decltype(vectors)::value, Real>(0.999F);
    });
  };
  const Call call = [&] {
    Kokkos::parallel_for("oblong_bench::peak_rate", Kokkos::RangePolicy<Host>(0, items), work);
  };
  // The best of many short calls, since a busy host interrupts every long one.
  double seconds = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 100; ++i) seconds = std::min(seconds, time_by_wall(call, 1));
  const double bytes = detail::simd_sizes[static_cast<int>(simd)].vector_bytes;
  return 2.0 * items * vector_multiply_adds * bytes / sizeof(Real) / seconds;
}

// Of a product that is large enough for the tensor cores. A host's plan is never on them.
template <class Scalar>
Explanation plan_of_square(const Options& options) {
  constexpr int side = on_host ? 1 : 1024;
  const Kokkos::View<Scalar**> A("A", side, side);
  return explain("N", "N", A, A, Kokkos::View<Scalar**>("C", side, side), options);
}

// Asks of each tuned scalar, since the build may have left some to the generic kernel.
template <class... Scalars>
Explanation best_of(const Options& options) {
  Explanation best;
  for (const Explanation& plan : {plan_of_square<Scalars>(options)...}) {
    if (!best.tensor_cores) best = plan;
  }
  return best;
}

}  // namespace

Machine measure_machine(const Settings& settings) {
  Options options = options_of(settings);
  // The limit of double is the FP64 units', whatever a budget would buy.
  options.workspace_budget = max_workspace_bytes;
  const Explanation plan =
      best_of<float, double, Kokkos::complex<float>, Kokkos::complex<double>>(options);

  Machine machine;
  machine.device = on_host ? processor_name() : plan.device;
  machine.back_end = Space::name();
  if (on_host && thread_count() > 1) {
    machine.back_end += " on " + std::to_string(thread_count()) + " threads";
  }
  std::ostringstream build;
  build << configuration;
  machine.oblong_build = build.str();
  machine.oblong_version = configuration.version;
  machine.date = today();
  machine.kokkos_version = version_text(KOKKOS_VERSION);
  if (settings.cublas) machine.cublas_version = cublas_version();
  if (settings.openblas) machine.openblas_version = prepare_openblas(thread_count());
  if (settings.kokkos_kernels) machine.kokkos_kernels_version = kokkos_kernels_version();
  if (!machine.kokkos_kernels_version.empty()) machine.kokkos_kernels_blas = kokkos_kernels_blas();

  measure_bandwidth(machine, thread_count(), free_bytes() / 2 / settings.memory_sharers);
  const detail::Simd simd = detail::widest_simd();
  if (on_host && simd != detail::Simd::none) {
    machine.operations_per_second = measure_vector_rate<float>(simd);
    machine.double_operations_per_second = measure_vector_rate<double>(simd);
    machine.half_operations_per_second = machine.operations_per_second;
    machine.peak_source =
        std::string(detail::simd_sizes[static_cast<int>(simd)].name) + " multiply-adds";
    return machine;
  }
  // FP16 has the same peak as BF16.
  const int products = products_per_float(plan.path, options.exact_inputs);
  machine.operations_per_second =
      plan.tensor_cores ? measure_bf16_rate() / products : measure_rate<MultiplyAdd<float>>();
  machine.half_operations_per_second =
      machine.operations_per_second * (plan.tensor_cores ? products : 1);
  // Some cards take the tensor cores for single precision only.
  const bool fp64 = best_of<double, Kokkos::complex<double>>(options).tensor_cores;
  machine.double_operations_per_second =
      fp64 ? measure_rate<TensorCoreDoubles>() : measure_rate<MultiplyAdd<double>>();
  machine.peak_source = plan.tensor_cores ? "tensor cores, as on " + plan.path + ", with " +
                                                counted(products, "product") + " for a float"
                                          : "multiply-adds, in this build's instruction set";
  return machine;
}

double free_bytes() {
#ifdef KOKKOS_ENABLE_CUDA
  std::size_t free = 0;
  std::size_t total = 0;
  if (cudaMemGetInfo(&free, &total) == cudaSuccess) return static_cast<double>(free);
#endif
  return on_host ? free_host_bytes() : std::numeric_limits<double>::infinity();
}

}  // namespace oblong::bench
