// Which of an NVIDIA GPU's instructions pay, from its published rates.
#pragma once

#include <string_view>

#include "plan/device.hpp"

namespace oblong::detail {

/// What the driver says of a card.
struct GpuModel {
  std::string_view name;
  /// Ten times the compute capability.
  int capability;
  /// The rate of `float` multiply-adds over that of `double` ones, or 0 if it is not known.
  int float_over_double = 0;
};

/// Those of `built`, which the library has kernels for, that the card has and that pay.
Capabilities capabilities_of(const GpuModel& model, Capabilities built);

/// "NVIDIA H20-3e" is an H20, and "NVIDIA H200" is not.
bool is_named(std::string_view name, std::string_view card);

}  // namespace oblong::detail
