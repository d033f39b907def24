// The kernel for scalars that the library was not compiled for. It compiles in the caller's file;
// checking, planning and workspace stay in the library.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/launch.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/detail/scalars.hpp>
#include <oblong/options.hpp>

namespace oblong::detail {

struct GenericJob {
  Lowered product;
  /// With more than one slice of k, their sums go through the workspace.
  int slices;
  void* workspace;
};

/// Compiled into the library for every execution space. Calls `launch(job, context)` unless C is
/// empty.
template <class Space>
void run_generic(const Space& space, const Call& call, bool reads_inputs, bool reads_output,
                 const Options& options, void (*launch)(const GenericJob&, const void*),
                 const void* context);

template <class Sum, int Count>
struct SumArray {
  Sum at[Count] = {};
};

/// Calls `add(sums, i)` for i from `first` to before `end`, in runs of runs of 128, which keeps
/// long sums accurate.
template <class Sum, int Count, Index Run = Index{128} * 128, class Add>
KOKKOS_FORCEINLINE_FUNCTION SumArray<Sum, Count> sum_in_runs(Index first, Index end,
                                                             const Add& add) {
  SumArray<Sum, Count> total;
  OBLONG_NO_UNROLL
  for (; first < end; first += Run) {
    if constexpr (Run == 1) {
      add(total, first);
    } else {
      const auto run =
          sum_in_runs<Sum, Count, Run / 128>(first, first + Run < end ? first + Run : end, add);
      for (int i = 0; i < Count; ++i) total.at[i] += run.at[i];
    }
  }
  return total;
}

template <class Sum, class A, class B, class C>
struct Generic {
  static constexpr int side = generic_side;
  GenericJob job;
  Sum alpha, beta;
  /// Whether a work item's lines lie far apart, so that a GPU's threads load neighbours.
  bool interleaved;

  /// One slice of k for `side` x `side` elements of C.
  KOKKOS_FUNCTION void multiply(Index item) const {
    const auto& [m, n, k, batch] = job.product.shape;
    const Index down = (m - 1) / side + 1;
    const Index across = (n - 1) / side + 1;
    const Index block = item % (down * across);
    const Index slice = item / (down * across);
    const bool down_first = runs_down(job.product.c);
    Index rows[side];
    Index cols[side];
    for (int i = 0; i < side; ++i) {
      rows[i] = line(down_first ? block % down : block / across, down, i);
      cols[i] = line(down_first ? block / down : block % across, across, i);
    }

    const auto add = [&, m = m, n = n](SumArray<Sum, side * side>& sums, Index p) {
      Sum x[side];
      Sum y[side];
      for (int i = 0; i < side; ++i) {
        x[i] = rows[i] < m ? load<A>(job.product.a, rows[i], p) : Sum{};
        y[i] = cols[i] < n ? load<B>(job.product.b, cols[i], p) : Sum{};
      }
      for (int i = 0; i < side * side; ++i) multiply_add(sums.at[i], x[i / side], y[i % side]);
    };
    const Index slice_k = (k + job.slices - 1) / job.slices;
    const Index end = (slice + 1) * slice_k;
    const auto sums = sum_in_runs<Sum, side * side>(slice * slice_k, end < k ? end : k, add);

    for (int i = 0; i < side * side; ++i) {
      const Index row = rows[i / side];
      const Index col = cols[i % side];
      if (row >= m || col >= n) continue;
      if (job.slices == 1) {
        finish(row, col, sums.at[i]);
      } else {
        static_cast<Sum*>(job.workspace)[(slice * m + row) * n + col] = sums.at[i];
      }
    }
  }

  KOKKOS_FUNCTION void add_slices(Index element) const {
    const Shape& shape = job.product.shape;
    const Sum* first = static_cast<const Sum*>(job.workspace) + element;
    const auto sum = sum_in_runs<Sum, 1>(0, job.slices, [&](SumArray<Sum, 1>& sums, Index slice) {
      sums.at[0] += first[slice * shape.m * shape.n];
    });
    finish(element / shape.n, element % shape.n, sum.at[0]);
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION static bool runs_down(const Output<void>& c) {
    return c.row_stride < c.col_stride;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index line(Index block, Index blocks, int i) const {
    return interleaved ? block + i * blocks : block * side + i;
  }

  template <class Element>
  [[nodiscard]] KOKKOS_FUNCTION static Sum load(const Input<void>& input, Index line, Index p) {
    const auto* data = static_cast<const Element*>(input.data);
    return conjugate_if(input.conjugate,
                        convert<Sum>(data[line * input.line_stride + p * input.k_stride]));
  }

  KOKKOS_FUNCTION void finish(Index row, Index col, const Sum& sum) const {
    const Output<void>& c = job.product.c;
    finish_element(static_cast<C*>(c.data)[row * c.row_stride + col * c.col_stride], alpha, sum,
                   beta);
  }
};

template <class Kernel, bool AddsSlices>
struct GenericStep {
  Kernel kernel;
  KOKKOS_FUNCTION void operator()(Index item) const {
    AddsSlices ? kernel.add_slices(item) : kernel.multiply(item);
  }
};

template <class A, class B, class C, class Space, class Sum>
void generic_gemm(const Space& space, const Call& call, Sum alpha, Sum beta,
                  const Options& options) {
  using Kernel = Generic<Sum, A, B, C>;
  const auto launch = [&](const GenericJob& job) {
    const auto& [m, n, k, batch] = job.product.shape;
    // Without terms, even an alpha that is NaN must not reach C.
    const Kernel kernel{job, k == 0 ? Sum{} : alpha, beta, !is_host<Space>};
    const Index blocks = ((m - 1) / generic_side + 1) * ((n - 1) / generic_side + 1);
    launch_range("oblong::generic", space, blocks * job.slices, GenericStep<Kernel, false>{kernel});
    if (job.slices == 1) return;
    launch_range("oblong::generic::add_slices", space, m * n, GenericStep<Kernel, true>{kernel});
  };
  const auto call_back = [](const GenericJob& job, const void* context) {
    (*static_cast<decltype(&launch)>(context))(job);
  };
  run_generic(space, call, alpha != Sum{}, beta != Sum{}, options, call_back, &launch);
}

}  // namespace oblong::detail
