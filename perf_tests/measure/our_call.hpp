// The call of oblong's that a shape names.
#pragma once

#include <oblong/options.hpp>
#include <string>

#include "cli/arguments.hpp"
#include "measure/block_operands.hpp"
#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"
#include "measure/variable_operands.hpp"

namespace oblong::bench {

struct OurCall {
  /// `checked` leaves the product in C.
  Call checked, timed;
  /// As oblong::explain has them. It knows only gemm, so the other calls give their own name.
  std::string variant;
  bool tensor_cores = false;
};

Options options_of(const Settings& settings);

OurCall our_call(const Operands& operands, const Options& options);
OurCall our_call(const BlockOperands& operands, const Options& options);
OurCall our_call(const VariableOperands& operands, const Options& options);

/// Why a shape of mixed scalars cannot run, or nothing. If it can, our_call passes it to the
/// second.
std::string obstacle_in_mix(const Shape& shape);
OurCall our_mixed_call(const Operands& operands, const Options& options);

}  // namespace oblong::bench
