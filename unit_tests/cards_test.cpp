// Every kernel's needs against each card's limits, and the path that each card takes.
#include "support/cards.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <random>
#include <set>
#include <tuple>

#include "plan/each_kernel.hpp"
#include "plan/gpu_rates.hpp"
#include "support/matrix.hpp"

namespace oblong::test {
namespace {

using detail::Device;
using detail::Engine;
using detail::Hardware;
using detail::Limits;
using detail::Plan;
using detail::Request;

const Card& card_of(std::string_view key) {
  return *std::find_if(cards.begin(), cards.end(), [&](const Card& x) { return x.key == key; });
}

Device device_of(const Card& card) {
  Device device{card.name, detail::hardware_of({card.name, card.capability}, Hardware::hopper),
                card.multiprocessors};
  device.limits = card.limits();
  return device;
}

auto kernels_of(const Device& device, ScalarKind scalar) {
  std::set<std::tuple<detail::Variant, Engine, int, bool>> kernels;
  for (const auto& [k, plan] : plan_each_kernel(scalar, device))
    kernels.emplace(plan.variant, plan.engine, plan.size, plan.in_runs);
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
    request.runs = kind == 4 ? 1 + extent(8) : 1;
    request.shape.k *= request.runs;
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
    for (const auto& [k, plan] : plan_each_kernel(scalar, device)) {
      const int teams = resident_teams(plan.needs, device.limits);
      EXPECT_GE(teams, 1);
      EXPECT_GE(plan.needs.threads, 128) << "the plan states no needs";
      EXPECT_LE(teams * plan.needs.scratch_bytes, GetParam().scratch_kib * 1024);
      // CUDA's launch bounds count the threads of all the teams that a kernel asks for.
      EXPECT_LE(plan.needs.teams * plan.needs.threads, std::min(1024, GetParam().threads));
    }
  }
  EXPECT_GE(resident_teams(detail::add_slices_needs, device.limits), 1);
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
    ASSERT_GE(resident_teams(plan->needs, device.limits), 1) << trial;
    ASSERT_TRUE(plan->engine != Engine::dmma || takes_dmma(device.hardware)) << trial;
  }
  EXPECT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0) << "codes trap these";
}

INSTANTIATE_TEST_SUITE_P(, EachCard, testing::ValuesIn(cards),
                         [](const auto& info) { return info.param.key; });

TEST(Cards, AnH100HoldsAllTheTeamsThatEachKernelAsksFor) {
  const Device h100 = device_of(card_of("H100"));
  for (const ScalarKind scalar : all_scalars) {
    for (const auto& [k, plan] : plan_each_kernel(scalar, h100))
      EXPECT_EQ(resident_teams(plan.needs, h100.limits), plan.needs.teams);
  }
}

TEST(Cards, FewerTeamsAreCountedWhereScratchOrThreadsRunOut) {
  const detail::Needs five_of_32_kb{128, 32000, 5};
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
    EXPECT_LT(kernels_of(small, ScalarKind::float32).size(), all);
    std::mt19937_64 random(4);
    for (int trial = 0; trial < 300; ++trial) {
      for (const Plan& plan : all_plans(random_request(random), small)) {
        ASSERT_LE(plan.needs.threads, limits.team_threads);
        ASSERT_LE(plan.needs.scratch_bytes, limits.team_scratch_bytes);
      }
    }
    EXPECT_TRUE(make_plan({{4096, 4096, 4096, 1}, ScalarKind::float32}, small));
  }
}

Hardware path_of(const char* name, int capability, int float_over_double = 0) {
  return detail::hardware_of({name, capability, float_over_double}, Hardware::hopper);
}

TEST(Cards, TensorCoresAreTakenWhereTheirPublishedRatesPay) {
  EXPECT_EQ(path_of("NVIDIA A100", 80, 2), Hardware::ampere);
  for (const char* name : {"NVIDIA H100 PCIe", "NVIDIA H200 NVL", "NVIDIA GH200 480GB"})
    EXPECT_EQ(path_of(name, 90, 2), Hardware::hopper) << name;
  // Volta, Turing, the other Ampere cards, Ada, and Blackwell's consumer cards.
  for (const int capability : {70, 75, 86, 87, 89, 120, 121})
    EXPECT_EQ(path_of("", capability), Hardware::gpu) << capability;
  EXPECT_EQ(path_of("NVIDIA B300", 103), Hardware::ampere_bf16);
}

TEST(Cards, TheCardAndNotItsCapabilityDecidesOnFp64) {
  EXPECT_EQ(path_of("NVIDIA H800 PCIe", 90, 2), Hardware::hopper_bf16);
  for (const char* name : {"NVIDIA H20", "NVIDIA H20-3e", "NVIDIA H20 MIG 1g.12gb"})
    EXPECT_EQ(path_of(name, 90, 2), Hardware::gpu) << name;
  EXPECT_EQ(path_of("an unknown card", 90, 64), Hardware::hopper_bf16);
  EXPECT_EQ(path_of("an unknown card", 101, 64), Hardware::ampere_bf16);
}

TEST(Cards, FloatIsNotWidenedWhereFp64IsSlow) {
  const auto widens = [](const char* key) {
    const auto kernels = kernels_of(device_of(card_of(key)), ScalarKind::float32);
    return std::any_of(kernels.begin(), kernels.end(),
                       [](const auto& kernel) { return std::get<1>(kernel) == Engine::dmma; });
  };
  for (const char* key : {"A100", "H100", "H200", "B200"}) EXPECT_TRUE(widens(key)) << key;
  for (const char* key : {"T4", "A10", "L40S", "H800", "H20", "RTX5090"})
    EXPECT_FALSE(widens(key)) << key;
}

TEST(Cards, AGpuTakesTheNewestPathThatItCanRunAndThatWasBuilt) {
  EXPECT_EQ(path_of("NVIDIA B200", 100), Hardware::ampere) << "it has no wgmma";
  EXPECT_EQ(detail::hardware_of({"NVIDIA H100", 90}, Hardware::ampere), Hardware::ampere);
  EXPECT_EQ(detail::hardware_of({"NVIDIA H800", 90}, Hardware::ampere), Hardware::ampere_bf16);
  EXPECT_EQ(detail::hardware_of({"NVIDIA H100", 90}, Hardware::gpu), Hardware::gpu);
}

}  // namespace
}  // namespace oblong::test
