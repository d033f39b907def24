// What every kernel of the registry must keep to, whatever its family.
#include <gtest/gtest.h>

#include <set>

#include "plan/describe.hpp"
#include "plan/profile.hpp"
#include "support/route.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
namespace capability = detail::capability;

template <class Spec>
detail::Device device_for(Spec /*spec*/) {
  const detail::Capabilities kind =
      Spec::needs.has(capability::cpu) ? capability::cpu : capability::gpu;
  return {"", kind | Spec::needs, 64, detail::Simd::baseline};
}

TEST(Registry, NoTwoKernelsShareAName) {
  std::set<std::string_view> names;
  detail::for_each_kernel(
      [&](auto spec) { EXPECT_TRUE(names.insert(spec.name).second) << spec.name; });
}

TEST(Registry, EveryKernelIsPreparedAndExplainedForEachScalarThatItTakes) {
  detail::for_each_kernel([](auto spec) {
    const detail::Device device = device_for(spec);
    for (const ScalarKind scalar : all_scalars) {
      bool prepared = false;
      for (const auto& [shape, plan] : plan_each_kernel(scalar, device)) {
        if (plan.kernel != spec.name) continue;
        prepared = true;
        EXPECT_NE(describe(shape, plan, device).reason,
                  describe(shape, Plan{{detail::variants::generic}, {}, {}, {}}, device).reason)
            << spec.name;
      }
      EXPECT_EQ(prepared, spec.takes(scalar)) << spec.name << ", " << name_of(scalar);
    }
  });
}

TEST(Registry, EveryKernelOfThisBuildHasARoute) {
  std::set<std::string_view> routed;
  bool has_gpu = false;
  for (const Route& route : all_routes()) {
    routed.insert(route.kernel);
    has_gpu = has_gpu || !route.on_host;
  }
  // These take no general product. The tests of gemm's rules, of gram and of the formats reach
  // them.
  routed.insert({detail::ScaleSpec::name, detail::DmmaSyrkSpec::name, detail::HalfSpec::name});
  detail::for_each_kernel([&](auto spec) {
    const bool is_for_this_build = has_gpu || !spec.needs.has(capability::gpu);
    if (is_for_this_build && (spec.takes(ScalarKind::float32) || spec.takes(ScalarKind::float64))) {
      EXPECT_EQ(routed.count(spec.name), 1U) << spec.name;
    }
  });
}

TEST(Registry, ACOfColumnsGetsTheTransposedPlanOfACOfRows) {
  const detail::Device h100{"H100", capability::hopper, 132};
  for (const detail::Shape& shape :
       {detail::Shape{900, 40, 70000, 1}, {7, 500000, 9, 1}, {3000, 2000, 48, 1}}) {
    const detail::Request rows{shape, ScalarKind::float32};
    const Plan plan = make_plan(rows, h100).value();
    const Plan other = make_plan(transposed_request(rows), h100).value();
    EXPECT_EQ(plan.kernel, other.kernel);
    EXPECT_EQ(plan.workspace_bytes, other.workspace_bytes);
    EXPECT_NE(plan.transposed, other.transposed);
  }
}

}  // namespace
}  // namespace oblong::test
