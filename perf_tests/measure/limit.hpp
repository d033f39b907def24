// The least time that a product can take on a machine.
#pragma once

#include <algorithm>
#include <string>

#include "measure/result.hpp"

namespace oblong::bench {

/// A cache keeps much of what is a little larger than itself. Bandwidth is measured on this many
/// times its size, and so bounds whatever is larger still.
inline constexpr double cache_reach = 1.5;

inline bool fits_cache(const Shape& shape, const Machine& machine) {
  return operand_bytes(shape) < cache_reach * machine.cache_bytes;
}

/// The fewest 16-bit products that oblong makes a float's of. `path` is as oblong::explain has it.
inline int products_per_float(const std::string& path, bool exact_inputs) {
  return path == "Hopper" && !exact_inputs ? 3 : 6;
}

using Rate = double Machine::*;

inline Rate peak_for(const Shape& shape) {
  if (is_double(shape)) return &Machine::double_operations_per_second;
  return has_16_bit_inputs(shape) ? &Machine::half_operations_per_second
                                  : &Machine::operations_per_second;
}

inline double peak_rate(const Shape& shape, const Machine& machine) {
  return machine.*peak_for(shape);
}

/// 0 for operands that need not come from memory.
inline double memory_seconds(const Shape& shape, const Machine& machine) {
  if (fits_cache(shape, machine)) return 0;
  const double one_way = machine.one_way_bytes_per_second;
  return std::max(least_bytes(shape) / machine.bytes_per_second,
                  one_way > 0 ? passes(shape) * operand_bytes(shape) / one_way : 0);
}

inline bool is_bound_by_memory(const Shape& shape, const Machine& machine) {
  return memory_seconds(shape, machine) > operations(shape) / peak_rate(shape, machine);
}

inline double limit_seconds(const Shape& shape, const Machine& machine) {
  return std::max(memory_seconds(shape, machine), operations(shape) / peak_rate(shape, machine));
}

}  // namespace oblong::bench
