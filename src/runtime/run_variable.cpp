// The compiled side of a VariableBatch.
#include <oblong/detail/dispatch.hpp>
#include <string>

#include "arch/spaces.hpp"
#include "kernels/variable/launch.hpp"
#include "plan/budget.hpp"
#include "runtime/device.hpp"
#include "runtime/prepare.hpp"
#include "runtime/reach.hpp"

namespace oblong::detail {
namespace {

Call call_of(const StridedBatch& batch, ScalarKind scalar) {
  const auto bytes = static_cast<std::size_t>(bytes_of(scalar));
  const auto operand = [&](const char* role, const MatrixRef& x, std::size_t stride) {
    return Operand{
        role,  x.data,  3,      {batch.count, x.rows, x.cols}, {stride, x.row_stride, x.col_stride},
        bytes, nullptr, nullptr};
  };
  return {"oblong::batched_gemm",
          &batch.mode_a,
          &batch.mode_b,
          operand("A", batch.first.a, batch.a_stride),
          operand("B", batch.first.b, batch.b_stride),
          operand("C", batch.first.c, batch.c_stride),
          scalar,
          false,
          bytes,
          Operation::batched};
}

// A VariableBatch never needs workspace, and adds no allocation to a graph.
template <class Space, class Scalar>
bool run_strided(const Space& space, const StridedBatch& batch, Scalar alpha, Scalar beta,
                 Options options) try {
  Call call = call_of(batch, kind_of<Scalar>);
  call.kinds = {call.scalar, call.scalar, call.scalar, call.scalar};
  if (!has_own_workspace(options) && is_captured(space)) options.workspace = &call;  // of no bytes
  run_tuned(space, call, alpha, beta, options);
  return true;
} catch (const Refusal&) {
  return false;
}

}  // namespace

template <class Space>
void check_variable_call(const Space& space, const Unfit& unfit, const void* list) {
  constexpr const char* name = "oblong::batched_gemm";
  require_kokkos(name);
  if (unfit.name != nullptr) throw Error(name + (": " + cause_of(unfit)) + ".");
  const DriverScope<Space> scope(&space);
  if (const auto gpu = foreign_gpu(space, list))
    throw Error(name + (": " + on_foreign_gpu("the batch", *gpu)) + ".");
}

template <class Space>
void check_variable_reach(const Space& space, const ProductRef* products, std::size_t count) {
  const DriverScope<Space> scope(&space);
  for (std::size_t i = 0; i < count; ++i) {
    const auto& [a, b, c] = products[i];
    for (const auto& [role, matrix] : {std::pair("A", a), std::pair("B", b), std::pair("C", c)}) {
      if (matrix.rows == 0 || matrix.cols == 0) continue;
      if (const auto gpu = foreign_gpu(space, matrix.data)) {
        throw Error("oblong::VariableBatch, product " + std::to_string(i) + ": " +
                    on_foreign_gpu(role, *gpu) + ".");
      }
    }
  }
}

template <class Space>
bool prepare_variable_tiles(const Space& space) {
  const DriverScope<Space> scope(&space);
  Call call = call_of({}, ScalarKind::float32);
  call.name = "oblong::VariableBatch";
  prepare(space, call);
  const Device device = device_of(space);
  return device.simd != Simd::none || device.capabilities.has(capability::fp64_mma);
}

template <class Space, class Scalar>
bool run_tuned(const Space& space, const TunedBatch& batch, Scalar alpha, Scalar beta,
               const Options& options) {
  if (batch.strided.count > 0 && run_strided(space, batch.strided, alpha, beta, options))
    return true;
  if (batch.tile_count == 0 || alpha == Scalar{}) return false;
  if constexpr (is_host<Space>) {
    const Device device = device_of(space);
    launch_variable_simd(space, batch, device.simd, device.threads, alpha, beta);
    return true;
  } else if constexpr (built_for<Space>().has(capability::fp64_mma)) {
    const DriverScope<Space> scope(&space);
    if (options.tensor_cores) launch_variable_dmma(space, batch, alpha, beta);
    return options.tensor_cores;
  } else {
    return false;
  }
}

#define OBLONG_INSTANTIATE(Space, Scalar) \
  template bool run_tuned(const Space&, const TunedBatch&, Scalar, Scalar, const Options&);
#define OBLONG_INSTANTIATE_ON(Space)                                          \
  OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)                           \
  template bool prepare_variable_tiles(const Space&);                         \
  template void check_variable_call(const Space&, const Unfit&, const void*); \
  template void check_variable_reach(const Space&, const ProductRef*, std::size_t);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
