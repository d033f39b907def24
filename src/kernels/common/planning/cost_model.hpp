// What the kernels' cost models share. A model only has to rank plans.
#pragma once

#include <array>
#include <cmath>

#include "plan/spec.hpp"

namespace oblong::detail {

/// The time of two things that run at once: the longer, and somewhat more if they are close.
inline double overlapped(double x, double y) {
  return std::sqrt(std::sqrt(x * x * x * x + y * y * y * y));
}

inline double closely_overlapped(double x, double y) { return std::sqrt(overlapped(x * x, y * y)); }

inline double real(Index count) { return static_cast<double>(count); }

/// The rounds in which `workers` get through `work`.
inline double rounds(double work, double workers) { return std::ceil(work / workers); }

/// A narrow A counts half.
inline double input_elements(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  return real(k) *
         (real(m) * (has_narrow_a(request) ? 0.5 : 1) * real(request.a_shared ? 1 : batch) +
          real(n) * real(request.b_shared ? 1 : batch));
}

inline double output_elements(const Request& request) {
  return real(request.shape.batch) * real(request.shape.m) * real(request.shape.n);
}

/// Whether dense lines of this length cannot be copied 16 bytes at a time.
inline bool is_odd_length(const Request& request, Index length) {
  return length * bytes_of(request.scalar) % 16 != 0;
}

/// From this many on, a GPU's split-K reduction gives each element several threads.
inline constexpr int many_slices = 48;

/// A factor for each size that a kernel is compiled for: what the model does not know of its code.
template <std::size_t Count>
std::array<double, Count> config_factors(const Constants& from) {
  std::array<double, Count> factors{};
  for (std::size_t i = 0; i < Count; ++i) factors[i] = from("config_" + std::to_string(i), 1);
  return factors;
}

/// Of what a plan costs beside its main kernel's own work.
struct OverheadCosts {
  /// Of the split-K reduction's launch, and its bytes per nanosecond, mostly in the cache.
  double reduction_launch, reduction_rate;
  /// A multiprocessor's time for an element that shares its sector with no other of its matrix.
  double scattered_element;
  /// Of each further round of eight loads, where one thread adds all slices of an element.
  double reduction_round = 0;

  static OverheadCosts of_gpu(const Constants& from) {
    return {from.of("split_k")("launch"), from.of("split_k")("rate"),
            from.of("interleaved")("element"), from.of("split_k")("round")};
  }

  /// Of one pass's reduction, if it has one.
  [[nodiscard]] double reduction(const Decomposition& plan, const Request& request) const {
    const double bytes = output_elements(request) * bytes_of(request.scalar);
    if (plan.slices == 1) return 0;
    const int further_rounds = plan.slices < many_slices ? (plan.slices - 1) / 8 : 0;
    return reduction_launch + further_rounds * reduction_round +
           plan.slices * bytes / reduction_rate;
  }

  /// What a kernel that takes one matrix at a time loses where the batch is the fastest index.
  [[nodiscard]] double scatter(const Request& request, const Device& device) const {
    const auto& [m, n, k, batch] = request.shape;
    const double elements = (request.a_along_batch ? real(m) * real(k) : 0) +
                            (request.b_along_batch ? real(n) * real(k) : 0) +
                            (request.c_along_batch ? real(m) * real(n) : 0);
    return real(batch) * elements * scattered_element / device.multiprocessors;
  }
};

/// In place, a team must read its rows whole before it writes any of them, and no other may read
/// them.
inline bool owns_its_rows(const Decomposition& plan, const Request& request) {
  return !request.alternate && plan.tile.n >= request.shape.n && plan.slices == 1 &&
         plan.passes == 1;
}

/// These two are for a kernel that also takes a narrow A.
inline bool is_own_or_narrow_a(const Request& request) {
  return request.formats.are_own() || (has_narrow_a(request) && request.segments == 1);
}

inline std::vector<Request> with_narrow_examples(std::vector<Request> examples) {
  for (std::size_t i = 0, count = examples.size(); i < count; ++i)
    examples.push_back(examples[i].stored_as(narrow_a));
  return examples;
}

/// Reasons that several families give.
inline constexpr const char* small_k_reason =
    "all of k fits in scratch, so one operand's panel stays there and C is streamed";
inline constexpr const char* update_reason =
    "k is short, so a team keeps its part of one operand and streams the other and C";

/// The end of a reason.
inline const char* and_split_k(const Decomposition& plan) {
  return plan.slices > 1 ? ", and k is split over teams" : "";
}

/// Of the reduction in which teams add many slices: a complex double for each thread at most.
inline constexpr Resources add_slices_resources{256, 256 * 16, 4};

}  // namespace oblong::detail
