// The checks that all calls share. Each throws oblong::Error.
#pragma once

#include <oblong/options.hpp>

#include "problem/grid.hpp"

namespace oblong::detail {

/// Whether a valid mode is T or C.
bool is_transposing(const Call& call, const Operand& operand, const char* mode);

void check_rank(const Call& call, const Operand& operand, int least, int most);

/// The operand's elements, with the strides that mean nothing set to 0.
Grid checked_grid(const Call& call, const Operand& operand);

void check_data(const Call& call, const Operand& operand, const Grid& grid);
void check_apart(const Call& call, const Operand& written, const Grid& output,
                 const Operand& operand, const Grid& input);
void check_apart_from_itself(const Call& call, const Operand& written, const Grid& output);

/// Three, or the five of a block call.
PerIndex<const Operand*> operands_of(const Call& call);

/// That the caller's own workspace has `needed` bytes that a call can use.
void check_workspace(const Call& call, const Options& options, Index needed);

}  // namespace oblong::detail
