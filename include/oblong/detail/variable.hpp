// Products of different sizes: what the library makes of them, once.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>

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

template <class T>
struct Span {
  const T* data = nullptr;
  std::size_t size = 0;
};

/// The first `tile_teams` teams each take a tile of one product. In the others, each thread takes a
/// square.
///
/// It shows no standard container, whose layout differs in a file built with _GLIBCXX_DEBUG.
class Schedule {
 public:
  /// Throws oblong::Error unless all products are valid and may run at once.
  Schedule(const char* mode_a, const char* mode_b, const ProductRef* products, std::size_t count,
           std::size_t element_bytes, bool has_tiles);
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  ~Schedule();

  Span<Entry> entries;
  /// The entry of each team's first thread, and then the last entry.
  Span<Index> team_entries;
  Index tile_teams = 0, threads = 0;

 private:
  struct Lists;
  Lists* lists_ = nullptr;
};

/// Throws oblong::Error if a matrix is on a GPU that the space cannot reach. This and the next are
/// compiled into the library for every execution space.
template <class Space>
void check_variable_reach(const Space& space, const ProductRef* products, std::size_t count);

/// Throws oblong::Error unless the batch whose entries lie at `list` can run on the space.
template <class Space>
void check_variable_call(const Space& space, const Unfit& unfit, const void* list);

}  // namespace oblong::detail
