// Apart from the products' calls, since each takes long to compile.
#include <oblong/orthonormalize.hpp>
#include <oblong/update_and_project.hpp>

#include "measure/our_call.hpp"

namespace oblong::bench {
namespace {

template <class Scalar, class Layout, class Basis = Scalar>
Call call_as(const BlockOperands& operands, const Options& options) {
  const auto V =
      Stored{operands.stored_v.bytes, operands.v.rows, operands.v.cols, 1}.as<Basis, Layout>();
  const auto W = operands.w.as<Scalar, Layout>();
  const auto C = operands.c.as<Scalar, Layout>();
  const auto R = operands.r.as<Scalar, Layout>();
  const auto G = operands.g.as<Scalar, Layout>();
  const Kokkos::View<int> status = operands.status;
  if (operands.shape.call == "orthonormalize")
    return [=] { orthonormalize(V, W, C, R, status, options); };
  return [=] { update_and_project(V, C, W, R, G, options); };
}

}  // namespace

OurCall our_call(const BlockOperands& operands, const Options& options) {
  Call call;
  with_layout(operands.shape, [&](auto layout) {
    with_scalar(operands.shape, [&](auto zero) {
      call = is_mixed(operands.shape)
                 ? call_as<double, decltype(layout), float>(operands, options)
                 : call_as<decltype(zero), decltype(layout)>(operands, options);
    });
  });
  return {call, call, operands.shape.call};
}

}  // namespace oblong::bench
