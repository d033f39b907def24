// Decides whether oblong answers a call of KokkosBlas::gemm or KokkosBlas::gemv, and answers it.
#pragma once

#include <functional>
#include <oblong/detail/at_once.hpp>
#include <oblong/detail/dispatch.hpp>

namespace oblong::detail {

/// While one lives, this thread's calls are Kokkos Kernels' own, inside one that was passed on.
class PassingOn {
 public:
  PassingOn();
  PassingOn(const PassingOn&) = delete;
  PassingOn& operator=(const PassingOn&) = delete;
  ~PassingOn();
};

struct KokkosBlasCall {
  Call call;
  const char* space;
  /// What in the call's types keeps oblong from taking it, or null.
  const char* obstacle;
  bool reads_inputs = true, reads_output = true;
};

/// Runs `multiply`, unless the call is to be passed on. Then it logs why, and returns false.
bool answer_or_log(const KokkosBlasCall& given, const std::function<void()>& multiply);

template <class Element>
inline constexpr bool is_plain_scalar =
    is_complex<Element>
        ? std::is_floating_point_v<RealOf<Element>>
        : (std::is_arithmetic_v<Element> && !std::is_same_v<Element, bool>) || is_half<Element>;

/// `Rank` is that of B and C.
template <class Space, int Rank, class AView, class BView, class CView>
constexpr const char* obstacle_in_types() {
  if constexpr (!Kokkos::is_view<AView>::value || !Kokkos::is_view<BView>::value) {
    return "an input is not a Kokkos::View";
  } else if constexpr (!is_plain_scalar<ElementOf<AView>> || !is_plain_scalar<ElementOf<BView>> ||
                       !is_plain_scalar<ElementOf<CView>>) {
    return "a scalar is not one of the numbers of C++ or Kokkos";
  } else if constexpr (!has_plain_elements<AView> || !has_plain_elements<BView> ||
                       !has_plain_elements<CView>) {
    return "a View has an element access of its own";
  } else if constexpr (!may_have_rank<AView>(2, 2) || !may_have_rank<BView>(Rank, Rank) ||
                       !may_have_rank<CView>(Rank, Rank)) {
    return "a View has another rank";
  } else if constexpr (!has_strides<AView> || !has_strides<BView> || !has_strides<CView>) {
    return "a View has another layout than left, right or stride";
  } else if constexpr (!reaches<Space, AView> || !reaches<Space, BView> || !reaches<Space, CView>) {
    return "the execution space cannot reach an operand";
  } else if constexpr (std::is_const_v<typename CView::value_type> ||
                       !holds_sums<AView, BView, CView>) {
    return "the output cannot hold the result";
  } else {
    return nullptr;
  }
}

/// What the log needs of an operand that oblong cannot take.
template <class View>
Operand outline_of(const View& view) {
  const bool right = std::is_base_of_v<Kokkos::LayoutRight, typename View::array_layout>;
  return {"", nullptr, 2,      {view.extent(0), view.extent(1)}, {right ? 2U : 1U, right ? 1U : 2U},
          0,  nullptr, nullptr};
}

/// Callers also give a Kokkos::Device where the instance belongs, which stands for the default one.
template <class Space>
typename Space::execution_space instance_in([[maybe_unused]] const Space& space) {
  if constexpr (std::is_base_of_v<typename Space::execution_space, Space>) {
    return space;
  } else {
    return {};
  }
}

/// A null `instance` is the default one, which cannot be made unless Kokkos is running.
template <Operation Op, class Space, class Alpha, class AView, class BView, class Beta, class CView>
bool answers(const char* name, [[maybe_unused]] const Space* instance, const char* mode_a,
             const char* mode_b, [[maybe_unused]] const Alpha& alpha, const AView& A,
             const BView& B, [[maybe_unused]] const Beta& beta, const CView& C) {
  constexpr bool is_gemv = Op == Operation::gemv;
  constexpr int rank = is_gemv ? 1 : 2;
  constexpr const char* obstacle = obstacle_in_types<Space, rank, AView, BView, CView>();
  KokkosBlasCall given{{}, Space::name(), obstacle};
  if constexpr (obstacle != nullptr) {
    given.call = {
        name, mode_a, mode_b, outline_of(A), outline_of(B), outline_of(C), ScalarKind::other,
        true, 0,      Op};
    given.call.from_kokkos_blas = true;
    return answer_or_log(given, {});
  } else {
    if constexpr (is_gemv) {
      given.call = make_gemv_call<Space>(name, mode_a, A, B, C);
    } else {
      given.call = make_call<Space>(name, mode_a, mode_b, A, B, C);
    }
    given.call.from_kokkos_blas = true;
    using Scalar = Sum<AView, BView, CView>;
    const auto product_factor = convert<Scalar>(alpha);
    const auto source_factor = convert<Scalar>(beta);
    given.reads_inputs = product_factor != Scalar{};
    given.reads_output = source_factor != Scalar{};
    const auto multiply = [&] {
      if (multiplies_at_once<Space>(mode_a, mode_b, product_factor, A, B, source_factor, C, {}))
        return;
      const Space space = instance != nullptr ? *instance : Space();
      dispatch<Op, AView, BView, CView>(space, given.call, product_factor, source_factor, {});
#ifdef KOKKOS_ENABLE_HPX
      // A host's BLAS returns when it is done, but a launch on HPX need not.
      if constexpr (std::is_same_v<Space, Kokkos::Experimental::HPX>) space.fence();
#endif
    };
    return answer_or_log(given, std::cref(multiply));
  }
}

template <class Space, class... Arguments>
bool answers_gemm(const Space* instance, const char* mode_a, const char* mode_b,
                  const Arguments&... arguments) {
  return answers<Operation::gemm>("KokkosBlas::gemm", instance, mode_a, mode_b, arguments...);
}

template <class Space, class... Arguments>
bool answers_gemv(const Space* instance, const char* mode, const Arguments&... arguments) {
  // Kokkos Kernels' gemv also calls the conjugate transpose H.
  return answers<Operation::gemv>("KokkosBlas::gemv", instance,
                                  *mode == 'H' || *mode == 'h' ? "C" : mode, "N", arguments...);
}

}  // namespace oblong::detail
