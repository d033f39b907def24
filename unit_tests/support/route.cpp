#include "support/route.hpp"

#include <cmath>
#include <oblong/oblong.hpp>
#include <set>

#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "support/launch_plan.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using detail::Plan;
namespace capability = detail::capability;
namespace variants = detail::variants;

// Of any variant.
std::vector<Plan> candidates(const Route& route, const detail::Shape& shape,
                             const detail::Device& device,
                             Index most_workspace = detail::most_workspace_bytes) {
  const bool alone = device.multiprocessors == 1;
  detail::Request request{shape, route.scalar, route.needs.has_any(capability::tensor_cores)};
  request.c_aligned = !alone;
  request.most_workspace = request.budget = most_workspace;
  if (route.needs_batch) {
    // Such plans serve any batch and any strides, but are listed only where they could win.
    request.shape.batch = 1000;
    request.b_along_batch = request.c_along_batch = alone;
    request.a_along_batch = alone || std::min(shape.m, shape.n) > 64;
  }
  return detail::all_plans(request, device, route.kernel);
}

// Of the ways to split k, the last has the most slices. Of updates, it has the most panels.
bool replaces(const Plan& later, const Plan& earlier) {
  const auto kernel = [](const Plan& x) {
    return std::tuple(x.tile.m, x.tile.n, x.tile.k, x.transposed, x.resources.threads,
                      x.resources.teams);
  };
  return kernel(later) == kernel(earlier) &&
         (later.slices != earlier.slices || later.teams != earlier.teams);
}

// Finds the variants that the kernel offers, by asking it about a few products on a device that has
// what it needs. Kernels that take no general product, as scale and SYRK, get no route.
void add_routes(std::vector<Route>& routes, Route route) {
  const detail::Device device{"", (route.on_host ? capability::cpu : capability::gpu) | route.needs,
                              64, detail::Simd::baseline};
  const auto offered = [&](Index k) { return candidates(route, {70, 60, k, 1}, device); };
  if (device.capabilities.has(capability::cpu | capability::gpu)) return;
  route.needs_batch = offered(13).empty();
  route.short_k = offered(Index{1} << 20).empty();
  if (route.needs.has(capability::cpu)) {
    for (const auto simd : {detail::Simd::baseline, detail::Simd::avx2, detail::Simd::avx512}) {
      route.simd = simd;
      routes.push_back(route);
    }
    return;
  }
  std::set<std::string_view> found;
  for (const Index k : {13, 5000}) {
    for (const Plan& plan : offered(k)) {
      route.variant = plan.variant;
      route.deep = plan.resources.deep;
      if (found.insert(plan.variant.name()).second) routes.push_back(route);
    }
  }
}

std::vector<Route> routes_of_registry() {
  std::vector<Route> routes;
  detail::for_each_kernel([&](auto spec) {
    for (const bool on_host : {true, false}) {
      if (!on_host && detail::is_host<Device>) continue;
      for (const ScalarKind scalar : all_scalars) {
        if (detail::is_compiled(scalar) && spec.takes(scalar))
          add_routes(routes, {spec.name, spec.needs, spec.superseded_by, scalar, on_host});
      }
    }
  });
  return routes;
}

// Hopper runs Ampere's BF16 kernels too, if it is planned without wgmma.
detail::Device device_for(const Route& route) {
  // NOLINTNEXTLINE(bugprone-branch-clone): the same only in a build without a GPU
  detail::Device device = route.on_host ? detail::device_of(Host()) : detail::device_of(Device());
  device.capabilities = device.capabilities.without(route.superseded_by);
  device.simd = route.simd;
  return device;
}

template <class Scalar, class Space>
int run(const Plan& plan, Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix& c,
        Index batch) {
  using Cells = Copy<Scalar, Space>;
  const Cells A(a, Cells::input);
  const Cells B(b, Cells::input);
  Cells C(c, Cells::output);
  const auto first = [batch](const Cells& cells, const Matrix& x) {
    return cells.view(x.rows / batch, x.row_stride, x.cols, x.col_stride);
  };
  detail::Lowered lowered =
      detail::lower(
          detail::make_call<Space>("test", "N", "N", first(A, a), first(B, b), first(C, c)), true)
          .product;
  const auto complete = [batch](auto& operand, const Matrix& x) {
    operand.batch_stride = batch == 1 ? 0 : x.rows / batch * x.row_stride;
  };
  lowered.shape.batch = batch;
  complete(lowered.a, a);
  complete(lowered.b, b);
  complete(lowered.c, c);
  lowered.a.conjugate = a.conjugate;
  lowered.b.conjugate = b.conjugate;

  const int refused = launch_plan(
      Space(), detail::make_problem(lowered, from_value<Scalar>(alpha), from_value<Scalar>(beta)),
      plan);
  C.copy_back(c);
  return refused;
}

}  // namespace

