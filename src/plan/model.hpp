// The planner's estimate of a plan's time. It only has to rank plans.
#pragma once

#include <cmath>

#include "plan/kernels.hpp"
#include "plan/strips.hpp"

namespace oblong::detail {

/// `request` is as the kernel takes it, so already transposed if the plan says so.
double modelled_nanoseconds(const Plan& plan, const Kernel& kernel, const Request& request,
                            const Device& device);
double modelled_nanoseconds(const Plan& plan, const StripTeam& team, const Request& request,
                            const Device& device);
double modelled_nanoseconds(const Plan& plan, const BatchTeam& team, const Request& request,
                            const Device& device);
/// On a CPU's vectors.
double modelled_nanoseconds(const Plan& plan, const Request& request);

/// Of the kernel that adds a pass's slices, if there is one.
double adding_nanoseconds(const Plan& plan, double launch, const Request& request);

/// What a kernel that takes one matrix at a time loses where the batch is the fastest index.
double scatter_nanoseconds(const Request& request, const Device& device);

/// The time of two things that run at once: the longer, and somewhat more if they are close.
inline double overlapped(double x, double y) {
  return std::sqrt(std::sqrt(x * x * x * x + y * y * y * y));
}

inline double real(Index count) { return static_cast<double>(count); }

/// Of a warp or thread that shares `work` with others.
inline double turns(double work, double workers) { return std::ceil(work / workers); }

/// The last step of each run may be partly empty.
inline Index triangle_steps(const Request& request) {
  return request.runs * ceil_div(request.shape.k / request.runs, triangle_step);
}

inline double input_elements(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  return real(k) * (real(m) * real(request.a_shared ? 1 : batch) +
                    real(n) * real(request.b_shared ? 1 : batch));
}

inline double output_elements(const Request& request) {
  return real(request.shape.batch) * real(request.shape.m) * real(request.shape.n);
}

}  // namespace oblong::detail
