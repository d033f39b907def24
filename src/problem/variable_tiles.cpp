#include "problem/variable_tiles.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <tuple>

#include "problem/even_size.hpp"
#include "problem/steps.hpp"

namespace oblong::detail {
namespace {

std::uintptr_t address_of(const void* data) { return reinterpret_cast<std::uintptr_t>(data); }

/// Sets the distance in elements between that matrix of one product and of the next.
bool is_evenly_spaced(const Span<ProductRef>& products, MatrixRef ProductRef::*matrix,
                      std::size_t element_bytes, std::size_t& stride) {
  const MatrixRef& first = products.data[0].*matrix;
  const std::uintptr_t start = address_of(first.data);
  const std::uintptr_t second =
      products.size > 1 ? address_of((products.data[1].*matrix).data) : start;
  if (second < start || (start | (second - start)) % element_bytes != 0) return false;
  stride = (second - start) / element_bytes;
  for (std::size_t i = 1; i < products.size; ++i) {
    const MatrixRef& x = products.data[i].*matrix;
    if (address_of(x.data) != start + i * (second - start) ||
        std::tie(x.rows, x.cols, x.row_stride, x.col_stride) !=
            std::tie(first.rows, first.cols, first.row_stride, first.col_stride))
      return false;
  }
  return true;
}

bool has_tuned_tiles(const Lowered& p, const VariableKernels& kernels) {
  // A tile takes all of k. A host adds each block of it to C, and a GPU loads complex numbers
  // whole.
  if (kernels.on_host) return p.shape.k <= 16384;
  return p.shape.k <= Index{1} << 24 &&
         (address_of(p.a.data) | address_of(p.b.data) | address_of(p.c.data)) %
                 kernels.element_bytes ==
             0;
}

// Otherwise a team would wait for its first stage, or have idle warps. Complex products gain
// nothing from teams.
bool takes_teams(const Shape& shape) {
  return std::min({shape.m, shape.n, shape.k}) > warp_tile_side &&
         std::max(shape.m, shape.n) > Index{2} * warp_tile_side;
}

void add_tiles(const Lowered& p, int side, Index element_bytes, std::vector<VariableTile>& tiles) {
  const auto& [m, n, k, batch] = p.shape;
  const Index height = even_size(m, side, std::max(side / 4, 8));
  const Index width = even_size(n, side, 8);
  for (Index row = 0; row < m; row += height) {
    for (Index col = 0; col < n; col += width) {
      tiles.push_back(
          {offset_by(p.a.data, row * p.a.line_stride * element_bytes),
           offset_by(p.b.data, col * p.b.line_stride * element_bytes),
           offset_by(p.c.data, (row * p.c.row_stride + col * p.c.col_stride) * element_bytes),
           p.a.line_stride, p.a.k_stride, p.b.line_stride, p.b.k_stride, p.c.row_stride,
           p.c.col_stride, static_cast<int>(k),
           static_cast<unsigned char>(std::min(height, m - row)),
           static_cast<unsigned char>(std::min(width, n - col)), p.a.conjugate, p.b.conjugate});
    }
  }
}

}  // namespace

StridedBatch as_strided_batch(char mode_a, char mode_b, const Span<ProductRef>& products,
                              std::size_t element_bytes) {
  if (products.size == 0) return {};
  StridedBatch batch{mode_a, mode_b, products.data[0], products.size};
  const bool is_strided =
      is_evenly_spaced(products, &ProductRef::a, element_bytes, batch.a_stride) &&
      is_evenly_spaced(products, &ProductRef::b, element_bytes, batch.b_stride) &&
      is_evenly_spaced(products, &ProductRef::c, element_bytes, batch.c_stride);
  return is_strided ? batch : StridedBatch{};
}

void cut_into_tiles(const std::vector<Entry>& entries, const VariableKernels& kernels,
                    std::vector<VariableTile>& tiles, TunedBatch& batch) {
  if (!std::all_of(entries.begin(), entries.end(),
                   [&](const Entry& x) { return has_tuned_tiles(x.product, kernels); }))
    return;
  const auto bytes = static_cast<Index>(kernels.element_bytes);
  const bool complex = is_complex_kind(kernels.scalar);
  std::vector<VariableTile> of_warps;
  for (const Entry& entry : entries) {
    // The kernels store best along C's rows.
    const Lowered p = runs_down(entry.product.c) ? transposed(entry.product) : entry.product;
    if (kernels.on_host || (!complex && takes_teams(p.shape))) {
      add_tiles(p, team_tile_side, bytes, tiles);
    } else {
      add_tiles(p, warp_tile_side, bytes, of_warps);
    }
  }
  const std::size_t team_tiles = tiles.size();
  tiles.insert(tiles.end(), of_warps.begin(), of_warps.end());
  if (tiles.size() > std::numeric_limits<int>::max() / 2) return;
  batch.tiles = tiles.data();
  batch.tile_count = static_cast<int>(tiles.size());
  batch.team_tiles = static_cast<int>(team_tiles);
}

}  // namespace oblong::detail
