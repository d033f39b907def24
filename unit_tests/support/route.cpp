#include "support/route.hpp"

#include <cmath>
#include <oblong/oblong.hpp>

#include "plan/describe.hpp"
#include "plan/simd_plans.hpp"
#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "support/launch_plan.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

using detail::Engine;
using detail::Plan;
using detail::Variant;

using detail::Hardware;

// Hopper runs Ampere's BF16 kernels too, if it is planned as that.
Hardware hardware_for(Engine engine) {
  const Hardware own = detail::device_of(Device()).hardware;
  return engine == Engine::hmma ? std::min(own, Hardware::ampere_bf16) : own;
}

bool can_run(Engine engine) {
  const Hardware hardware = hardware_for(engine);
  if (engine == Engine::dmma) return takes_dmma(hardware);
  return engine == Engine::wgmma ? takes_wgmma(hardware)
                                 : engine != Engine::hmma || takes_bf16(hardware);
}

bool has_kernel(Engine engine, Variant variant) {
  if (variant == Variant::vectors) return engine == Engine::gpu_fma;
  if (variant == Variant::small_batch)
    return engine == Engine::gpu_fma || engine == Engine::host_fma;
  return !splits_into_bf16(engine) ||
         (variant != Variant::inner_product && variant != Variant::update);
}

std::vector<Plan> plans_in_vectors(const Route& route, const detail::Shape& shape) {
  std::vector<Plan> plans;
  detail::Device device = detail::device_of(Host());
  device.simd = route.simd;
  for (const int threads : {1, 37}) {
    device.threads = threads;
    for (const Plan& plan : detail::simd_plans({shape, route.scalar}, device, true))
      plans.push_back(plan);
  }
  return plans;
}

template <class Scalar, class Space>
void run(const Plan& plan, Value alpha, const Matrix& a, const Matrix& b, Value beta, Matrix& c,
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
  complete(lowered.a, lowered.transposed ? b : a);
  complete(lowered.b, lowered.transposed ? a : b);
  complete(lowered.c, c);
  lowered.a.conjugate = (lowered.transposed ? b : a).conjugate;
  lowered.b.conjugate = (lowered.transposed ? a : b).conjugate;

  launch_plan(Space(),
              detail::make_problem(lowered, from_value<Scalar>(alpha), from_value<Scalar>(beta)),
              plan);
  C.copy_back(c);
}

template <class Scalar, class Space>
void gram_on(char mode, Value alpha, const Matrix& a, Value beta, Matrix& c,
             const Options& options) {
  using Cells = Copy<Scalar, Space>;
  const Cells A(a, Cells::input);
  Cells C(c, Cells::output);
  gram(&mode, from_value<Scalar>(alpha), A.stored(a, mode), from_value<Scalar>(beta),
       C.stored(c, 'N'), options);
  C.copy_back(c);
}

template <class Scalar, class Space>
void in_place_on(char mode, Value alpha, Matrix& v, const Matrix& q, const Options& options) {
  using Cells = Copy<Scalar, Space>;
  Cells V(v, Cells::output);
  const Cells Q(q, Cells::input);
  multiply_in_place(&mode, from_value<Scalar>(alpha), V.stored(v, 'N'), Q.stored(q, mode), options);
  V.copy_back(v);
}

template <class Scalar, class Space>
void call(const std::string& modes, Value alpha, const Matrix& a, const Matrix& b, Value beta,
          Matrix& c, const Options& options) {
  using Cells = Copy<Scalar, Space>;
  const Cells A(a, Cells::input);
  const Cells B(b, Cells::input);
  Cells C(c, Cells::output);
  gemm(modes.data(), modes.data() + 1, from_value<Scalar>(alpha), A.stored(a, modes[0]),
       B.stored(b, modes[1]), from_value<Scalar>(beta), C.stored(c, 'N'), options);
  C.copy_back(c);
}

}  // namespace

void EachRoute::SetUp() {
  if (!can_run(GetParam().engine))
    GTEST_SKIP() << "this GPU, or this build, has no path on these tensor cores";
  if (GetParam().simd > detail::widest_simd())
    GTEST_SKIP() << "this processor, or this build, has no such vectors";
}

