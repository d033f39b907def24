// The order of timing, on a clock that the test sets.
#include "measure/interleaved_rounds.hpp"

#include <gtest/gtest.h>

#include <string>

#include "measure/sustained.hpp"

namespace oblong::bench {
namespace {

class InterleavedRounds : public testing::Test {
 protected:
  Call contender(char name, double seconds) {
    return [this, name, seconds] {
      order += name;
      now += seconds;
    };
  }

  std::string order;
  double now = 0;
  const Clock clock{[this](const Call& call, int calls) {
                      const double start = now;
                      for (int i = 0; i < calls; ++i) call();
                      return now - start;
                    },
                    0};
};

TEST_F(InterleavedRounds, ContendersAlternateAndASlowOneIsTimedOnce) {
  const auto times =
      time_interleaved({contender('a', 0.001), contender('S', 0.06), contender('b', 0.002)}, clock);
  std::string expected = "aSb";
  for (int round = 1; round < rounds; ++round) expected += "aabb";
  EXPECT_EQ(order, expected);
  EXPECT_NEAR(times.at(0).seconds, 0.001, 1e-9);
  EXPECT_NEAR(times.at(1).seconds, 0.06, 1e-9);
  EXPECT_NEAR(times.at(2).seconds, 0.002, 1e-9);
}

TEST_F(InterleavedRounds, AShortCallIsRepeatedAndAnOutlierIgnored) {
  const Call stumbling = [this] {
    now += order.size() == 50 ? 1 : 1e-5;
    order += 'a';
  };
  EXPECT_NEAR(time_interleaved({stumbling}, clock).at(0).seconds, 1e-5, 1e-9);
  EXPECT_GT(order.size(), 200U);
}

TEST_F(InterleavedRounds, TheNoiseIsTheDistanceBetweenTheQuartiles) {
  double sample = 0;
  const Clock slowing{[&](const Call& /*call*/, int /*calls*/) { return ++sample * 1e-3; }, 0};
  EXPECT_NEAR(time_interleaved({[] {}}, slowing).at(0).noise, (7.0 - 3) / 5, 1e-9);
}

using Sustained = InterleavedRounds;

TEST_F(Sustained, FillsTheSpanAndGivesTheMeanOfAThrottlingCall) {
  const Call throttling = [this] {
    order += 'a';
    now += now < 4 ? 1e-3 : 2e-3;
  };
  const Timing timing = time_sustained(throttling, clock, 10);
  EXPECT_NEAR(now, 10, 0.01);
  EXPECT_NEAR(timing.seconds, 10.0 / (4000 + 3000), 1e-6);
  EXPECT_GT(timing.noise, 0.3);
}

TEST_F(Sustained, SeldomWaitsForTheDevice) {
  int waits = 0;
  const auto counting = [&](const Call& call, int calls) {
    ++waits;
    return clock.time(call, calls);
  };
  EXPECT_NEAR(time_sustained(contender('a', 1e-5), {counting, 0}, 1).seconds, 1e-5, 1e-9);
  EXPECT_LT(waits, 20);
}

TEST_F(Sustained, ACallLongerThanTheSpanRunsOnce) {
  EXPECT_EQ(time_sustained(contender('a', 3), clock, 1).seconds, 3);
  EXPECT_EQ(order, "a");
}

}  // namespace
}  // namespace oblong::bench
