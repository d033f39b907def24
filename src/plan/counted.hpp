// A count with its noun, for explanations.
#pragma once

#include <oblong/detail/problem.hpp>
#include <string>

namespace oblong::detail {

inline std::string counted(Index count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

}  // namespace oblong::detail
