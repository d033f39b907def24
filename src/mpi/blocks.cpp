#include "mpi/blocks.hpp"

#include <algorithm>
#include <cmath>

namespace oblong::detail {
namespace {

// The index of an input that is not summed over.
int outer_index(const char* mode, bool is_a) { return (mode_of(*mode) == 'N') == is_a ? 0 : 1; }

void keep_lines(Operand& input, int index, Index first, Index count) {
  const std::size_t offset = static_cast<std::size_t>(first) * input.strides[index];
  input.data = static_cast<const char*>(input.data) + offset * input.element_bytes;
  input.extents[index] = static_cast<std::size_t>(count);
}

// An extent beyond this is refused, but the first message is sent all the same.
Index bounded(std::size_t extent) {
  return static_cast<Index>(std::min(extent, std::size_t{1} << 61));
}

}  // namespace

Blocks::Blocks(const Call& call, bool has_beta)
    : gram_(is_gram(call.operation)),
      has_beta_(has_beta),
      m_(bounded(call.c.extents[0])),
      n_(bounded(call.c.extents[1])),
      rows_(m_),
      cols_(n_) {
  const Index sums = static_cast<Index>(most_message_bytes / call.sum_bytes) - 2;
  const Index room = sums / (has_beta ? 2 : 1);
  if (m_ == 0 || n_ <= room / m_) return;
  const auto side_of = [](Index area) { return static_cast<Index>(std::sqrt(area)); };
  if (gram_) {
    rows_ = cols_ = side_of(sums / (has_beta ? 3 : 1));
  } else {
    rows_ = std::min(m_, room / std::min(n_, side_of(room)));
    cols_ = room / rows_;
  }
}

MessageBlock Blocks::at(Index row, Index col) const {
  const int old_planes = gram_ && row != col ? 2 : 1;
  return {row, col, std::min(rows_, m_ - row), std::min(cols_, n_ - col),
          has_beta_ ? 1 + old_planes : 1};
}

std::optional<MessageBlock> Blocks::after(const MessageBlock& block) const {
  if (block.plane() == 0) return {};
  const Index row = block.first_row + rows_;
  if (row < m_ && (!gram_ || row <= block.first_col)) return at(row, block.first_col);
  if (block.first_col + cols_ < n_) return at(0, block.first_col + cols_);
  return {};
}

Call call_for_block(const Call& call, const MessageBlock& block, void* sums) {
  Call part = call;
  keep_lines(part.a, outer_index(call.mode_a, true), block.first_row, block.rows);
  keep_lines(part.b, outer_index(call.mode_b, false), block.first_col, block.cols);
  if (is_gram(call.operation) && block.first_row != block.first_col)
    part.operation = Operation::gemm;
  part.c.data = sums;
  part.c.element_bytes = call.sum_bytes;
  part.c.extents[0] = part.c.strides[1] = static_cast<std::size_t>(block.rows);
  part.c.extents[1] = static_cast<std::size_t>(block.cols);
  part.c.strides[0] = 1;
  return part;
}

Call with_empty_slices_sized(Call call) {
  const auto is_blank = [](const Operand& input, const char* mode) {
    return mode != nullptr && input.rank == 2 && input.extents[0] == 0 && input.extents[1] == 0;
  };
  const bool is_b_blank =
      call.operation == Operation::gemv ? call.b.extents[0] == 0 : is_blank(call.b, call.mode_b);
  if (is_blank(call.a, call.mode_a) && is_b_blank) {
    call.a.extents[outer_index(call.mode_a, true)] = call.c.extents[0];
    call.b.extents[outer_index(call.mode_b, false)] = call.c.extents[1];
  }
  return call;
}

}  // namespace oblong::detail
