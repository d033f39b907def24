#include "problem/checks.hpp"

#include <cctype>
#include <cstdint>
#include <limits>
#include <string>

#include "problem/overlap.hpp"
#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

using std::to_string;

std::string strides_of(const Operand& operand) {
  std::string text = "strides ";
  for (int i = 0; i < operand.rank; ++i) {
    text += (i == 0 ? "" : i + 1 < operand.rank ? ", " : " and ") + to_string(operand.strides[i]);
  }
  return text;
}

// Whether the extents, and the distance in bytes from the first element to the last, fit an Index
// with room to add several of them. So must the count of a tensor's elements, whose indices merge.
bool span_fits(const Operand& operand, bool empty) {
  const std::size_t most = std::numeric_limits<Index>::max() / 4 / operand.element_bytes;
  std::size_t room = 2 * most;
  std::size_t count = 1;
  for (int i = 0; i < operand.rank; ++i) {
    const std::size_t extent = operand.extents[i];
    if (extent > most) return false;
    if (empty || extent == 1) continue;
    if (operand.strides[i] > std::min(most, room) / (extent - 1)) return false;
    room -= operand.strides[i] * (extent - 1);
    if (operand.rank > 2 && count > most / extent) return false;
    count *= extent;
  }
  return true;
}

}  // namespace

bool is_transposing(const Call& call, const Operand& operand, const char* mode) {
  const auto subject = [&] { return std::string("the mode of ") + operand.role; };
  if (mode == nullptr) refuse(call, subject() + " is a null pointer");
  const char letter = mode_of(*mode);
  if (letter == 'N' || letter == 'T' || letter == 'C') return letter != 'N';
  const auto byte = static_cast<unsigned char>(*mode);
  const std::string shown =
      std::isprint(byte) != 0 ? std::string{'\'', *mode, '\''} : "byte " + to_string(byte);
  refuse(call, subject() + " is " + shown + ", not N, T or C");
}

void check_rank(const Call& call, const Operand& operand, int least, int most) {
  if (operand.rank >= least && operand.rank <= most) return;
  refuse(call, operand.role + (" has rank " + to_string(operand.rank)) + ", not " +
                   to_string(least) + (most > least ? " or " + to_string(most) : ""));
}

Grid checked_grid(const Call& call, const Operand& operand) {
  const std::size_t* end = operand.extents + operand.rank;
  const bool empty = std::find(operand.extents, end, 0) != end;
  if (!span_fits(operand, empty)) {
    refuse(call,
           std::string("the span of ") + operand.role + " overflows, with " + strides_of(operand));
  }
  Grid grid{operand.data, {}, static_cast<Index>(operand.element_bytes)};
  for (int i = 0; i < operand.rank; ++i) {
    const auto extent = static_cast<Index>(operand.extents[i]);
    grid.axes.add({extent, empty || extent == 1 ? 0 : static_cast<Index>(operand.strides[i])});
  }
  return grid;
}

void check_data(const Call& call, const Operand& operand, const Grid& grid) {
  if (!is_empty(grid) && grid.data == nullptr) {
    refuse(call, std::string(operand.role) + " has elements but no data");
  }
}

void check_apart(const Call& call, const Operand& written, const Grid& output,
                 const Operand& operand, const Grid& input) {
  if (overlap(input, output))
    refuse(call, written.role + (" shares elements with " + std::string(operand.role)));
}

void check_apart_from_itself(const Call& call, const Operand& written, const Grid& output) {
  if (overlaps_itself(output))
    refuse(call, written.role + (" shares elements with itself, by " + strides_of(written)));
}

PerIndex<const Operand*> operands_of(const Call& call) {
  if (call.more == nullptr) return {&call.a, &call.b, &call.c};
  return {&call.a, &call.b, &call.c, call.more, call.more + 1};
}

void check_workspace(const Call& call, const Options& options, Index needed) {
  if (options.workspace == nullptr) {
    refuse(call, "Options::workspace_bytes is set, but Options::workspace is a null pointer");
  }
  if (options.workspace_bytes < static_cast<std::size_t>(needed)) {
    refuse(call, "the workspace has " + to_string(options.workspace_bytes) + " bytes but " +
                     to_string(needed) + " are needed");
  }
  if (reinterpret_cast<std::uintptr_t>(options.workspace) % 16 != 0) {
    refuse(call, "the workspace is not aligned to 16 bytes");
  }
  const Grid used{options.workspace, {{needed, 1}}, 1};
  for (const Operand* operand : operands_of(call)) {
    if (overlap(used, checked_grid(call, *operand))) {
      refuse(call, std::string("the workspace shares memory with ") + operand->role);
    }
  }
}

}  // namespace oblong::detail
