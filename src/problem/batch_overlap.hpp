// Finds, among very many matrices, an output that shares memory with another.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "problem/grid.hpp"

namespace oblong::detail {

/// A matrix that has elements. Its role is C if it is written, and it does not overlap itself then.
struct Member {
  const void* data;
  Axis rows, cols;
  std::size_t product;
  char role;
};

/// The output comes first. Exact, and at worst linear in the number of elements.
std::optional<std::pair<Member, Member>> find_clash(std::vector<Member> members,
                                                    Index element_bytes);

}  // namespace oblong::detail
