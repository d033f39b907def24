// Sends a call to the compiled kernels, or to the generic ones.
#pragma once

#include <oblong/detail/generic.hpp>
#include <oblong/detail/generic_dots.hpp>
#include <oblong/detail/generic_tiles.hpp>
#include <oblong/detail/handover.hpp>
#include <oblong/detail/views.hpp>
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
  /// Into workspace, for `hand_over` to finish.
  virtual void stage(const GenericJob& job) const = 0;
  virtual void hand_over(const Handover& job) const = 0;

 protected:
  ~GenericKernels() = default;
};

/// Checks, plans and finds workspace. Compiled into the library for every execution space.
template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, const GenericKernels& kernels);

template <Operation Op, class Space, class Sum, class A, class B, class C>
class GenericKernelsFor final : public GenericKernels {
 public:
  GenericKernelsFor(const Space& space, Sum alpha, Sum beta)
      : space_(space), alpha_(alpha), beta_(beta) {}

  void multiply(const GenericJob& job) const override {
    // Without terms, even an alpha that is NaN must not reach C.
    launch<C>(job, job.product.shape.k == 0 ? Sum{} : alpha_, beta_);
  }
  void stage([[maybe_unused]] const GenericJob& job) const override {
    if constexpr (Op != Operation::gemm) launch<Sum>(job, Sum(1), Sum{});
  }
  void hand_over([[maybe_unused]] const Handover& job) const override {
    if constexpr (Op != Operation::gemm) detail::hand_over<C>(space_, job, alpha_, beta_);
  }

 private:
  template <class Result>
  void launch(const GenericJob& job, Sum alpha, Sum beta) const {
    using Kernel = Generic<Sum, A, B, Result>;
    const Kernel kernel{job, alpha, beta, !is_host<Space>};
    const auto& [m, n, k, batch] = job.product.shape;
    if (job.way == GenericWay::squares) {
      launch_range("oblong::generic", space_,
                   ceil_div(m, generic_side) * ceil_div(n, generic_side) * job.slices,
                   GenericStep<Kernel, false>{kernel});
    } else if constexpr (!is_host<Space> && has_raw_sums<Sum> && sizeof(Sum) <= widest_team_sum) {
      job.way == GenericWay::tiles ? launch_teams(GenericTiles<Sum, A, B, Result>{kernel})
                                   : launch_teams(GenericDots<Sum, A, B, Result>{kernel});
    }
    if (job.slices == 1) return;
    launch_range("oblong::generic::add_slices", space_, m * n, GenericStep<Kernel, true>{kernel});
  }

  template <class Team>
  void launch_teams(const Team& team) const {
    Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<generic_threads, Team::teams_per_multiprocessor>>
        policy(space_, team.kernel.job.teams, generic_threads);
    constexpr int bytes = (Team::cells + 1) * sizeof(Sum);
    Kokkos::parallel_for("oblong::generic", policy.set_scratch_size(0, Kokkos::PerTeam(bytes)),
                         team);
  }

  const Space& space_;
  Sum alpha_, beta_;
};

template <Operation Op, class AView, class BView, class CView, class Space, class Scalar>
void dispatch(const Space& space, Call call, Scalar alpha, Scalar beta, const Options& options) {
  static_assert(Op == Operation::gemm || has_raw_sums<Scalar>,
                "oblong: this call keeps sums in workspace, so they must be trivially copyable");
  call.operation = Op;
  if constexpr (is_compiled(shared_kind<AView, BView, CView>)) {
    run_tuned(space, call, alpha, beta, options);
  } else {
    using Kernels =
        GenericKernelsFor<Op, Space, Scalar, ElementOf<AView>, ElementOf<BView>, ElementOf<CView>>;
    run_generic(space, call, alpha != Scalar{}, beta != Scalar{}, options,
                Kernels(space, alpha, beta));
  }
}

}  // namespace oblong::detail
