// OBLONG_LOG: counts the calls of each distinct shape, and saves them as a shape file.
#pragma once

#include <string>

#include "problem/block_operands.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

/// Whether OBLONG_LOG is set. It throws as the others do.
bool is_logging(const char* call_name);

/// Does nothing unless OBLONG_LOG is set. Throws oblong::Error if its file cannot be written, so
/// that a long run does not find out at its end.
void log_call(const Call& call, const Nest& nest, bool has_beta, const char* variant,
              const char* space);

/// Likewise, of update_and_project or orthonormalize.
void log_block_call(const Call& call, const BlockOperands& block, const char* variant,
                    const char* space);

/// Likewise, of a call that goes on to Kokkos Kernels. It need not be a valid one.
void log_passed_on(const Call& call, bool reads_inputs, bool has_beta, const char* space,
                   const std::string& reason);

}  // namespace oblong::detail
