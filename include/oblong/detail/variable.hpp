// Products of different sizes: what the library makes of them, once.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <vector>

namespace oblong::detail {

struct MatrixRef {
  const void* data;
  std::size_t rows, cols, row_stride, col_stride;
};

struct ProductRef {
  MatrixRef a, b, c;
};

/// A product, and the first of its threads in the launch.
struct Entry {
  Lowered product;
  Index first_thread;
};

/// The first `tile_teams` teams each take a tile of one product. In the others, each thread takes a
/// square.
struct Schedule {
  std::vector<Entry> entries;
  /// The entry of each team's first thread, and then the last entry.
  std::vector<Index> team_entries;
  Index tile_teams = 0, threads = 0;
};

/// Throws oblong::Error unless all products are valid and may run at once.
Schedule make_schedule(const char* mode_a, const char* mode_b,
                       const std::vector<ProductRef>& products, std::size_t element_bytes,
                       bool has_tiles);

}  // namespace oblong::detail
