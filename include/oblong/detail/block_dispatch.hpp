// Gives the compiled side of a block call the parts that need the caller's scalar types.
#pragma once

#include <oblong/detail/block_factor.hpp>
#include <oblong/detail/dispatch.hpp>

namespace oblong::detail {

template <class Space>
class BlockKernels {
 public:
  virtual void multiply(const Space& space, BlockProduct product, const Call& call,
                        const Options& options) const = 0;
  virtual void factor(const Space& space, const FactorJob& job) const = 0;
  virtual void solve(const Space& space, const SolveJob& job) const = 0;
  virtual void subtract(const Space& space, const SubtractJob& job) const = 0;

 protected:
  ~BlockKernels() = default;
};

/// These are compiled into the library for every execution space.
template <class Space>
void run_update_and_project(const Space& space, const Call& call, const Options& options,
                            const BlockKernels<Space>& kernels);
template <class Space>
void run_orthonormalize(const Space& space, const Call& call, const Options& options,
                        const BlockKernels<Space>& kernels);

/// The element types of a call. `Factors` is whether it is orthonormalize, whose products take
/// their small matrices from workspace.
template <bool Factors, class OfV, class OfW, class OfC, class OfR, class OfG>
struct BlockTypes {
  using V = OfV;
  using W = OfW;
  using C = OfC;
  using R = OfR;
  using G = OfG;
  using Sum = typename Common<V, W, C, R, G>::Type;
  static constexpr bool factors = Factors;
  static constexpr ScalarKind kind =
      std::is_same_v<V, W> && std::is_same_v<C, W> && std::is_same_v<R, W> && std::is_same_v<G, W>
          ? kind_of<W>
          : ScalarKind::other;
  /// Its `c` is of all the small matrices, if they agree.
  static constexpr Kinds kinds{
      element_kind<V>(), element_kind<W>(),
      element_kind<R>() == element_kind<C>() && element_kind<G>() == element_kind<C>()
          ? element_kind<C>()
          : ScalarKind::other,
      kind_of<Sum>};
};

template <class... Views>
using UpdateTypes = BlockTypes<false, ElementOf<Views>...>;
template <class... Views>
using OrthonormalTypes = BlockTypes<true, ElementOf<Views>..., Sum<Views...>>;

template <class... Views>
inline constexpr bool are_floating =
    (std::is_floating_point_v<AtLeastFloat<RealOf<ElementOf<Views>>>> && ...);

/// Stands for a View where only its element type counts.
template <class Element>
struct Holding {
  using non_const_value_type = Element;  // NOLINT(readability-identifier-naming): Kokkos's name
};

template <class Element>
constexpr double roundoff_of() {
  // By size, since half_t is float where a back end has no half.
  if constexpr (sizeof(RealOf<Element>) == 2) {
    return 0x1p-8;
  } else {
    return static_cast<double>(std::numeric_limits<RealOf<Element>>::epsilon() / 2);
  }
}

/// For each row of W.
template <class Sum, class W>
struct SolveRow {
  SolveJob job;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (*job.status != 0) return;
    for (Index c = 0; c < job.w.cols; ++c) {
      Sum sum = convert<Sum>(entry<W>(job.w, row, c));
      for (Index k = 0; k < c; ++k)
        multiply_add(sum, convert<Sum>(entry<W>(job.w, row, k)), -entry<Sum>(job.r, k, c));
      assign(entry<W>(job.w, row, c), times(entry<Sum>(job.inverse, c, c), sum));
    }
  }
};

template <class Kernel>
struct UnlessRefused {
  Kernel kernel;
  const int* status;

  KOKKOS_FUNCTION void operator()(Index item) const {
    if (*status == 0) kernel(item);
  }
};

template <class Space, class Types>
class BlockKernelsFor final : public BlockKernels<Space> {
  using V = typename Types::V;
  using W = typename Types::W;
  using G = typename Types::G;
  using Scalar = typename Types::Sum;

 public:
  void multiply(const Space& space, BlockProduct product, const Call& call,
                const Options& options) const override {
    const Step step{space, call, options};
    constexpr Operation gemm = Operation::gemm;
    if (product == BlockProduct::project_on_v) step.template run<gemm, V, W, G>(1, 0);
    if (product == BlockProduct::gram) step.template run<Operation::gram, W, W, G>(1, 0);
    if constexpr (Types::factors) {
      if (product == BlockProduct::subtract_v_c) step.template run<gemm, V, G, W>(-1, 1);
      if (product == BlockProduct::earlier_times_c) step.template run<gemm, W, G, G>(1, 0);
      if (product == BlockProduct::project_on_earlier) step.template run<gemm, W, W, G>(1, 0);
    } else {
      if (product == BlockProduct::w_times_r)
        step.template run<Operation::in_place, W, typename Types::R, W>(1, 0);
      if (product == BlockProduct::add_v_c) step.template run<gemm, V, typename Types::C, W>(1, 1);
    }
  }

