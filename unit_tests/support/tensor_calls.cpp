#include <oblong/batched_gemm.hpp>
#include <oblong/gram.hpp>
#include <oblong/mode_product.hpp>

#include "problem/lower.hpp"
#include "runtime/device.hpp"
#include "support/launch_plan.hpp"
#include "support/tensor.hpp"
#include "support/views.hpp"

namespace oblong::test {
namespace {

const Indices all_eight{0, 1, 2, 3, 4, 5, 6, 7};

// Of the tensor's `indices`, in that order. One that it lacks has an extent of 1.
template <class Data, class Scalar, class Space>
auto view_of(const Copy<Scalar, Space>& cells, const Tensor& x, const Indices& indices) {
  Kokkos::LayoutStride layout;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const bool has = indices[i] < static_cast<Index>(x.extents.size());
    layout.dimension[i] = has ? x.extents[indices[i]] : 1;
    layout.stride[i] = has ? x.strides[indices[i]] : 1;
  }
  return Kokkos::View<Data, Kokkos::LayoutStride, Space>(cells.data(), layout);
}

// Calls `use` with the copies of two inputs and of the output, which is then read back.
template <class Use>
void with_copies(const Setting& setting, const Tensor& a, const Tensor& b, Tensor& c,
                 const Use& use) {
  const auto run = [&](auto in, auto out, auto space) {
    using In = Copy<decltype(in), decltype(space)>;
    using Out = Copy<decltype(out), decltype(space)>;
    Out output(c.memory, Out::output);
    use(in, out, In(a.memory, In::input), In(b.memory, In::input), output);
    output.copy_back(c.memory);
  };
  const auto run_somewhere = [&](auto in, auto out) {
    // NOLINTNEXTLINE(bugprone-branch-clone): the same only in a build without a GPU
    setting.on_host ? run(in, out, Host()) : run(in, out, Device());
  };
  if (setting.scalar == ScalarKind::other) return run_somewhere(float{}, double{});
  with_scalar(setting.scalar, [&](auto zero) { run_somewhere(zero, zero); });
}

}  // namespace

Tensor call_batched(const Setting& setting, const std::string& modes, Value alpha, const Tensor& a,
                    const Tensor& b, Value beta, Tensor c) {
  const Indices order =
      setting.options.batch_index == BatchIndex::last ? Indices{1, 2, 0} : Indices{0, 1, 2};
  with_copies(
      setting, a, b, c, [&](auto in, auto out, const auto& A, const auto& B, const auto& C) {
        using In = decltype(in);
        using Out = decltype(out);
        const auto with_input = [&](const auto& cells, const Tensor& x, const auto& use) {
          x.extents[0] == 1 && c.extents[0] != 1 ? use(view_of<In**>(cells, x, {1, 2}))
                                                 : use(view_of<In***>(cells, x, order));
        };
        with_input(A, a, [&](const auto& first) {
          with_input(B, b, [&](const auto& second) {
            batched_gemm(modes.data(), modes.data() + 1, from_value<Out>(alpha), first, second,
                         from_value<Out>(beta), view_of<Out***>(C, c, order), setting.options);
          });
        });
      });
  return c;
}

Tensor call_mode_product(const Setting& setting, int mode, char mode_u, Value alpha,
                         const Tensor& x, const Tensor& u, Value beta, Tensor y) {
  with_copies(
      setting, x, u, y, [&](auto in, auto out, const auto& X, const auto& U, const auto& Y) {
        using In = decltype(in);
        using Out = decltype(out);
        mode_product(mode, &mode_u, from_value<Out>(alpha), view_of<In********>(X, x, all_eight),
                     view_of<In**>(U, u, {0, 1}), from_value<Out>(beta),
                     view_of<Out********>(Y, y, all_eight), setting.options);
      });
  return y;
}

Tensor call_mode_gram(const Setting& setting, int mode, Value alpha, const Tensor& x, Value beta,
                      Tensor g) {
  with_copies(setting, x, g, g, [&](auto in, auto out, const auto& X, const auto&, const auto& G) {
    using Out = decltype(out);
    mode_gram(mode, from_value<Out>(alpha), view_of<decltype(in)********>(X, x, all_eight),
              from_value<Out>(beta), view_of<Out**>(G, g, {0, 1}), setting.options);
  });
  return g;
}

std::vector<Tensor> run_small_batch_plans(const Setting& setting, Value alpha, const Tensor& a,
                                          const Tensor& b, Value beta, const Tensor& c) {
  std::vector<Tensor> results;
  for (bool found = true; found;) {
    found = false;
    Tensor result = c;
    with_copies(
        setting, a, b, result, [&](auto in, auto out, const auto& A, const auto& B, const auto& C) {
          using Scalar = decltype(out);
          if constexpr (std::is_same_v<decltype(in), Scalar> &&
                        detail::is_compiled(detail::kind_of<Scalar>)) {
            const auto batch = [&](const auto& cells, Tensor x) {
              if (x.extents[0] == 1) x.strides[0] = 0;
              x.extents[0] = c.extents[0];
              return view_of<Scalar***>(cells, x, {0, 1, 2});
            };
            const std::array views{batch(A, a), batch(B, b), batch(C, c)};
            using Space = typename decltype(views)::value_type::execution_space;
            detail::Call call = detail::make_tensor_call<Space>(
                "test", "N", "N", views[0], views[1], views[2], {"A", "B", "C"});
            call.operation = detail::Operation::batched;
            const detail::Lowered product = lower(call, true).product;
            std::size_t number = 0;
            for (const detail::Plan& plan : all_plans(make_request(product, setting.scalar, true),
                                                      detail::device_of(Space()))) {
              if (plan.variant != detail::BatchedSpec::variant || number++ != results.size())
                continue;
              launch_plan(
                  Space(),
                  make_problem(product, from_value<Scalar>(alpha), from_value<Scalar>(beta)), plan);
              found = true;
            }
          }
        });
    if (found) results.push_back(result);
  }
  return results;
}

}  // namespace oblong::test
