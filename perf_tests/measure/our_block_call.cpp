// Apart from the products' calls, since each takes long to compile.
#include <oblong/orthonormalize.hpp>
#include <oblong/update_and_project.hpp>

#include "measure/our_call.hpp"

namespace oblong::bench {
namespace {

template <class Scalar, class Layout>
Call call_as(const BlockOperands& operands, const Options& options) {
  const auto V = operands.v.as<Scalar, Layout>();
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
  with_scalar(operands.shape, [&](auto zero) {
    with_layout(operands.shape, [&](auto layout) {
      call = call_as<decltype(zero), decltype(layout)>(operands, options);
    });
  });
  return {call, call, operands.shape.call};
}

}  // namespace oblong::bench
