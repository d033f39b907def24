// Checks the operands of update_and_project and orthonormalize.
#pragma once

#include <oblong/detail/block_jobs.hpp>
#include <oblong/detail/call.hpp>

namespace oblong::detail {

/// Empty ones have the extents that the others imply, but a G that asks for nothing has no rows.
struct BlockOperands {
  Submatrix v, w, c, r, g;
  int* status;
};

/// Throws oblong::Error if the call is not valid.
BlockOperands checked_block_operands(const Call& call);

}  // namespace oblong::detail
