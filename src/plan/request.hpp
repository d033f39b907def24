// What the planner knows of a product: its shape, and how its operands lie in memory.
#pragma once

#include <oblong/detail/problem.hpp>
#include <oblong/detail/scalar_kind.hpp>
#include <oblong/options.hpp>

#include "problem/formats.hpp"

namespace oblong::detail {

inline constexpr auto most_workspace_bytes = static_cast<Index>(max_workspace_bytes);

/// Memory takes a sector that two teams write at different times at about half its rate.
inline constexpr int sector_bytes = 32;

struct Request {
  Shape shape;
  ScalarKind scalar;
  bool tensor_cores = true;
  /// Whether neighbours along k are neighbours in memory.
  bool a_along_k = true, b_along_k = true;
  /// Whether C runs down its columns, and whether each line that it runs along starts a sector.
  bool c_down = false, c_aligned = true;
  /// Whether A's rows are B's columns, as in a Gram matrix.
  bool one_input = false;
  /// Whether C is the first columns of A.
  bool in_place = false;
  /// Whether neighbours in the batch are neighbours in memory.
  bool a_along_batch = false, b_along_batch = false, c_along_batch = false;
  /// Whether one matrix serves the whole batch.
  bool a_shared = false, b_shared = false;
  /// More than 1 if the product adds its batch. Each matrix is then one segment of k.
  Index segments = 1;
  /// Whether C mirrors, and the sums below its diagonal need not be right.
  bool upper_only = false;
  /// As in Options.
  bool exact_inputs = false;
  Index most_workspace = most_workspace_bytes;
  /// The workspace that a kernel which needs far more may take, or 0; see
  /// Options::workspace_budget.
  Index budget = 0;
  /// Whether a plan may have any; see has_kernel_workspace.
  bool kernel_workspace = true;
  /// The planner shows each kernel a product twice: first the way round that most kernels store
  /// best, and then transposed, with this set.
  bool alternate = false;
  Formats formats = {};
  /// Whether an input has no neighbours in memory at all.
  bool a_scattered = false, b_scattered = false;

  [[nodiscard]] Request stored_as(const Formats& others) const {
    Request request = *this;
    request.formats = others;
    return request;
  }
};

/// Of what the generic kernels need to know.
Request make_generic_request(const Lowered& product);
Request make_request(const Lowered& product, ScalarKind scalar, bool tensor_cores,
                     const Formats& formats = {});

/// The same product as C' = B' A'.
Request transposed_request(Request request);

inline bool is_interleaved(const Request& request) {
  return request.a_along_batch || request.b_along_batch || request.c_along_batch;
}

inline bool has_narrow_a(const Request& request) {
  return has_narrow(request.scalar) && request.formats == narrow_a;
}

inline int bytes_of_a(const Request& request) {
  return bytes_of(request.scalar, request.formats.a);
}

/// True for exactly one of a product's two orientations.
inline bool is_tall(const Request& request) {
  return request.alternate ? request.shape.m > request.shape.n : request.shape.m >= request.shape.n;
}

}  // namespace oblong::detail
