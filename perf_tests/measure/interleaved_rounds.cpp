#include "measure/interleaved_rounds.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>

namespace oblong::bench {
namespace {

using Samples = std::vector<double>;

// Files each run under its name, which is the contender's number.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(std::vector<Samples>& samples) : samples_(samples) {}

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      samples_.at(std::stoul(run.run_name.function_name)).push_back(run.real_accumulated_time);
    }
  }

 private:
  std::vector<Samples>& samples_;
};

double take_sample(const Call& call, const Samples& earlier, const Clock& clock) {
  std::this_thread::sleep_for(std::chrono::duration<double>(clock.pause_seconds));
  if (earlier.empty()) return clock.time(call, 1);
  // Short calls are repeated until the clock resolves them. As many untimed ones go first: the host
  // is slow after its pause, and must get ahead so that the timed ones are queued behind work.
  constexpr double least_seconds = 3e-4;
  const auto calls = static_cast<int>(std::clamp(least_seconds / earlier.back(), 1.0, 1000.0));
  for (int i = 0; i < calls; ++i) call();
  return clock.time(call, calls) / calls;
}

}  // namespace

Timing timing_of(Samples samples) {
  std::sort(samples.begin(), samples.end());
  const auto quartile = [&](std::size_t i) { return samples[i * samples.size() / 4]; };
  return {quartile(2), (quartile(3) - quartile(1)) / quartile(2)};
}

std::vector<Timing> time_interleaved(const std::vector<Call>& contenders, const Clock& clock) {
  std::vector<Samples> samples(contenders.size());
  Collector collector(samples);
  for (int round = 0; round < rounds; ++round) {
    bool any = false;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      if (round > 0 && samples[i].front() > clock.slow_seconds) continue;
      const auto sample = [&, i](benchmark::State& state) {
        while (state.KeepRunning()) {
          state.SetIterationTime(take_sample(contenders[i], samples[i], clock));
        }
      };
      benchmark::RegisterBenchmark(std::to_string(i).c_str(), sample)
          ->UseManualTime()
          ->Iterations(1)
          ->Repetitions(1);
      any = true;
    }
    if (any) benchmark::RunSpecifiedBenchmarks(&collector, "all");
    benchmark::ClearRegisteredBenchmarks();
  }
  std::vector<Timing> timings(samples.size());
  std::transform(samples.begin(), samples.end(), timings.begin(), timing_of);
  return timings;
}

}  // namespace oblong::bench
