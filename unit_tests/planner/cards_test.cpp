// Every kernel's needs against each card's limits, and the path that each card takes.
#include "support/cards.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <random>
#include <set>
#include <tuple>

#include "plan/gpu_rates.hpp"
#include "plan/plan.hpp"
#include "support/matrix.hpp"

namespace oblong::test {
namespace {

namespace capability = detail::capability;
using detail::Capabilities;
using detail::Device;
using detail::Limits;
using detail::Plan;
using detail::Request;

const Card& card_of(std::string_view key) {
  return *std::find_if(cards.begin(), cards.end(), [&](const Card& x) { return x.key == key; });
}

Device device_of(const Card& card) {
  Device device{card.name,
                detail::capabilities_of({card.name, card.capability}, capability::hopper),
                card.multiprocessors};
  device.limits = card.limits();
  return device;
}

auto kernels_of(const Device& device, ScalarKind scalar) {
  std::set<std::tuple<std::string_view, int, int, int, int, bool>> kernels;
  for (const auto& [shape, plan] : plan_each_kernel(scalar, device)) {
    kernels.emplace(plan.kernel, plan.tile.m, plan.tile.n, plan.tile.k, plan.resources.teams,
                    plan.adds_batch);
  }
  return kernels;
}

// Single products, Gram matrices, batches in both orders and products in two levels of k.
Request random_request(std::mt19937_64& random) {
  const auto extent = [&](int most_bits) {
    return 1 + static_cast<Index>(random() % (std::uint64_t{2} << random() % most_bits));
  };
  Request request{{extent(14), extent(14), extent(24), 1}, all_scalars.at(random() % 4)};
  request.tensor_cores = random() % 4 != 0;
  request.a_along_k = random() % 2 == 0;
  request.b_along_k = random() % 2 == 0;
  request.c_aligned = random() % 2 == 0;
  const auto kind = random() % 5;
  if (kind == 1 || kind == 2) {
    request.shape = {extent(6), extent(6), extent(8), 1 + extent(16)};
    request.a_along_batch = request.b_along_batch = request.c_along_batch = kind == 2;
  } else if (kind > 2) {
    request.shape.m = request.shape.n = extent(8);
    request.one_input = request.upper_only = true;
    request.segments = kind == 4 ? 1 + extent(8) : 1;
    request.shape.k *= request.segments;
  }
  return request;
}

class EachCard : public testing::TestWithParam<Card> {};

TEST_P(EachCard, RunsEveryKernelOfItsPath) {
  const Device device = device_of(GetParam());
  Device unlimited = device;
  unlimited.limits = {};
  for (const ScalarKind scalar : all_scalars) {
    EXPECT_EQ(kernels_of(device, scalar), kernels_of(unlimited, scalar));
    for (const auto& [shape, plan] : plan_each_kernel(scalar, device)) {
      if (plan.kernel == detail::ScaleSpec::name) continue;  // it has no teams
      const int teams = resident_teams(plan.resources, device.limits);
      EXPECT_GE(teams, 1);
      EXPECT_GE(plan.resources.threads, 128) << "the plan states no resources";
      EXPECT_LE(teams * plan.resources.scratch_bytes, GetParam().scratch_kib * 1024);
      // CUDA's launch bounds count the threads of all the teams that a kernel asks for.
      EXPECT_LE(plan.resources.teams * plan.resources.threads, std::min(1024, GetParam().threads));
    }
  }
  EXPECT_GE(resident_teams(detail::add_slices_resources, device.limits), 1);
  EXPECT_GE(resident_teams({detail::generic_threads, detail::generic_scratch_bytes}, device.limits),
            1);
}

TEST_P(EachCard, HasAPlanThatItCanLaunchForEveryProblem) {
  const Device device = device_of(GetParam());
  std::mt19937_64 random(3);
  std::feclearexcept(FE_ALL_EXCEPT);
  for (int trial = 0; trial < 1000; ++trial) {
    const std::optional<Plan> plan = make_plan(random_request(random), device);
    ASSERT_TRUE(plan) << trial;
    ASSERT_GE(resident_teams(plan->resources, device.limits), 1) << trial;
    ASSERT_TRUE(device.capabilities.has(plan->needs)) << trial;
  }
  EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0) << "codes trap these";
}

INSTANTIATE_TEST_SUITE_P(, EachCard, testing::ValuesIn(cards),
                         [](const auto& info) { return info.param.key; });

TEST(Cards, AnH100HoldsAllTheTeamsThatEachKernelAsksFor) {
  const Device h100 = device_of(card_of("H100"));
  for (const ScalarKind scalar : all_scalars) {
    for (const auto& [shape, plan] : plan_each_kernel(scalar, h100))
      EXPECT_EQ(resident_teams(plan.resources, h100.limits), plan.resources.teams);
  }
}

TEST(Cards, FewerTeamsAreCountedWhereScratchOrThreadsRunOut) {
  const detail::Resources five_of_32_kb{128, 32000, 5};
  EXPECT_EQ(resident_teams(five_of_32_kb, card_of("A100").limits()), 4);
  EXPECT_EQ(resident_teams(five_of_32_kb, card_of("L40S").limits()), 2);
  EXPECT_EQ(resident_teams(five_of_32_kb, card_of("T4").limits()), 1);
  EXPECT_EQ(resident_teams({384, 100, 4}, card_of("T4").limits()), 2);
}

TEST(Cards, AKernelThatDoesNotFitIsNeitherPlannedNorPrepared) {
  for (const Limits& limits : {Limits{1024, 24 << 10}, Limits{128, 48 << 10}}) {
    Device small = device_of(card_of("H100"));
    const std::size_t all = kernels_of(small, ScalarKind::float32).size();
    small.limits = limits;
    small.limits.deep_scratch_bytes = 0;
    EXPECT_LT(kernels_of(small, ScalarKind::float32).size(), all);
    std::mt19937_64 random(4);
    for (int trial = 0; trial < 300; ++trial) {
      for (const Plan& plan : all_plans(random_request(random), small)) {
        ASSERT_LE(plan.resources.threads, limits.team_threads);
        ASSERT_LE(plan.resources.scratch_bytes, limits.team_scratch_bytes);
      }
    }
    EXPECT_TRUE(make_plan({{4096, 4096, 4096, 1}, ScalarKind::float32}, small));
  }
}

Capabilities path_of(const char* name, int version, int float_over_double = 0) {
  return detail::capabilities_of({name, version, float_over_double}, capability::hopper);
}

TEST(Cards, TensorCoresAreTakenWhereTheirPublishedRatesPay) {
  EXPECT_EQ(path_of("NVIDIA A100", 80, 2), capability::ampere);
  for (const char* name : {"NVIDIA H100 PCIe", "NVIDIA H200 NVL", "NVIDIA GH200 480GB"})
    EXPECT_EQ(path_of(name, 90, 2), capability::hopper) << name;
  // Volta, Turing, the other Ampere cards, Ada, and Blackwell's consumer cards.
  for (const int version : {70, 75, 86, 87, 89, 120, 121})
    EXPECT_EQ(path_of("", version), capability::gpu) << version;
  EXPECT_EQ(path_of("NVIDIA B300", 103), without_fp64(capability::ampere));
}

TEST(Cards, TheCardAndNotItsCapabilityDecidesOnFp64) {
  EXPECT_EQ(path_of("NVIDIA H800 PCIe", 90, 2), without_fp64(capability::hopper));
  for (const char* name : {"NVIDIA H20", "NVIDIA H20-3e", "NVIDIA H20 MIG 1g.12gb"})
    EXPECT_EQ(path_of(name, 90, 2), capability::gpu) << name;
  EXPECT_EQ(path_of("an unknown card", 90, 64), without_fp64(capability::hopper));
  EXPECT_EQ(path_of("an unknown card", 101, 64), without_fp64(capability::ampere));
}

TEST(Cards, FloatIsNotWidenedWhereFp64IsSlow) {
  const auto widens = [](const char* key) {
    const auto kernels = kernels_of(device_of(card_of(key)), ScalarKind::float32);
    return std::any_of(kernels.begin(), kernels.end(),
                       [](const auto& kernel) { return std::get<0>(kernel).find("dmma/") == 0; });
  };
  for (const char* key : {"A100", "H100", "H200", "B200"}) EXPECT_TRUE(widens(key)) << key;
  for (const char* key : {"T4", "A10", "L40S", "H800", "H20", "RTX5090"})
    EXPECT_FALSE(widens(key)) << key;
}

TEST(Cards, AGpuTakesTheNewestPathThatItCanRunAndThatWasBuilt) {
  EXPECT_EQ(path_of("NVIDIA B200", 100), capability::ampere) << "it has no wgmma";
  EXPECT_EQ(detail::capabilities_of({"NVIDIA H100", 90}, capability::ampere), capability::ampere);
  EXPECT_EQ(detail::capabilities_of({"NVIDIA H800", 90}, capability::ampere),
            without_fp64(capability::ampere));
  EXPECT_EQ(detail::capabilities_of({"NVIDIA H100", 90}, capability::gpu), capability::gpu);
}

}  // namespace
}  // namespace oblong::test
