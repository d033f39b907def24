// Products of different sizes: what the library makes of them, once.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <oblong/options.hpp>

namespace oblong::detail {

/// A product, and the first of its threads in the launch.
struct Entry {
  Lowered product;
  Index first_thread;
};

/// A block of one product's C, as the tuned kernels take it.
struct VariableTile {
  const void *a, *b;
  void* c;
  Index a_line_stride, a_k_stride, b_line_stride, b_k_stride, row_stride, col_stride;
  int k;
  unsigned char rows, cols;
  bool conjugate_a, conjugate_b;
};

/// Products of one size whose matrices are evenly spaced. There are none if the batch is not so.
struct StridedBatch {
  char mode_a = 'N', mode_b = 'N';
  ProductRef first = {};
  std::size_t count = 0, a_stride = 0, b_stride = 0, c_stride = 0;
};

/// What the tuned kernels need of a batch.
struct TunedBatch {
  StridedBatch strided;
  /// On a GPU the first `team_tiles` each take a team, and the others a warp.
  const VariableTile* tiles = nullptr;
  int tile_count = 0, team_tiles = 0;
};

/// What a space has for batches of a scalar.
struct VariableKernels {
  /// `other` unless it is tuned.
  ScalarKind scalar;
  std::size_t element_bytes;
  bool on_host, generic_teams, tuned_tiles;
};

template <class T>
struct Span {
  const T* data = nullptr;
  std::size_t size = 0;
};

/// In the generic kernels, the first `tile_teams` teams each take a tile of one product. In the
/// others, each thread takes a square.
///
/// It shows no standard container, whose layout differs in a file built with _GLIBCXX_DEBUG.
class Schedule {
 public:
  /// Throws oblong::Error unless all products are valid and may run at once.
  Schedule(const char* mode_a, const char* mode_b, const ProductRef* products, std::size_t count,
           const VariableKernels& kernels);
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  ~Schedule();

  Span<Entry> entries;
  /// The entry of each team's first thread, and then the last entry.
  Span<Index> team_entries;
  Index tile_teams = 0, threads = 0;
  /// Its tiles are in host memory.
  TunedBatch tuned;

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

/// Whether the space has tuned kernels for tiles. It also does the work of a device's first call.
template <class Space>
bool prepare_variable_tiles(const Space& space);

/// Returns false, having done nothing, if the call is left to the generic kernels. Compiled for
/// every tuned scalar too.
template <class Space, class Scalar>
bool run_tuned(const Space& space, const TunedBatch& batch, Scalar alpha, Scalar beta,
               const Options& options);

}  // namespace oblong::detail
