// Which kernels an NVIDIA GPU takes, from its published rates.
#pragma once

#include <string_view>

#include "plan/plan.hpp"

namespace oblong::detail {

/// What the driver says of a card.
struct GpuModel {
  std::string_view name;
  /// Ten times the compute capability.
  int capability;
  /// The rate of `float` multiply-adds over that of `double` ones, or 0 if it is not known.
  int float_over_double = 0;
};

/// `built` is the newest path in the library: gpu, ampere or hopper.
Hardware hardware_of(const GpuModel& model, Hardware built);

}  // namespace oblong::detail
