// The memory that an MPI call's message lies in.
#pragma once

#include <algorithm>
#include <oblong/mpi.hpp>
#include <optional>
#include <string>

#include "arch/devices.hpp"
#include "mpi/blocks.hpp"
#include "mpi/gpu_aware.hpp"
#include "problem/refuse.hpp"
#include "runtime/pooled_buffer.hpp"

namespace oblong::detail {

inline std::size_t message_bytes(const Call& call, const MessageBlock& block) {
  return static_cast<std::size_t>(block.size()) * call.sum_bytes;
}

template <class Space>
class MessageBuffers {
 public:
  /// \throws oblong::Error if no kernel can be launched on them.
  MessageBuffers(const Space& space, const Call& call, const MessageBlock& first) : call_(call) {
    if (is_captured(space)) refuse(call, "an MPI call cannot be captured");
    std::size_t bytes = most_message_bytes;
    if constexpr (is_host<Space>) {
      // No block is larger than the first, though it may have three planes.
      bytes = std::min(bytes, message_bytes(call, {0, 0, first.rows, first.cols, 3}));
    } else {
      least_direct_ = least_direct_bytes();
    }
    const auto take = [&](std::optional<PooledBuffer>& buffer, Use use, std::size_t size) {
      if (buffer.emplace(space, use, size).data() != nullptr) return buffer->data();
      refuse(call, std::string(use == Use::message ? "no device" : "no host") + " memory for " +
                       std::to_string(size) + " bytes of message");
    };
    product = take(host_, Use::staged_message, bytes + widest_sum);
    failures = static_cast<char*>(product) + bytes;
    if constexpr (!is_host<Space>) product = take(device_, Use::message, bytes);
  }

  /// What MPI is handed. It follows from the message's size, and so is alike on all ranks.
  [[nodiscard]] void* message(const MessageBlock& block) const {
    return message_bytes(call_, block) >= least_direct_ ? product : host_->data();
  }

  /// As in MessageJob.
  void *product, *failures;

 private:
  static constexpr std::size_t widest_sum = sizeof(std::complex<long double>);
  const Call& call_;
  std::size_t least_direct_ = 0;
  std::optional<PooledBuffer> host_, device_;
};

}  // namespace oblong::detail
