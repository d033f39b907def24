// The call of oblong's that a shape names.
#pragma once

#include <string>

#include "measure/interleaved_rounds.hpp"
#include "measure/operands.hpp"

namespace oblong::bench {

struct OurCall {
  /// `checked` leaves the product in C.
  Call checked, timed;
  /// As oblong::explain has them. It knows only gemm, so the other calls give their own name.
  std::string variant;
  bool tensor_cores = false;
};

OurCall our_call(const Operands& operands, bool tensor_cores);

}  // namespace oblong::bench
