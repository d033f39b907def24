// Runs the passes of a block call, each in one fused kernel or else composed of products.
#pragma once

#include <oblong/detail/block_dispatch.hpp>
#include <optional>

#include "kernels/fused/plan.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {

/// Compiled for every execution space. It needs a DriverScope.
template <class Space>
class BlockRunner {
 public:
  /// Checks that the space reaches the operands. Like the next two, it throws oblong::Error.
  BlockRunner(const Space& space, const Call& call, const Options& options,
              const BlockKernels<Space>& kernels);

  /// Returns the first `reserved` bytes of the workspace, which the passes leave alone.
  char* take_workspace(Index reserved);
  /// Makes sure that `run` will not be refused.
  void rehearse(const BlockPass& pass) { walk(pass, Purpose::rehearsal); }
  void run(const BlockPass& pass) { walk(pass, Purpose::step); }

  [[nodiscard]] bool fuses(const BlockPass& pass) const { return plan(pass).has_value(); }
  /// Of the passes that were rehearsed, for the log.
  [[nodiscard]] const char* variant() const {
    return composes_ ? "composed" : variants::fused.name();
  }

 private:
  [[nodiscard]] std::optional<FusedPlan> plan(const BlockPass& pass) const;
  void walk(const BlockPass& pass, Purpose purpose);
  void run_fused(const BlockPass& pass, const FusedPlan& plan, Purpose purpose);
  void compose_with_basis(const BlockPass& pass, Purpose purpose);
  void compose_without_basis(const BlockPass& pass, Purpose purpose);
  void subtract_earlier(const BlockPass& pass, Purpose purpose);
  /// Leaves the first `taken` bytes of the passes' workspace alone.
  void multiply(BlockProduct product, const Submatrix& a, const Submatrix& b, const Submatrix& c,
                Purpose purpose, Index taken = 0);

  const Space& space_;
  const Call& call_;
  const Options& options_;
  const BlockKernels<Space>& kernels_;
  Device device_;
  bool has_fused_scalars_;
  std::optional<Workspace<Space>> workspace_, scratch_;
  /// What follows the reserved bytes.
  char* rest_ = nullptr;
  Index reserved_ = 0, rest_bytes_ = 0;
  bool composes_ = false;
};

}  // namespace oblong::detail