  void factor([[maybe_unused]] const Space& space,
              [[maybe_unused]] const FactorJob& job) const override {
    if constexpr (Types::factors) {
      using Factor = BlockFactor<Scalar, typename Types::C, typename Types::R>;
      launch_factor(space,
                    Factor{job, greater(job.j > 0 ? roundoff_of<V>() : 0, roundoff_of<W>())});
    }
  }

  void solve([[maybe_unused]] const Space& space,
             [[maybe_unused]] const SolveJob& job) const override {
    if constexpr (Types::factors)
      launch_range("oblong::solve", space, job.w.rows, SolveRow<Scalar, W>{job});
  }

  void subtract([[maybe_unused]] const Space& space,
                [[maybe_unused]] const SubtractJob& job) const override {
    if constexpr (Types::factors) {
      using Kernel = WriteBack<Space, Scalar, W>;
      const auto output = [](const Submatrix& x) {
        return Output<void>{x.data, x.row_stride, x.col_stride, 0};
      };
      const Kernel kernel{{job.w.rows, job.w.cols, output(job.product), output(job.w)},
                          {Scalar(-1), Scalar(1)}};
      launch_range("oblong::subtract", space, kernel.items(),
                   UnlessRefused<Kernel>{kernel, job.status});
    }
  }

 private:
  struct Step {
    const Space& space;
    const Call& call;
    const Options& options;

    template <Operation Op, class A, class B, class C>
    void run(int alpha, int beta) const {
      using Product = Sum<Holding<A>, Holding<B>, Holding<C>>;
      Call typed = call;
      typed.scalar = shared_kind<Holding<A>, Holding<B>, Holding<C>>;
      typed.generic = !is_compiled(typed.scalar);
      typed.sum_bytes = sizeof(Product);
      dispatch<Op, Holding<A>, Holding<B>, Holding<C>>(space, typed, Product(alpha), Product(beta),
                                                       options);
    }
  };
};

/// Compiled into the library, so that a tuned scalar's caller compiles no kernel.
template <class Space, class Scalar>
const BlockKernels<Space>& compiled_block_kernels(bool factors);

template <class Space, class Types>
const BlockKernels<Space>& block_kernels() {
  static_assert(has_raw_sums<typename Types::Sum>,
                "oblong: this call keeps sums in workspace, so they must be trivially copyable");
  if constexpr (is_compiled(Types::kind)) {
    return compiled_block_kernels<Space, typename Types::Sum>(Types::factors);
  } else {
    static const BlockKernelsFor<Space, Types> kernels{};
    return kernels;
  }
}

/// The result points at the Views and at `more`, so they must outlive it.
template <class Space, class Types, class VView, class WView, class CView, class RView>
Call make_block_call(const char* name, Operation operation, const VView& V, const WView& W,
                     const CView& C, const RView& /*R*/, const Operand (&more)[2]) {
  check_matrices<VView, WView, CView, RView>();
  Call call{name,
            "N",
            "N",
            make_operand<Space>("V", V),
            make_operand<Space>("W", W),
            make_operand<Space>("C", C),
            Types::kind,
            !is_compiled(Types::kind),
            sizeof(typename Types::Sum),
            operation};
  call.more = more;
  call.kinds = Types::kinds;
  return call;
}

template <class Space, class VView, class WView, class CView, class RView, class StatusView>
Call make_orthonormalize_call(const char* name, const VView& V, const WView& W, const CView& C,
                              const RView& R, const StatusView& status, Operand (&more)[2]) {
  using Types = OrthonormalTypes<VView, WView, CView, RView>;
  check_output<VView, CView, WView>();
  check_output<WView, RView, CView>();
  check_output<WView, CView, RView>();
  static_assert(are_floating<VView, WView, CView, RView>,
                "oblong: orthonormalize needs floating-point scalars");
  static_assert(
      may_have_rank<StatusView>(0, 0) && std::is_same_v<typename StatusView::value_type, int>,
      "oblong: the status must be a View of int, of rank 0");
  more[0] = make_operand<Space>("R", R);
  more[1] = make_operand<Space>("status", status);
  return make_block_call<Space, Types>(name, Operation::orthonormalize, V, W, C, R, more);
}

}  // namespace oblong::detail
