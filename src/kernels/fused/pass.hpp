// One pass of update_and_project or orthonormalize over the rows of V and W.
#pragma once

#include <oblong/detail/block_jobs.hpp>

namespace oblong::detail {

/// `multiply` is W = basis C + W R, and `solve` is W = (W - basis C) / R for an upper triangular R.
enum class BlockUpdate { none, multiply, solve };

/// Updates W, and then forms G = [basis W]^H W unless G has no rows.
struct BlockPass {
  /// The basis is V and then some `earlier` columns of the caller's W.
  Submatrix v, earlier, w;
  BlockUpdate update = BlockUpdate::none;
  Submatrix c = {}, r = {}, inverse = {}, g = {};
  /// If there is one and it is not 0, W is left alone and G means nothing.
  const int* status = nullptr;
  /// Whether the last rows come first.
  bool backwards = false;

  /// A fused kernel takes only one of the two.
  [[nodiscard]] const Submatrix& basis() const { return v.cols > 0 ? v : earlier; }
  [[nodiscard]] bool has_float_basis() const {
    return v.cols > 0 && v.element_bytes < w.element_bytes;
  }
};

}  // namespace oblong::detail
