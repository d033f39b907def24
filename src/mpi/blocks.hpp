// Cuts the C of an MPI call into blocks whose messages fit the buffers.
#pragma once

#include <oblong/detail/call.hpp>
#include <oblong/detail/mpi_message.hpp>
#include <optional>

namespace oblong::detail {

/// Without a budget, a message, its copy on the host and the product's workspace stay under 64 MiB.
inline constexpr std::size_t most_message_bytes = std::size_t{15} << 20;

/// They follow from C's extents, the sum's size and whether there is a beta. So a rank with any
/// other mistake still sends a message of the size that the others expect.
class Blocks {
 public:
  Blocks(const Call& call, bool has_beta);

  [[nodiscard]] MessageBlock first() const { return at(0, 0); }
  /// Of a Gram matrix, only those on and above the diagonal.
  [[nodiscard]] std::optional<MessageBlock> after(const MessageBlock& block) const;

 private:
  [[nodiscard]] MessageBlock at(Index row, Index col) const;

  bool gram_, has_beta_;
  Index m_, n_;
  Index rows_, cols_;  // of a whole block
};

/// The call whose product is that block, written column by column to `sums`. `call` is valid.
Call call_for_block(const Call& call, const MessageBlock& block, void* sums);

/// Gives inputs of 0 x 0, such as default-made Views, the extents of a slice that is empty.
Call with_empty_slices_sized(Call call);

}  // namespace oblong::detail
