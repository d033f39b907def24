// The part of a plan that every kernel has: how the product is cut into tiles, slices and passes.
#pragma once

#include <limits>
#include <string_view>

#include "plan/request.hpp"
#include "plan/resources.hpp"

namespace oblong::detail {

/// What Explanation, the log and Kokkos Tools call a plan. Kernels of several families share one.
class Variant {
 public:
  /// Takes the label of the kernel launch, which is "oblong::" and the name.
  constexpr explicit Variant(const char* label) : label_(label) {}

  [[nodiscard]] constexpr const char* label() const { return label_; }
  [[nodiscard]] constexpr const char* name() const {
    return label_ + std::string_view("oblong::").size();
  }
  constexpr bool operator==(const Variant& other) const {
    return std::string_view(label_) == other.label_;
  }
  constexpr bool operator!=(const Variant& other) const { return !(*this == other); }

 private:
  const char* label_;
};

/// A variant that only one family has is named in that family's spec.
namespace variants {
inline constexpr Variant none{"oblong::none"}, generic{"oblong::generic"};
inline constexpr Variant blocked{"oblong::blocked"}, large_k{"oblong::large_k"};
inline constexpr Variant small_k{"oblong::small_k"};
inline constexpr Variant inner_product{"oblong::inner_product"}, update{"oblong::update"};
}  // namespace variants

/// The most terms that one team adds into one accumulator. Longer sums are cut into slices or
/// passes, which keeps a million positive terms within 2e-5.
inline constexpr int longest_accumulation = 16384;

inline constexpr Index most_teams = std::numeric_limits<int>::max() / 2;

struct Tile {
  int m, n, k;
};

/// The rows and columns of C in one work tile. A kernel may take them in several of its own tiles.
struct Blocking {
  int m = 1, n = 1;
  /// Work tiles are numbered down this many rows of them before moving right.
  int swizzle = 1;
  /// The columns that neighbouring work tiles have in common; see OutputTile.
  int halo = 0;
  /// A work tile takes rows that lie this many apart. They start equally far into a sector, so its
  /// columns can start where their sectors do.
  int row_classes = 1;
};

/// Floats in the 64 bytes that four lanes store.
inline constexpr int aligned_row_classes = 16;

/// A halo of one sector of floats.
inline constexpr int halo_columns = sector_bytes / sizeof(float);

/// About the root of the teams that run at once. They then cover a square of C, which has the
/// fewest lines of A and B to keep in the cache.
inline constexpr int square_swizzle = 12;

/// The work tiles that cover one slice of C.
struct TileGrid {
  constexpr TileGrid(const Shape& shape, const Blocking& block)
      : down(ceil_div(shape.m, Index{block.m} * block.row_classes) * block.row_classes),
        across(shape.n + block.row_classes - 1 <= block.n
                   ? 1
                   : ceil_div(shape.n + block.row_classes - 1 - block.halo, block.n - block.halo)),
        count(down * across * shape.batch) {}

  Index down = 0, across = 0, count = 0;
};

struct Decomposition {
  Variant variant = variants::none;
  /// What the main loop takes at a time.
  Tile tile{};
  Blocking block{};
  /// In one launch.
  Index teams = 0;
  Resources resources{};
  /// Split-K: each pass sums up to `slices` slices of `slice_k` terms at once, and adds them to C.
  int slices = 1, slice_k = 0;
  Index passes = 1;
  /// Whether the kernel adds the batch, and takes all of k in one pass.
  bool adds_batch = false;
  /// Of memory that each host thread needs beside its stack.
  Index thread_scratch_bytes = 0;
  /// Of workspace that the kernel uses itself. The slices' partial sums follow, so it is a multiple
  /// of 16.
  Index kernel_workspace_bytes = 0;

  // The planner sets the rest.

  /// Whether the kernel takes the product transposed. The tile and the block are then of that.
  bool transposed = false;
  /// Whether the slices' partial sums run down their columns, as C does.
  bool partials_down = false;
  /// As in the request. With slices, their sum goes to both triangles.
  bool upper_only = false;
  /// As in the request, before any transposing.
  Formats formats = {};
  Index workspace_bytes = 0;
  /// By the kernel's cost model, to rank plans.
  double nanoseconds = 0;
};

/// The distance between lines of partial sums in the workspace, which keeps them aligned.
constexpr Index partials_pitch(Index length) { return length < 4 ? length : round_up(length, 4); }

/// Of one slice's partial sums, which lie the same way in both orientations.
inline Index slice_bytes(const Request& request) {
  const auto& [m, n, k, batch] = request.shape;
  return batch * (request.alternate ? n * partials_pitch(m) : m * partials_pitch(n)) *
         bytes_of(request.scalar);
}

inline Index partials_bytes(const Decomposition& plan, const Request& request) {
  return plan.slices > 1 ? plan.slices * slice_bytes(request) : 0;
}

/// Cuts k into slices of `slice_k`, of which up to `most_slices` run in each pass.
inline void split_k(Decomposition& plan, Index k, Index slice_k, Index most_slices) {
  const Index slices = std::min(most_slices, ceil_div(k, slice_k));
  plan.slice_k = static_cast<int>(slice_k);
  plan.slices = static_cast<int>(slices);
  plan.passes = ceil_div(k, slices * slice_k);
}

/// Whether a plan takes workspace that a call may have to do without: for more than split-K's
/// partial sums, or for a kernel in deep scratch, which another can always stand in for.
constexpr bool has_kernel_workspace(const Decomposition& plan) {
  return plan.kernel_workspace_bytes > 0 || (plan.resources.deep && plan.slices > 1);
}

}  // namespace oblong::detail
