#include "tune/this_device.hpp"

#include <algorithm>
#include <ostream>

#include "io/files.hpp"
#include "measure/clock.hpp"
#include "measure/machine.hpp"
#include "measure/random.hpp"
#include "plan/profile_file.hpp"
#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "tune/tuner.hpp"

namespace oblong::bench {
namespace {

using detail::Index;
using detail::Plan;
using Bytes = Kokkos::View<char*, Space>;

// A sample has calls enough to last this long, so that starting the clock does not count.
constexpr double sample_seconds = 1e-4;
constexpr int samples = 3;
// A long call that is this many times slower than the fastest is timed once.
constexpr double hopeless = 1.5;

// Zeros would draw less power than a program's values.
template <class Real>
struct FillRandom {
  Real* values;
  KOKKOS_FUNCTION void operator()(Index i) const { values[i] = random_at<Real>(seed_a, i, 0); }
};

Bytes allocate(std::size_t bytes) {
  return Bytes(Kokkos::view_alloc(Kokkos::WithoutInitializing, "oblong_bench::tune"), bytes);
}

template <class Real>
Bytes random_reals(std::size_t bytes) {
  Bytes memory = allocate(bytes);
  using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
  Kokkos::parallel_for("oblong_bench::fill", Range(0, static_cast<Index>(bytes / sizeof(Real))),
                       FillRandom<Real>{reinterpret_cast<Real*>(memory.data())});
  return memory;
}

// Calls `use` with a zero and the name of each scalar that has tuned kernels.
template <class Use>
void for_each_tuned_scalar(const Use& use) {
  const auto offer = [&](auto zero, const char* name) {
    if constexpr (detail::is_compiled(detail::kind_of<decltype(zero)>)) use(zero, name);
  };
  offer(float{}, "float");
  offer(double{}, "double");
  offer(Kokkos::complex<float>{}, "cfloat");
  offer(Kokkos::complex<double>{}, "cdouble");
}

class DeviceTimer {
 public:
  explicit DeviceTimer(std::size_t operand_bytes)
      : operand_bytes_(operand_bytes / 256 * 256 + 256),
        floats_(random_reals<float>(2 * operand_bytes_)),
        doubles_(random_reals<double>(2 * operand_bytes_)),
        c_(allocate(operand_bytes_)),
        workspace_(allocate(max_workspace_bytes)) {}

  std::vector<double> operator()(const TuningProblem& problem, const std::vector<Plan>& plans) {
    const Clock clock = device_clock();
    std::vector<Call> calls;
    std::vector<double> seconds;
    for (const Plan& plan : plans) {
      calls.push_back(call_of(problem, plan));
      // The first call of a kernel loads its code, and that of a problem fills the caches.
      calls.back()();
      seconds.push_back(clock.time(calls.back(), 1));
    }
    const double least = *std::min_element(seconds.begin(), seconds.end());
    const int repeats = static_cast<int>(std::clamp(sample_seconds / least, 1.0, 8.0));
    std::vector<std::vector<double>> taken(plans.size());
    for (int round = 0; round < samples; ++round) {
      for (std::size_t i = 0; i < plans.size(); ++i) {
        if (repeats > 1 || seconds[i] < hopeless * least)
          taken[i].push_back(clock.time(calls[i], repeats) / repeats);
      }
    }
    for (std::size_t i = 0; i < plans.size(); ++i) {
      std::sort(taken[i].begin(), taken[i].end());
      seconds[i] = 1e9 * (taken[i].empty() ? seconds[i] : taken[i][samples / 2]);
    }
    return seconds;
  }

 private:
  Call call_of(const TuningProblem& problem, const Plan& plan) {
    const std::size_t scratch_bytes =
        detail::host_scratch_bytes(Space(), plan.thread_scratch_bytes);
    if (scratch_bytes > scratch_.size()) scratch_ = allocate(scratch_bytes);
    const detail::Request& request = problem.request;
    char* inputs = (is_single_kind(request.scalar) ? floats_ : doubles_).data();
    detail::Lowered product = problem.product;
    product.a.data = inputs;
    product.b.data = request.one_input ? inputs : inputs + operand_bytes_;
    product.c.data = c_.data();
    // The values then drift, which slows no GPU kernel that works in place, but would slow a CPU.
    if (request.in_place && !on_host) product.a.data = c_.data();
    Call call;
    for_each_tuned_scalar([&](auto zero, const char* /*name*/) {
      using Scalar = decltype(zero);
      if (detail::kind_of<Scalar> != request.scalar) return;
      call = [this, &plan, typed = make_problem(product, Scalar{1}, zero)] {
        detail::launch(Space(), typed, plan, {workspace_.data(), scratch_.data()});
      };
    });
    return call;
  }

  std::size_t operand_bytes_;
  Bytes floats_, doubles_, c_, workspace_, scratch_;
};

}  // namespace

void tune_this_device(std::ostream& out, const std::string& path, double seconds) {
  std::vector<std::string> types;
  for_each_tuned_scalar([&](auto /*zero*/, const char* name) { types.emplace_back(name); });
  if (types.empty())
    throw std::runtime_error("this build has no tuned scalar, so no plans to tune");
  const detail::Device device = detail::device_of(Space());
  const detail::Profile& start = detail::profile_for(device.name);
  // Operands well beyond the caches, and products of a few milliseconds at most.
  ProblemLimits limits = on_host ? ProblemLimits{32e6, 2e8} : ProblemLimits{1e9, 1.5e11};
  limits.bytes = std::min(limits.bytes, free_bytes() / 8);

  out << "Tuning for " << device.name << ", for about " << seconds << " seconds." << std::endl;
  const Tuning tuning = tune(device, start, {limits, types},
                             DeviceTimer(static_cast<std::size_t>(limits.bytes)), seconds);
  save_file(path, detail::format_profile(tuning.constants,
                                         std::string("oblong profile for ") + device.name));
  print_tuning(out, tuning);
  out << "\nSaved. To use it, set OBLONG_PROFILE=" << path << '\n';
}

}  // namespace oblong::bench
