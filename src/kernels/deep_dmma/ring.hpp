// The stages between the producer warps and the consumer warps.
#pragma once

#include "arch/hopper.hpp"
#include "kernels/deep_dmma/sizes.hpp"

namespace oblong::detail {

struct alignas(128) DeepRing {
  char bytes[deep_ring_bytes];
  PhaseBarrier full[most_deep_stages], empty[most_deep_stages];

  /// By the whole team, before a barrier.
  OBLONG_DEVICE void init(int thread) {
    if (thread >= most_deep_stages) return;
    full[thread].init(deep_producer_threads);
    empty[thread].init(deep_consumer_warps);
  }
};

/// One thread's way round the ring.
class RingCursor {
 public:
  OBLONG_DEVICE RingCursor(DeepRing& ring, const RingLayout& layout)
      : ring_(ring), layout_(layout) {}

  /// These two return the stage's address.
  [[nodiscard]] OBLONG_DEVICE std::uint32_t wait_until_empty() const {
    ring_.empty[stage_].wait(parity_ ^ 1);
    return address();
  }
  [[nodiscard]] OBLONG_DEVICE std::uint32_t wait_until_full() const {
    ring_.full[stage_].wait(parity_);
    return address();
  }

  OBLONG_DEVICE void leave_filled() {
    ring_.full[stage_].arrive_after_copies();
    advance();
  }
  /// By a whole warp.
  OBLONG_DEVICE void leave_read() {
    ring_.empty[stage_].arrive_as_warp();
    advance();
  }

 private:
  [[nodiscard]] OBLONG_DEVICE std::uint32_t address() const {
    return shared_address(ring_.bytes) + stage_ * layout_.stage_bytes;
  }
  OBLONG_DEVICE void advance() {
    if (++stage_ < layout_.stages) return;
    stage_ = 0;
    parity_ ^= 1;
  }

  DeepRing& ring_;
  const RingLayout& layout_;
  int stage_ = 0, parity_ = 0;
};

}  // namespace oblong::detail