void EachRoute::SetUp() {
  if (!device_for(GetParam()).capabilities.has(GetParam().needs))
    GTEST_SKIP() << "this GPU, or this build, has no path on these tensor cores";
  if (GetParam().deep && device_for(GetParam()).limits.deep_scratch_bytes == 0)
    GTEST_SKIP() << "this Kokkos gives no deep scratch";
  if (GetParam().simd > detail::widest_simd())
    GTEST_SKIP() << "this processor, or this build, has no such vectors";
}

std::vector<Plan> EachRoute::plans(const detail::Shape& shape, Index most_workspace) {
  const Route& route = GetParam();
  const bool vectors = route.simd != detail::Simd::none;
  std::vector<Plan> plans;
  for (const bool second : {false, true}) {
    detail::Device device = device_for(route);
    if (vectors) device.threads = second ? 37 : 1;
    if (!vectors && second) device.multiprocessors = 1;
    const std::size_t earlier = plans.size();
    for (const Plan& plan : candidates(route, shape, device, most_workspace)) {
      if (!vectors && plan.variant != route.variant) continue;
      if (!vectors && plans.size() > earlier && replaces(plan, plans.back())) plans.pop_back();
      plans.push_back(plan);
    }
  }
  return plans;
}

std::vector<Index> EachRoute::depths() {
  std::vector<Index> depths;
  for (const Index k : {1,  2,  3,  4,  7,  8,  9,  15, 16, 17,  24,  25,  31, 32,
                        33, 47, 48, 49, 63, 64, 65, 96, 97, 128, 129, 257, 420}) {
    if (takes(k)) depths.push_back(k);
  }
  return depths;
}

std::vector<Index> EachRoute::typical_depths() {
  if (!GetParam().short_k) return {141};
  if (GetParam().variant == variants::update) return {13, 5, 27, 57};
  std::vector<Index> depths;
  for (const Index k : {13, 41, 57, 90}) {
    if (takes(k)) depths.push_back(k);
  }
  return depths;
}

Matrix EachRoute::multiply(Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix c,
                           Index batch) {
  const std::vector<Plan> choices = plans({a.rows / batch, b.cols, a.cols, batch});
  if (choices.empty()) throw std::logic_error("the route does not take this product");
  return multiply_by(choices[next_plan++ % choices.size()], alpha, a, b, beta, std::move(c), batch);
}

Matrix EachRoute::multiply_by(const Plan& plan, Value alpha, const Matrix& a, const Matrix& b,
                              Value beta, Matrix c, Index batch) {
  with_scalar(scalar(), [&](auto zero) {
    using Scalar = decltype(zero);
    if constexpr (detail::is_compiled(detail::kind_of<Scalar>)) {
      refused_tiles = (GetParam().on_host ? run<Scalar, Host>
                                          : run<Scalar, Device>)(plan, alpha, a, b, beta, c, batch);
    }
  });
  return c;
}

Matrix EachRoute::multiply(const Matrix& a, const Matrix& b) {
  return multiply(1, a, b, 0, Matrix(a.rows, b.cols, Storage::rows, NAN));
}

testing::AssertionResult EachRoute::is_plain(Value alpha, const Matrix& a, const Matrix& b,
                                             Value beta, const Matrix& c) {
  testing::AssertionResult result =
      same(multiply(alpha, a, b, beta, c), plain_product(alpha, a, b, beta, c, scalar()));
  return result << ", in " << c.rows << " x " << c.cols << " x " << a.cols << " with plan "
                << next_plan - 1;
}

int host_threads() { return detail::device_of(Host()).threads; }

bool splits_into_bf16(const Route& route) {
  return route.needs.has_any(capability::bf16_mma | capability::wgmma);
}

std::vector<Route> all_routes(const std::function<bool(const Route&)>& wanted) {
  static const std::vector<Route> all = routes_of_registry();
  std::vector<Route> routes;
  std::copy_if(all.begin(), all.end(), std::back_inserter(routes),
               [&](const Route& route) { return !wanted || wanted(route); });
  return routes;
}

std::string route_name(const testing::TestParamInfo<Route>& info) {
  const Route& route = info.param;
  std::array<std::string, 4> places{route.on_host ? "host_" : "gpu_", "cpu_baseline_", "cpu_avx2_",
                                    "cpu_avx512_"};
  std::string name = places.at(static_cast<int>(route.simd)).append(route.kernel);
  std::replace(name.begin(), name.end(), '/', '_');
  const std::string variant = route.variant.name();
  if (route.variant != variants::none && name.find(variant) == std::string::npos)
    name += "_" + variant;
  return name + "_" + name_of(route.scalar);
}

}  // namespace oblong::test
