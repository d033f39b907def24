// Copies an input to workspace in the type of the sums, so that tuned kernels can take it.
#pragma once

#include <oblong/detail/launch.hpp>
#include <oblong/detail/scalars.hpp>

namespace oblong::detail {

/// An item is a run of neighbours in the copy.
template <class Space, class Sum, class Element>
struct Widen {
  static constexpr int run = is_host<Space> ? 1024 : 1;

  Widening job;

  [[nodiscard]] KOKKOS_FUNCTION Index runs_in_line() const {
    return (job.extents[0] + run - 1) / run;
  }

  KOKKOS_FUNCTION void operator()(Index item) const {
    // Workspace holds few enough elements for 32 bits, whose division is faster.
    const auto runs = static_cast<unsigned>(runs_in_line());
    const auto lines = static_cast<unsigned>(job.extents[1]);
    const auto number = static_cast<unsigned>(item);
    const Index first = Index{number % runs} * run;
    const Index line = number / runs % lines;
    const Index plane = number / runs / lines;
    const Index stride = job.from_strides[0];
    const Element* from = static_cast<const Element*>(job.from) + line * job.from_strides[1] +
                          plane * job.from_strides[2];
    Sum* to = static_cast<Sum*>(job.to) + line * job.to_strides[1] + plane * job.to_strides[2];
    const Index end = run == 1 ? first + 1 : lesser(first + run, job.extents[0]);
    for (Index i = first; i < end; ++i) to[i] = convert<Sum>(from[i * stride]);
  }
};

template <class Sum, class Element, class Space>
void widen([[maybe_unused]] const Space& space, [[maybe_unused]] const Widening& job) {
  if constexpr (element_kind<Element>() != kind_of<Sum>) {
    const Widen<Space, Sum, Element> kernel{job};
    launch_range("oblong::widen", space, kernel.runs_in_line() * job.extents[1] * job.extents[2],
                 kernel);
  }
}

}  // namespace oblong::detail
