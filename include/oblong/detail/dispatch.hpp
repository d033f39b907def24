// Sends a call to the compiled kernels, or to the generic ones.
#pragma once

#include <oblong/detail/generic.hpp>
#include <oblong/detail/generic_dots.hpp>
#include <oblong/detail/generic_tiles.hpp>
#include <oblong/detail/views.hpp>
#include <oblong/detail/widen.hpp>
#include <oblong/detail/writeback.hpp>
#include <oblong/options.hpp>

namespace oblong::detail {

/// Compiled into the library for every execution space that Kokkos enables, and every tuned scalar.
template <class Space, class Scalar>
void run_tuned(const Space& space, const Call& call, Scalar alpha, Scalar beta,
               const Options& options);

/// The part of a generic call that needs its scalar types, and so compiles in the caller's file.
class GenericKernels {
 public:
  /// Into C, with alpha and beta.
  virtual void multiply(const GenericJob& job) const = 0;
  /// Into workspace, or onto the sums there, for `write_back` to finish.
  virtual void stage(const GenericJob& job, bool adds) const = 0;
  virtual void write_back(const Writeback& job) const = 0;
  /// These three are for a tuned sum, whose alpha and beta the first two give exactly.
  [[nodiscard]] virtual ComplexDouble alpha() const = 0;
  [[nodiscard]] virtual ComplexDouble beta() const = 0;
  virtual void widen(const Widening& job) const = 0;

 protected:
  ~GenericKernels() = default;
};

/// Checks, plans and finds workspace, and takes tuned kernels where it can. Compiled into the
/// library for every execution space.
template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, const GenericKernels& kernels);

template <bool Staged, class Space, class Sum, class A, class B, class C>
class GenericKernelsFor final : public GenericKernels {
 public:
  GenericKernelsFor(const Space& space, Sum alpha, Sum beta)
      : space_(space), alpha_(alpha), beta_(beta) {}

  void multiply(const GenericJob& job) const override {
    // Without terms, even an alpha that is NaN must not reach C.
    launch<C>(job, job.product.shape.k == 0 ? Sum{} : alpha_, beta_);
  }
  void stage([[maybe_unused]] const GenericJob& job, [[maybe_unused]] bool adds) const override {
    if constexpr (Staged) launch<Sum>(job, Sum(1), Sum(adds ? 1 : 0));
  }
  void write_back([[maybe_unused]] const Writeback& job) const override {
    if constexpr (Staged) detail::write_back<C>(space_, job, alpha_, beta_);
  }
  [[nodiscard]] ComplexDouble alpha() const override { return exactly(alpha_); }
  [[nodiscard]] ComplexDouble beta() const override { return exactly(beta_); }
  void widen([[maybe_unused]] const Widening& job) const override {
    if constexpr (is_compiled(kind_of<Sum>) && element_kind<C>() == kind_of<Sum>)
      job.of_b ? detail::widen<Sum, B>(space_, job) : detail::widen<Sum, A>(space_, job);
  }

 private:
  static ComplexDouble exactly([[maybe_unused]] const Sum& coefficient) {
    if constexpr (kind_of<Sum> == ScalarKind::other) {
      return {};
    } else {
      return convert<ComplexDouble>(coefficient);
    }
  }

  template <class Result>
  void launch(const GenericJob& job, Sum alpha, Sum beta) const {
    using Kernel = Generic<Sum, A, B, Result>;
    const Kernel kernel{job, {alpha, beta}, !is_host<Space>};
    const Shape& shape = job.product.shape;
    const Index outputs = kernel.outputs();
    if (job.way == GenericWay::squares) {
      const Index each =
          ceil_div(shape.m, generic_side) * ceil_div(shape.n, generic_side) * job.slices;
      launch_range("oblong::generic", space_, outputs * each,
                   GenericStep<Kernel, false>{kernel, each});
    } else if constexpr (has_generic_teams<Space, Sum>) {
      job.way == GenericWay::tiles ? launch_teams<GenericTiles<Sum, A, B, Result>>(kernel)
                                   : launch_teams<GenericDots<Sum, A, B, Result>>(kernel);
    }
    if (job.slices == 1) return;
    launch_range("oblong::generic::add_slices", space_, outputs * shape.m * shape.n,
                 GenericStep<Kernel, true>{kernel, shape.m * shape.n});
  }

  template <class Team, class Kernel>
  void launch_teams(const Kernel& kernel) const {
    launch_generic_teams<Team>("oblong::generic", space_, kernel.outputs() * kernel.job.teams,
                               GenericTeams<Team>{kernel});
  }

  const Space& space_;
  Sum alpha_, beta_;
};

template <Operation Op, class AView, class BView, class CView, class Space>
void dispatch(const Space& space, Call call, const Coefficient<Sum<AView, BView, CView>>& alpha,
              const Coefficient<Sum<AView, BView, CView>>& beta, const Options& options) {
  using Scalar = Sum<AView, BView, CView>;
  static_assert(!is_staged(Op) || has_raw_sums<Scalar>,
                "oblong: this call keeps sums in workspace, so they must be trivially copyable");
  call.operation = Op;
  call.unfit = unfit_of(alpha, beta);
  call.kinds = kinds_of<AView, BView, CView>;
  if constexpr (is_complex<Scalar>)
    call.has_real_coefficients = alpha.value.imag() == 0 && beta.value.imag() == 0;
  if constexpr (is_compiled(shared_kind<AView, BView, CView>)) {
    run_tuned(space, call, alpha.value, beta.value, options);
  } else {
    using Kernels = GenericKernelsFor<is_staged(Op), Space, Scalar, ElementOf<AView>,
                                      ElementOf<BView>, ElementOf<CView>>;
    run_generic(space, call, alpha.value != Scalar{}, beta.value != Scalar{}, options,
                Kernels(space, alpha.value, beta.value));
  }
}

}  // namespace oblong::detail
