#include "support/route.hpp"

#include <cmath>
#include <oblong/explain.hpp>
#include <stdexcept>

#include "plan/describe.hpp"
#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"

namespace oblong::test {
namespace {

using detail::Variant;
using Host = Kokkos::DefaultHostExecutionSpace;
using Gpu = Kokkos::DefaultExecutionSpace;

// Of the first `count` cells. An input ends with its last element, where a memory checker sees any
// load beyond it.
template <class Space>
struct Copy {
  Copy(const Matrix& matrix, Index count, Index batch)
      : cells("cells", count),
        view(cells.data() + matrix.first,
             Kokkos::LayoutStride(matrix.rows / batch, matrix.row_stride, matrix.cols,
                                  matrix.col_stride)),
        batch_stride(matrix.rows / batch * matrix.row_stride) {
    Kokkos::deep_copy(cells, Kokkos::View<const float*, Host>(matrix.cells.data(), count));
  }

  Kokkos::View<float*, Space> cells;
  Kokkos::View<float**, Kokkos::LayoutStride, Space> view;
  Index batch_stride;
};

template <class Space>
void run(const Route& route, float alpha, const Matrix& a, const Matrix& b, float beta, Matrix& c,
         Index batch) {
  const Space space;
  const Copy<Space> A(a, a.end(), batch);
  const Copy<Space> B(b, b.end(), batch);
  const Copy<Space> C(c, static_cast<Index>(c.cells.size()), batch);
  detail::Lowered lowered =
      detail::lower(detail::make_call<Space>("test", "N", "N", A.view, B.view, C.view), true);
  if (batch > 1) {
    lowered.shape.batch = batch;
    lowered.a.batch_stride = (lowered.transposed ? B : A).batch_stride;
    lowered.b.batch_stride = (lowered.transposed ? A : B).batch_stride;
    lowered.c.batch_stride = C.batch_stride;
  }

  const bool tensor_cores = route.where == Route::gpu_tensor_cores;
  detail::Device device = detail::device_of(space);
  if (tensor_cores) device.engine = detail::Engine::wgmma;
  if (route.crowded) device.multiprocessors = 1;
  const detail::Plan plan =
      detail::make_plan({lowered.shape, sizeof(float), tensor_cores, route.variant}, device)
          .value();
  ASSERT_EQ(plan.variant, route.variant);
  ASSERT_TRUE(detail::launch(space, detail::make_problem(lowered, alpha, beta), plan));
  Kokkos::deep_copy(Kokkos::View<float*, Host>(c.cells.data(), c.cells.size()), C.cells);
}

}  // namespace

void EachRoute::SetUp() {
  const Kokkos::View<float**> input("input", 1, 1);
  const Kokkos::View<float**> output("output", 1, 1);
  if (GetParam().where == Route::gpu_tensor_cores &&
      !explain("N", "N", input, input, output).tensor_cores) {
    GTEST_SKIP() << "this GPU, or this build, has no tensor-core path";
  }
}

std::vector<Index> EachRoute::that_fit(std::vector<Index> panel_depths) {
  while (GetParam().where != Route::gpu_tensor_cores &&
         panel_depths.back() > detail::deepest_panel) {
    panel_depths.pop_back();
  }
  return panel_depths;
}

std::vector<Index> EachRoute::depths() {
  switch (GetParam().variant) {
    case Variant::small_k:
      return that_fit({1, 3, 4, 15, 16, 17, 31, 32, 33, 47, 48, 49, 60, 63, 64, 65, 80, 95, 96});
    case Variant::large_k:
      return {33, 47, 48, 49, 63, 64, 65, 96, 97, 129, 257, 700};
    default:
      return {1, 3, 4, 15, 16, 17, 31, 32, 33, 47, 48, 49, 63, 64, 65, 96, 97, 128, 129, 257};
  }
}

std::vector<Index> EachRoute::typical_depths() {
  if (GetParam().variant == Variant::small_k) return that_fit({28, 41, 57, 90});
  return {141};
}

Matrix EachRoute::multiply(float alpha, const Matrix& a, const Matrix& b, float beta, Matrix c,
                           Index batch) {
  const auto on_space = GetParam().where == Route::host ? run<Host> : run<Gpu>;
  on_space(GetParam(), alpha, a, b, beta, c, batch);
  return c;
}

Matrix EachRoute::multiply(const Matrix& a, const Matrix& b) {
  return multiply(1, a, b, 0, Matrix(a.rows, b.cols, Storage::rows, NAN));
}

std::vector<Route> all_routes() {
  std::vector<Route> routes;
  for (const auto where : {Route::host, Route::gpu_multiply_adds, Route::gpu_tensor_cores}) {
    if (where != Route::host && detail::is_host<Gpu>) continue;
    for (const Variant variant : {Variant::blocked, Variant::large_k, Variant::small_k}) {
      routes.push_back({where, variant, false});
      routes.push_back({where, variant, true});
    }
  }
  return routes;
}

std::string route_name(const testing::TestParamInfo<Route>& info) {
  const std::array<std::string, 3> places{"host_", "gpu_multiply_adds_", "gpu_tensor_cores_"};
  return places.at(info.param.where) + detail::name_of(info.param.variant) +
         (info.param.crowded ? "_crowded" : "");
}

}  // namespace oblong::test
