// Gives the compiled side of an MPI call the parts that need the caller's scalar types.
#pragma once

#include <mpi.h>

#include <complex>
#include <oblong/detail/block_dispatch.hpp>
#include <oblong/detail/mpi_message.hpp>

namespace oblong::detail {

template <class Real>
MPI_Datatype datatype_of() {
  static_assert(std::is_floating_point_v<Real> ||
                    (std::is_integral_v<Real> && (sizeof(Real) == 4 || sizeof(Real) == 8)),
                "oblong: MPI adds floating-point numbers and integers of 32 or 64 bits only");
  if constexpr (std::is_floating_point_v<Real>) {
    return sizeof(Real) == 4 ? MPI_FLOAT : sizeof(Real) == 8 ? MPI_DOUBLE : MPI_LONG_DOUBLE;
  } else if constexpr (std::is_signed_v<Real>) {
    return sizeof(Real) == 4 ? MPI_INT32_T : MPI_INT64_T;
  } else {
    return sizeof(Real) == 4 ? MPI_UINT32_T : MPI_UINT64_T;
  }
}

/// The sum's type, alpha and beta, for code that does not know the type.
struct ErasedScalars {
  MPI_Datatype real;
  int parts;
  bool integer;
  std::complex<long double> alpha, beta;
};

template <class Space>
class MessageKernels {
 public:
  virtual void pack(const Space& space, const MessageJob& job) const = 0;
  virtual void unpack(const Space& space, const MessageJob& job) const = 0;
  /// Sets a sum in host memory to 1.
  virtual void count_one(void* sum) const = 0;
  [[nodiscard]] virtual bool is_zero(const void* sum) const = 0;

 protected:
  ~MessageKernels() = default;
};

template <class Space>
class RankKernels : public MessageKernels<Space> {
 public:
  /// The rank's product, with an alpha of 1 and a beta of 0, into a C of sums.
  virtual void multiply(const Space& space, const Call& call, const Options& options) const = 0;

 protected:
  ~RankKernels() = default;
};

/// Compiled into oblong::mpi for every execution space. A null `instance` is the default one, which
/// cannot be made where Kokkos is not running, and that error too must reach the other ranks.
template <class Space>
void run_over_ranks(MPI_Comm comm, const Space* instance, const Call& given,
                    const ErasedScalars& scalars, const Options& options,
                    const RankKernels<Space>& kernels);

template <class Space>
void run_orthonormalize_over_ranks(MPI_Comm comm, const Space* instance, const Call& given,
                                   const ErasedScalars& scalars, const Options& options,
                                   const BlockKernels<Space>& kernels,
                                   const MessageKernels<Space>& messages);

template <class Space, class Sum, class C, class Interface = MessageKernels<Space>>
class MessageKernelsFor : public Interface {
 public:
  MessageKernelsFor(Sum alpha, Sum beta) : alpha_(alpha), beta_(beta) {}

  void pack(const Space& space, const MessageJob& job) const override {
    launch_range("oblong::mpi::pack", space, job.block.size(),
                 typename Kernel::Pack{{job, alpha_, beta_}});
  }
  void unpack(const Space& space, const MessageJob& job) const override {
    launch_range("oblong::mpi::unpack", space, greater(job.block.plane(), Index{1}),
                 typename Kernel::Unpack{{job, alpha_, beta_}});
  }
  void count_one(void* sum) const override { *static_cast<Sum*>(sum) = Sum(1); }
  [[nodiscard]] bool is_zero(const void* sum) const override {
    return *static_cast<const Sum*>(sum) == Sum{};
  }

 private:
  using Kernel = MessageKernel<Sum, C>;
  Sum alpha_, beta_;
};

template <Operation Op, class Space, class Sum, class AView, class BView, class C>
class RankKernelsFor final : public MessageKernelsFor<Space, Sum, C, RankKernels<Space>> {
 public:
  using MessageKernelsFor<Space, Sum, C, RankKernels<Space>>::MessageKernelsFor;

  void multiply(const Space& space, const Call& call, const Options& options) const override {
    using Sums = Kokkos::View<Sum**, Space>;
    Call typed = call;
    typed.scalar = shared_kind<AView, BView, Sums>;
    typed.generic = !is_compiled(typed.scalar);
    // A block off a Gram matrix's diagonal is a plain product.
    call.operation == Op
        ? dispatch<Op, AView, BView, Sums>(space, typed, Sum(1), Sum(0), options)
        : dispatch<Operation::gemm, AView, BView, Sums>(space, typed, Sum(1), Sum(0), options);
  }
};

template <class Scalar>
std::complex<long double> widened(const Coefficient<Scalar>& coefficient) {
  // A beta of 0.5 is not 0 here either, so that the message has the size that other ranks expect.
  if (!coefficient.fits) return coefficient.given;
  const Scalar& value = coefficient.value;
  if constexpr (is_complex<Scalar>) {
    return {static_cast<long double>(value.real()), static_cast<long double>(value.imag())};
  } else {
    return static_cast<long double>(value);
  }
}

template <Operation Op, class AView, class BView, class CView, class Space>
void dispatch_over_ranks(MPI_Comm comm, const Space* instance, Call call,
                         const Coefficient<Sum<AView, BView, CView>>& alpha,
                         const Coefficient<Sum<AView, BView, CView>>& beta,
                         const Options& options) {
  using Scalar = Sum<AView, BView, CView>;
  call.operation = Op;
  call.unfit = unfit_of(alpha, beta);
  const ErasedScalars scalars{datatype_of<RealOf<Scalar>>(), is_complex<Scalar> ? 2 : 1,
                              std::is_integral_v<RealOf<Scalar>>, widened(alpha), widened(beta)};
  run_over_ranks(
      comm, instance, call, scalars, options,
      RankKernelsFor<Op, Space, Scalar, AView, BView, ElementOf<CView>>(alpha.value, beta.value));
}

template <class Space, class VView, class WView, class CView, class RView, class StatusView>
void orthonormalize_over_ranks(MPI_Comm comm, const Space* instance, const VView& V, const WView& W,
                               const CView& C, const RView& R, const StatusView& status,
                               const Options& options) {
  using Types = OrthonormalTypes<VView, WView, CView, RView>;
  using Scalar = typename Types::Sum;
  Operand more[2];
  const Call call =
      make_orthonormalize_call<Space>("oblong::mpi::orthonormalize", V, W, C, R, status, more);
  const ErasedScalars scalars{datatype_of<RealOf<Scalar>>(), is_complex<Scalar> ? 2 : 1, false, 1,
                              0};
  run_orthonormalize_over_ranks(comm, instance, call, scalars, options,
                                block_kernels<Space, Types>(),
                                MessageKernelsFor<Space, Scalar, Scalar>(Scalar(1), Scalar(0)));
}

}  // namespace oblong::detail
