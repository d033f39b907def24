#include "measure/overhead.hpp"

#include <oblong/gemm.hpp>
#include <ostream>

#include "io/text.hpp"
#include "measure/clock.hpp"
#include "measure/operands.hpp"
#include "measure/our_call.hpp"

namespace oblong::bench {
namespace {

struct Empty {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type& /*team*/) const {}
};

// Few enough calls for the device's queue to hold, so that the host never waits for it.
double time_queueing(const Call& call, int calls) {
  constexpr int burst = 100;
  double seconds = 0;
  for (int i = 0; i < calls; ++i) {
    Kokkos::fence();
    const Kokkos::Timer timer;
    for (int j = 0; j < burst; ++j) call();
    seconds += timer.seconds();
  }
  Kokkos::fence();
  return seconds / burst;
}

}  // namespace

void print_overhead(std::ostream& out, const Settings& settings) {
  const Options options = options_of(settings);
  const Call empty = [] {
    Kokkos::parallel_for("oblong_bench::empty", Kokkos::TeamPolicy<>(1, 1), Empty{});
  };
  out << "The host's time for a 16 x 16 x 16 call on " << Space::name() << '\n';
  for (const char* type : {"float", "double", "cfloat", "cdouble"}) {
    const Operands operands({"", "", type, "left", "NN", 16, 16, 16});
    operands.pass_to([&](const char* mode_a, const char* mode_b, const auto& A, const auto& B,
                         auto beta, const auto& C) {
      const Call ours = [&] { oblong::gemm(mode_a, mode_b, 1, A, B, beta, C, options); };
      ours();
      empty();
      const std::vector<Timing> times = time_interleaved({ours, empty}, {time_queueing, 0});
      out << formatted("  %.2f us, ", times[0].seconds * 1e6)
          << formatted("%.2f times", times[0].seconds / times[1].seconds)
          << formatted(" an empty TeamPolicy launch (%.2f us): ", times[1].seconds * 1e6) << type
          << '\n';
    });
  }
}

}  // namespace oblong::bench
