// Products of different sizes in one call.
#pragma once

#include <new>
#include <oblong/detail/generic_variable.hpp>
#include <oblong/detail/views.hpp>
#include <oblong/error.hpp>
#include <oblong/options.hpp>
#include <vector>

namespace oblong {
namespace detail {

template <class Scalar>
using BatchCoefficient = CoefficientFor<typename Common<Scalar>::Type>;

}  // namespace detail

/// Where the three matrices of one product lie. It does not keep them alive.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace>
class Operands {
 public:
  /// An empty product.
  Operands() = default;

  /// From rank-2 Views that `Space` can reach. Runs on the host and in kernels.
  template <class AView, class BView, class CView>
  KOKKOS_FUNCTION Operands(const AView& A, const BView& B, const CView& C)
      : product_{refer_to(A), refer_to(B), refer_to(C)} {
    detail::check_output<AView, BView, CView>();
  }

 private:
  template <class, class>
  friend class VariableBatch;

  template <class View>
  KOKKOS_FUNCTION static detail::MatrixRef refer_to(const View& view) {
    static_assert(Kokkos::is_view<View>::value, "oblong: Operands takes only Kokkos::Views");
    detail::check_matrices<View>();
    detail::check_view<Space, View>();
    static_assert(std::is_same_v<detail::ElementOf<View>, Scalar>,
                  "oblong: all three Views must hold the scalar of their Operands");
    return detail::ref_to(view);
  }

  detail::ProductRef product_{};
};

/// A checked batch of products of any sizes. Make it once, and pass it to oblong::batched_gemm as
/// often as the matrices' values change. Like a View, it is cheap to copy, and it must outlive the
/// work but not Kokkos.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace>
class VariableBatch {
 public:
  using Sum = typename detail::Common<Scalar>::Type;

  /// An empty batch.
  VariableBatch() = default;

  /// Copies a rank-1 View of Operands, which may lie in any memory. Fences, and allocates.
  ///
  /// \throws oblong::Error on a bad mode or shape, or if a C shares elements with itself or with
  ///         any other matrix of the batch.
  template <class OperandsView>
  VariableBatch(const char* mode_a, const char* mode_b, const OperandsView& operands) try {
    static_assert(
        static_cast<int>(OperandsView::rank) == 1 &&
            std::is_same_v<detail::ElementOf<OperandsView>, Operands<Scalar, Space>>,
        "oblong: a VariableBatch needs a rank-1 View of Operands of its scalar and space");
    detail::require_kokkos("oblong::VariableBatch");
    const std::vector<detail::ProductRef> products = on_host(operands);
    const detail::Schedule schedule(
        mode_a, mode_b, products.data(), products.size(),
        {is_tuned ? detail::kind_of<Sum> : detail::ScalarKind::other, sizeof(Scalar),
         detail::is_host<Space>, detail::has_generic_teams<Space, Sum>,
         is_tuned && detail::prepare_variable_tiles(Space())});
    detail::check_variable_reach(Space(), products.data(), products.size());
    entries_ = on_device(schedule.entries);
    team_entries_ = on_device(schedule.team_entries);
    tuned_ = schedule.tuned;
    tiles_ = on_device<detail::VariableTile>(
        {tuned_.tiles, static_cast<std::size_t>(tuned_.tile_count)});
    tuned_.tiles = tiles_.data();
    // A kernel's first launch may synchronise, so it is not left to batched_gemm.
    launch(Space(), Sum{}, Sum{});
    tile_teams_ = schedule.tile_teams;
    threads_ = schedule.threads;
  } catch (const std::bad_alloc&) {
    throw Error("oblong::VariableBatch: no memory to check " + std::to_string(operands.extent(0)) +
                " products.");
  }

 private:
  template <class S, class X>
  friend void batched_gemm(const X&, detail::BatchCoefficient<S>, const VariableBatch<S, X>&,
                           detail::BatchCoefficient<S>, const Options&);

  static constexpr bool is_tuned = detail::is_compiled(detail::element_kind<Scalar>());

  template <class T>
  using List = Kokkos::View<T*, typename Space::memory_space>;
  template <class T>
  using HostList = Kokkos::View<T*, Kokkos::HostSpace>;

  template <class OperandsView>
  static std::vector<detail::ProductRef> on_host(const OperandsView& operands) {
    using Item = Operands<Scalar, Space>;
    // A strided View cannot be copied between memory spaces in one step.
    const Kokkos::View<Item*, typename OperandsView::memory_space> dense(
        Kokkos::view_alloc(Kokkos::WithoutInitializing, "oblong::operands"), operands.extent(0));
    Kokkos::deep_copy(dense, operands);
    const auto items = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), dense);
    std::vector<detail::ProductRef> products(items.extent(0));
    for (std::size_t i = 0; i < products.size(); ++i) products[i] = items(i).product_;
    return products;
  }

  template <class T>
  static List<T> on_device(const detail::Span<T>& items) {
    List<T> list(Kokkos::view_alloc(Kokkos::WithoutInitializing, "oblong::VariableBatch"),
                 items.size);
    Kokkos::deep_copy(list, HostList<const T>(items.data, items.size));
    return list;
  }

  void multiply(const Space& space, const detail::Coefficient<Sum>& alpha,
                const detail::Coefficient<Sum>& beta,
                [[maybe_unused]] const Options& options) const {
    detail::check_variable_call(space, detail::unfit_of(alpha, beta), entries_.data());
    if (threads_ == 0) return;
    if constexpr (is_tuned) {
      if (detail::run_tuned(space, tuned_, alpha.value, beta.value, options)) return;
    }
    launch(space, alpha.value, beta.value);
  }

  void launch(const Space& space, Sum alpha, Sum beta) const {
    detail::GenericVariable<Sum, Scalar>{
        entries_.data(),        team_entries_.data(), tile_teams_, threads_, alpha, beta,
        !detail::is_host<Space>}
        .launch(space);
  }

  List<detail::Entry> entries_;
  List<detail::Index> team_entries_;
  detail::Index tile_teams_ = 0, threads_ = 0;
  List<detail::VariableTile> tiles_;
  detail::TunedBatch tuned_;
};

/// Computes C = alpha * op(A) * op(B) + beta * C for every product of the batch.
/// The rules of oblong::gemm apply.
template <class Scalar, class Space>
void batched_gemm(const Space& space, detail::BatchCoefficient<Scalar> alpha,
                  const VariableBatch<Scalar, Space>& batch, detail::BatchCoefficient<Scalar> beta,
                  const Options& options) {
  batch.multiply(space, alpha, beta, options);
}

template <class Scalar, class Space>
void batched_gemm(const Space& space, detail::BatchCoefficient<Scalar> alpha,
                  const VariableBatch<Scalar, Space>& batch,
                  detail::BatchCoefficient<Scalar> beta) {
  oblong::batched_gemm(space, alpha, batch, beta, Options{});
}

/// The same, on the default instance of the batch's execution space.
template <class Scalar, class Space>
void batched_gemm(detail::BatchCoefficient<Scalar> alpha, const VariableBatch<Scalar, Space>& batch,
                  detail::BatchCoefficient<Scalar> beta, const Options& options = {}) {
  oblong::batched_gemm(detail::default_instance<Space>("oblong::batched_gemm"), alpha, batch, beta,
                       options);
}

}  // namespace oblong
