// Turns the caller's Views into a Call, and says at compile time what is wrong with them.
#pragma once

#include <Kokkos_Core.hpp>
#include <oblong/detail/call.hpp>
#include <oblong/detail/coefficient.hpp>
#include <oblong/detail/scalars.hpp>
#include <string>
#include <type_traits>

namespace oblong::detail {

template <class View>
using ElementOf = typename View::non_const_value_type;

template <class... Views>
using Sum = typename Common<ElementOf<Views>...>::Type;

/// The type of alpha and beta. Being computed, it is never deduced from an argument.
template <class... Views>
using CoefficientOf = CoefficientFor<Sum<Views...>>;

template <class A, class B, class C>
inline constexpr ScalarKind shared_kind =
    std::is_same_v<ElementOf<A>, ElementOf<C>>&& std::is_same_v<ElementOf<B>, ElementOf<C>>
        ? kind_of<ElementOf<C>>
        : ScalarKind::other;

template <class A, class B, class C>
inline constexpr Kinds kinds_of{element_kind<ElementOf<A>>(), element_kind<ElementOf<B>>(),
                                element_kind<ElementOf<C>>(), kind_of<Sum<A, B, C>>};

/// Whether a View's elements are what its pointer and strides say. The atomic trait's proxy only
/// changes how they are reached.
template <class View>
inline constexpr bool has_plain_elements =
    std::is_same_v<decltype(std::declval<View>().data()), typename View::value_type*> &&
    (std::is_same_v<std::decay_t<typename View::reference_type>, ElementOf<View>> ||
     View::memory_traits::is_atomic);

template <class Space>
using IfExecutionSpace = std::enable_if_t<Kokkos::is_execution_space<Space>::value, int>;

template <class First>
using IfNoExecutionSpace = std::enable_if_t<!Kokkos::is_execution_space<First>::value, int>;

/// Known by a member, which spares every caller its header.
template <class View, class = void>
inline constexpr bool has_dynamic_rank = false;
template <class View>
inline constexpr bool
    has_dynamic_rank<View, std::void_t<decltype(std::declval<const View&>().ConstDownCast())>> =
        true;

/// A DynRankView may have any, and is checked when the call runs.
template <class View>
KOKKOS_FUNCTION constexpr bool may_have_rank([[maybe_unused]] int least,
                                             [[maybe_unused]] int most) {
  if constexpr (has_dynamic_rank<View>) {
    return true;
  } else {
    return static_cast<int>(View::rank) >= least && static_cast<int>(View::rank) <= most;
  }
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION int rank_of([[maybe_unused]] const View& view) {
  if constexpr (has_dynamic_rank<View>) {
    return static_cast<int>(view.rank());
  } else {
    return static_cast<int>(View::rank);
  }
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION std::size_t stride_of([[maybe_unused]] const View& view,
                                                  [[maybe_unused]] int index) {
  if constexpr (has_dynamic_rank<View>) {
    std::size_t strides[most_rank + 1] = {};
    view.stride(strides);
    return strides[index];
  } else if constexpr (static_cast<int>(View::rank) == 0) {
    return 0;
  } else {
    return view.stride(index);
  }
}

template <class AView, class BView, class CView>
inline constexpr bool holds_sums =
    is_complex<ElementOf<CView>> || !is_complex<Sum<AView, BView, CView>>;

template <class Space, class View>
inline constexpr bool reaches =
    Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible;

template <class View, class Layout = typename View::array_layout>
inline constexpr bool has_strides =
    std::is_same_v<Layout, Kokkos::LayoutLeft> || std::is_same_v<Layout, Kokkos::LayoutRight> ||
    std::is_same_v<Layout, Kokkos::LayoutStride>;

template <class AView, class BView, class CView>
KOKKOS_FUNCTION constexpr void check_output() {
  static_assert(!std::is_const_v<typename CView::value_type>,
                "oblong: the output cannot be a View of const");
  static_assert(holds_sums<AView, BView, CView>,
                "oblong: the output must be complex if an input is");
}

/// `Space` is void where only the caller knows it.
template <class Space, class View>
KOKKOS_FUNCTION constexpr void check_view() {
  static_assert(Kokkos::is_view<View>::value || has_dynamic_rank<View>,
                "oblong: every operand must be a Kokkos::View or a Kokkos::DynRankView");
  static_assert(has_plain_elements<View>,
                "oblong: operands cannot be Views with an element access of their own");
  if constexpr (!std::is_void_v<Space>) {
    static_assert(reaches<Space, View>,
                  "oblong: the execution space cannot reach the memory space of an operand");
  }
  static_assert(has_strides<View>,
                "oblong: every operand must have LayoutLeft, LayoutRight or LayoutStride");
}

template <class View>
KOKKOS_FORCEINLINE_FUNCTION MatrixRef ref_to(const View& matrix) {
  return {matrix.data(), matrix.extent(0), matrix.extent(1), stride_of(matrix, 0),
          stride_of(matrix, 1)};
}

template <class View>
std::string label_of(const void* view) {
  return static_cast<const View*>(view)->label();
}

template <class Space, class View>
Operand make_operand(const char* role, const View& view) {
  check_view<Space, View>();
  Operand operand{role,  view.data(),    rank_of(view), {}, {}, sizeof(ElementOf<View>),
                  &view, &label_of<View>};
  for (int i = 0; i < operand.rank; ++i) {
    operand.extents[i] = view.extent(i);
    operand.strides[i] = stride_of(view, i);
  }
  return operand;
}

struct Roles {
  const char *a, *b, *c;
};

/// The result points at the Views, so they must outlive it.
template <class Space, class AView, class BView, class CView>
Call make_tensor_call(const char* name, const char* mode_a, const char* mode_b, const AView& A,
                      const BView& B, const CView& C, const Roles& roles) {
  check_output<AView, BView, CView>();
  using Scalar = Sum<AView, BView, CView>;
  constexpr ScalarKind kind = shared_kind<AView, BView, CView>;
  Call call{name,
            mode_a,
            mode_b,
            make_operand<Space>(roles.a, A),
            make_operand<Space>(roles.b, B),
            make_operand<Space>(roles.c, C),
            kind,
            !is_compiled(kind),
            has_raw_sums<Scalar> ? sizeof(Scalar) : 0};
  call.kinds = kinds_of<AView, BView, CView>;
  return call;
}

template <class... Views>
KOKKOS_FUNCTION constexpr void check_matrices() {
  static_assert((may_have_rank<Views>(2, 2) && ...), "oblong: every operand must have rank 2");
}

/// Likewise, of three matrices.
template <class Space, class AView, class BView, class CView>
Call make_call(const char* name, const char* mode_a, const char* mode_b, const AView& A,
               const BView& B, const CView& C, const Roles& roles = {"A", "B", "C"}) {
  check_matrices<AView, BView, CView>();
  return make_tensor_call<Space>(name, mode_a, mode_b, A, B, C, roles);
}

template <class Space, class AView, class CView>
Call make_gram_call(const char* name, const char* mode, const AView& A, const CView& C) {
  return make_call<Space>(name, mode, other_gram_mode(mode), A, A, C, {"A", "A", "C"});
}

/// x and y become matrices of one column.
template <class Space, class AView, class XView, class YView>
Call make_gemv_call(const char* name, const char* mode, const AView& A, const XView& x,
                    const YView& y) {
  static_assert(
      may_have_rank<AView>(2, 2) && may_have_rank<XView>(1, 1) && may_have_rank<YView>(1, 1),
      "oblong: A must have rank 2, and x and y rank 1");
  Call call = make_tensor_call<Space>(name, mode, "N", A, x, y, {"A", "x", "y"});
  call.operation = Operation::gemv;
  for (Operand* vector : {&call.b, &call.c}) {
    if (vector->rank < 2) vector->extents[1] = 1;
  }
  return call;
}

/// Throws unless Kokkos is between initialize and finalize.
void require_kokkos(const char* call_name);

/// Making an instance aborts when Kokkos is not running, so that is checked first.
template <class View>
typename View::execution_space default_instance(const char* call_name) {
  require_kokkos(call_name);
  return {};
}

}  // namespace oblong::detail
