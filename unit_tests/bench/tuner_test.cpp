// The tuner, on an imagined GPU whose times follow a profile that the tuner does not know.
#include "tune/tuner.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <thread>

#include "plan/profile_file.hpp"

namespace oblong::bench {
namespace {

constexpr detail::Device gpu{"H100", detail::capability::hopper, 132};
constexpr ProblemLimits limits{1e9, 1e11};

double mean_regret(const Tuning& tuning, std::vector<double> Regrets::*which) {
  std::vector<double> all;
  for (const auto& [kind, regrets] : tuning.held_out)
    all.insert(all.end(), (regrets.*which).begin(), (regrets.*which).end());
  return std::accumulate(all.begin(), all.end(), 0.0) / static_cast<double>(all.size());
}

TEST(Tuner, LearnsWhatIsSlowOnThisDeviceAndLeavesAloneWhatItCannotTime) {
  const detail::Profile& start = detail::builtin_profile(gpu.name);
  const detail::ConstantTable usual = start.constants();
  const detail::Profile truth(detail::overlaid(usual, {{"dmma.rate", usual.at("dmma.rate") / 5}}));
  // The tuner takes problems until its time is up, so this bounds how many it must fit.
  const auto time = [&](const TuningProblem& problem, const std::vector<detail::Plan>& plans) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    std::vector<double> times(plans.size());
    std::transform(plans.begin(), plans.end(), times.begin(), [&](const detail::Plan& plan) {
      return 3000 + modelled_nanoseconds(plan, problem.request, gpu, truth);
    });
    return times;
  };
  const Tuning tuning = tune(gpu, start, {limits, {"float", "double"}}, time, 5);
  EXPECT_LT(mean_regret(tuning, &Regrets::after), mean_regret(tuning, &Regrets::before) / 2);
  EXPECT_LT(tuning.constants.at("dmma.rate"), usual.at("dmma.rate") / 1.5);
  for (const char* name : {"simd.call", "split_float/hmma_blocked.rate"})
    EXPECT_EQ(tuning.constants.at(name), usual.at(name)) << name;
}

TEST(Tuner, EveryProblemLiesWithinItsOperands) {
  for (const ProblemLimits& each : {limits, ProblemLimits{1e6, 1e7}}) {
    RandomProblems problems(each, {"float", "double", "cfloat", "cdouble"});
    for (int trial = 0; trial < 5000; ++trial) {
      const auto [kind, product, request] = problems.next();
      const auto [m, n, k, batch] = product.shape;
      const auto span = [&, batch = batch](detail::Index rows, detail::Index down,
                                           detail::Index cols, detail::Index across,
                                           detail::Index next) {
        return static_cast<double>((rows - 1) * down + (cols - 1) * across + (batch - 1) * next +
                                   1);
      };
      const auto& [shape, a, b, c, adds] = product;
      ASSERT_LE(std::max({span(m, a.line_stride, k, a.k_stride, a.batch_stride),
                          span(n, b.line_stride, k, b.k_stride, b.batch_stride),
                          span(m, c.row_stride, n, c.col_stride, c.batch_stride)}),
                each.bytes / bytes_of(request.scalar))
          << kind << ", trial " << trial;
    }
  }
}

}  // namespace
}  // namespace oblong::bench