std::vector<Plan> EachRoute::plans(const detail::Shape& shape) {
  const Route& route = GetParam();
  if (route.engine == Engine::simd) return plans_in_vectors(route, shape);
  detail::Device device =
      // NOLINTNEXTLINE(bugprone-branch-clone): the same only in a build without a GPU
      route.engine == Engine::host_fma ? detail::device_of(Host()) : detail::device_of(Device());
  if (route.engine == Engine::hmma) device.hardware = hardware_for(route.engine);
  std::vector<Plan> plans;
  for (const int multiprocessors : {device.multiprocessors, 1}) {
    device.multiprocessors = multiprocessors;
    const std::size_t earlier = plans.size();
    detail::Request request{shape, route.scalar, uses_tensor_cores(route.engine)};
    request.c_aligned = multiprocessors > 1;
    if (route.variant == Variant::small_batch) {
      // Its plans serve any batch and any strides, but are listed only where they could win.
      request.shape.batch = 1000;
      request.b_along_batch = request.c_along_batch = multiprocessors == 1;
      request.a_along_batch = multiprocessors == 1 || std::min(shape.m, shape.n) > 64;
    }
    for (const Plan& plan : detail::all_plans(request, device)) {
      if (plan.engine != route.engine || plan.variant != route.variant) continue;
      // Of the ways to split k, keep the one with the most slices. Of updates, that of most strips.
      if (plans.size() > earlier && plans.back().size == plan.size &&
          plans.back().swapped == plan.swapped && plans.back().tile.n == plan.tile.n &&
          (route.variant != Variant::vectors || plans.back().crew == plan.crew))
        plans.pop_back();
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
  if (!has_short_k(GetParam())) return {141};
  if (GetParam().variant == Variant::update) return {13, 5, 27, 57};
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
  return multiply_by(choices[turn++ % choices.size()], alpha, a, b, beta, std::move(c), batch);
}

Matrix EachRoute::multiply_by(const Plan& plan, Value alpha, const Matrix& a, const Matrix& b,
                              Value beta, Matrix c, Index batch) {
  with_scalar(scalar(), [&](auto zero) {
    using Scalar = decltype(zero);
    if constexpr (detail::is_compiled(detail::kind_of<Scalar>)) {
      const bool on_host = plan.engine == Engine::host_fma || plan.engine == Engine::simd;
      (on_host ? run<Scalar, Host> : run<Scalar, Device>)(plan, alpha, a, b, beta, c, batch);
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
  return result << ", in " << c.rows << " x " << c.cols << " x " << a.cols << " at turn "
                << turn - 1;
}

int host_threads() { return detail::device_of(Host()).threads; }

bool has_short_k(const Route& route) {
  return route.variant == Variant::small_k || route.variant == Variant::update ||
         route.variant == Variant::small_batch;
}

std::vector<Route> all_routes(const std::function<bool(const Route&)>& wanted) {
  std::vector<Route> routes;
  for (const Engine engine :
       {Engine::host_fma, Engine::gpu_fma, Engine::wgmma, Engine::dmma, Engine::hmma}) {
    if (engine != Engine::host_fma && detail::is_host<Device>) continue;
    for (const ScalarKind scalar : all_scalars) {
      if (!detail::is_compiled(scalar) || (splits_into_bf16(engine) && !is_single_kind(scalar)))
        continue;
      for (const Variant variant :
           {Variant::blocked, Variant::large_k, Variant::small_k, Variant::inner_product,
            Variant::update, Variant::vectors, Variant::small_batch}) {
        if (!has_kernel(engine, variant)) continue;
        if (!wanted || wanted({engine, variant, scalar}))
          routes.push_back({engine, variant, scalar});
      }
    }
  }
  for (const auto simd : {detail::Simd::baseline, detail::Simd::avx2, detail::Simd::avx512}) {
    for (const ScalarKind scalar : all_scalars) {
      const Route route{Engine::simd, Variant::blocked, scalar, simd};
      if (detail::is_compiled(scalar) && (!wanted || wanted(route))) routes.push_back(route);
    }
  }
  return routes;
}

std::string route_name(const testing::TestParamInfo<Route>& info) {
  const std::array<std::string, 4> vectors{"", "cpu_baseline_", "cpu_avx2_", "cpu_avx512_"};
  if (info.param.engine == Engine::simd)
    return vectors.at(static_cast<int>(info.param.simd)) + name_of(info.param.scalar);
  const std::array<std::string, 5> engines{"host_", "gpu_fma_", "gpu_wgmma_", "gpu_dmma_",
                                           "gpu_hmma_"};
  return engines.at(static_cast<int>(info.param.engine)) + detail::name_of(info.param.variant) +
         "_" + name_of(info.param.scalar);
}

Matrix call_gram(ScalarKind scalar, bool on_host, char mode, Value alpha, const Matrix& a,
                 Value beta, Matrix c, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? gram_on<Scalar, Host> : gram_on<Scalar, Device>)(mode, alpha, a, beta, c, options);
  });
  return c;
}

Matrix call_in_place(ScalarKind scalar, bool on_host, char mode, Value alpha, Matrix v,
                     const Matrix& q, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? in_place_on<Scalar, Host> : in_place_on<Scalar, Device>)(mode, alpha, v, q, options);
  });
  return v;
}

Matrix call_gemm(ScalarKind scalar, bool on_host, const std::string& modes, Value alpha,
                 const Matrix& a, const Matrix& b, Value beta, Matrix c, const Options& options) {
  with_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    (on_host ? call<Scalar, Host> : call<Scalar, Device>)(modes, alpha, a, b, beta, c, options);
  });
  return c;
}

}  // namespace oblong::test
