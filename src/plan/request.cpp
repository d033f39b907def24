#include "plan/request.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "problem/lower.hpp"

namespace oblong::detail {

Request make_generic_request(const Lowered& product) {
  const Input<void>& a = product.a;
  const Input<void>& b = product.b;
  Request request{product.shape, ScalarKind::other, false, a.k_stride == 1, b.k_stride == 1};
  Shape& shape = request.shape;
  if (product.adds_batch) {
    request.segments = shape.batch;
    shape = {shape.m, shape.n, shape.k * shape.batch, 1};
  }
  if (shape.batch == 1) return request;
  // The stride along an extent of 1 says nothing.
  const auto is_fastest = [](Index stride, Index extent, Index other, Index last_extent,
                             Index last) {
    return stride > 0 && (extent == 1 || stride < other) && (last_extent == 1 || stride < last) &&
           (extent > 1 || last_extent > 1);
  };
  const Output<void>& c = product.c;
  request.a_along_batch = is_fastest(a.batch_stride, shape.m, a.line_stride, shape.k, a.k_stride);
  request.b_along_batch = is_fastest(b.batch_stride, shape.n, b.line_stride, shape.k, b.k_stride);
  request.c_along_batch = is_fastest(c.batch_stride, shape.m, c.row_stride, shape.n, c.col_stride);
  request.a_shared = a.batch_stride == 0;
  request.b_shared = b.batch_stride == 0;
  return request;
}

Request make_request(const Lowered& product, ScalarKind scalar, bool tensor_cores,
                     const Formats& formats) {
  const auto address = [](const void* data) {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(data));
  };
  const Index bytes = bytes_of(scalar, formats.c);
  // The tensor cores' loaders take a complex number whole. Without Kokkos_ENABLE_COMPLEX_ALIGN it
  // may be aligned to half its size only.
  const auto is_whole = [&](const void* data, Format format) {
    return (address(data) & (bytes_of(scalar, format) - 1)) == 0;
  };
  const bool whole = is_whole(product.a.data, formats.a) && is_whole(product.b.data, formats.b) &&
                     is_whole(product.c.data, formats.c);
  const Input<void>& a = product.a;
  const Input<void>& b = product.b;
  Request request = make_generic_request(product);
  request.scalar = scalar;
  request.formats = formats;
  request.a_scattered = std::min(a.line_stride, a.k_stride) > 1;
  request.b_scattered = std::min(b.line_stride, b.k_stride) > 1;
  request.tensor_cores = tensor_cores && whole;
  const Output<void>& c = product.c;
  request.c_down = runs_down(c);
  const Index lines =
      request.c_along_batch
          ? (product.shape.m > 1 ? c.row_stride : 0) | (product.shape.n > 1 ? c.col_stride : 0)
          : (request.c_down ? c.col_stride : c.row_stride) | c.batch_stride;
  request.c_aligned = (address(c.data) | lines * bytes) % sector_bytes == 0;
  request.one_input = a.data == b.data && formats.a == formats.b &&
                      product.shape.m == product.shape.n && a.line_stride == b.line_stride &&
                      a.k_stride == b.k_stride && a.batch_stride == b.batch_stride;
  return request;
}

Request transposed_request(Request request) {
  std::swap(request.shape.m, request.shape.n);
  std::swap(request.a_along_k, request.b_along_k);
  std::swap(request.a_along_batch, request.b_along_batch);
  std::swap(request.a_shared, request.b_shared);
  std::swap(request.a_scattered, request.b_scattered);
  request.c_down = !request.c_down;
  request.formats = request.formats.transposed();
  return request;
}

}  // namespace oblong::detail
