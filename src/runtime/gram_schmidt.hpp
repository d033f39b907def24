// Block classical Gram-Schmidt with the Pythagorean inner product, done twice (BCGS-PIP2).
#pragma once

#include <algorithm>

#include "problem/block_operands.hpp"
#include "problem/refuse.hpp"
#include "runtime/block_runner.hpp"
#include "runtime/log.hpp"

namespace oblong::detail {

/// W is taken in blocks of columns, each against V and the blocks before it.
class ColumnBlocks {
 public:
  ColumnBlocks(Index j, Index s, std::size_t sum_bytes, Index widest) : j_(j), s_(s) {
    const Index most_sums = most_sums_bytes / static_cast<Index>(sum_bytes);
    const Index most = std::clamp<Index>(most_sums / std::max<Index>(j + s, 1), 1, widest);
    // Even without columns there is a block, which writes the status.
    width_ = ceil_div(s, std::max<Index>(ceil_div(s, most), 1));
    count_ = s == 0 ? 1 : ceil_div(s, width_);
  }

  /// Of one block's [basis W]^H W. The factors then leave over half of the workspace to the passes.
  static constexpr Index most_sums_bytes = Index{2} << 20;

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index first(Index block) const { return block * width_; }
  [[nodiscard]] Index width(Index block) const { return std::min(width_, s_ - first(block)); }
  /// Of the block's sums.
  [[nodiscard]] Index rows(Index block) const { return j_ + first(block) + width(block); }

 private:
  Index j_, s_, count_, width_;
};

/// For each block: `sum` and `factor` for round 0 and then for round 1, and then `finish`.
template <class Space>
class GramSchmidt {
 public:
  /// Throws oblong::Error, which nothing does afterwards. It needs a DriverScope.
  GramSchmidt(const Space& space, const Call& call, const BlockOperands& operands,
              const ColumnBlocks& blocks, const Options& options,
              const BlockKernels<Space>& kernels)
      : space_(space),
        kernels_(kernels),
        operands_(operands),
        blocks_(blocks),
        runner_(space, call, options, kernels),
        sum_bytes_(static_cast<Index>(call.sum_bytes)) {
    const Index all = operands.v.cols + operands.w.cols;
    const Index width = blocks.width(0);
    if (all * width * sum_bytes_ > ColumnBlocks::most_sums_bytes) {
      refuse(call, "V and W have more than " +
                       std::to_string(ColumnBlocks::most_sums_bytes / sum_bytes_) +
                       " columns together");
    }
    const Index sums = round_up(all * width * sum_bytes_, 128);
    const Index inverse = round_up(width * width * sum_bytes_, 128);
    // A total is at most twice as wide as a sum.
    const Index cells = round_up(factor_cells(all - width, width) * 2 * sum_bytes_, 128);
    char* memory = runner_.take_workspace(2 * sums + inverse + cells);
    sums_[0] = memory;
    sums_[1] = memory + sums;
    inverse_ = memory + 2 * sums;
    cells_ = memory + 2 * sums + inverse;
    for (Index block = 0; block < blocks.count(); ++block) {
      for (int number = 0; number < 3; ++number) runner_.rehearse(pass(block, number));
    }
    log_block_call(call, operands, runner_.variant(), Space::name());
  }

  /// Where `sum` leaves [basis W]^H W of these rows, and `factor` expects that of all.
  [[nodiscard]] Submatrix sums(Index block, int round) const {
    return dense(sums_[round], blocks_.rows(block), blocks_.width(block));
  }

  /// Round 1 first applies the factors of round 0.
  void sum(Index block, int round) { runner_.run(pass(block, round)); }

  void factor(Index block, int round) const {
    const Index first = blocks_.first(block);
    const Index width = blocks_.width(block);
    kernels_.factor(space_, {round,
                             static_cast<int>(operands_.v.cols),
                             static_cast<int>(first),
                             static_cast<int>(width),
                             {sums_[0], sums_[1]},
                             inverse_,
                             cells_,
                             operands_.c.columns(first, width),
                             operands_.r.columns(first, width),
                             operands_.status});
  }

  void finish(Index block) { runner_.run(pass(block, 2)); }

 private:
  [[nodiscard]] Submatrix dense(void* data, Index rows, Index cols) const {
    return {data, rows, cols, cols, 1, sum_bytes_};
  }

  [[nodiscard]] BlockPass pass(Index block, int number) const {
    const Index first = blocks_.first(block);
    const Index width = blocks_.width(block);
    BlockPass pass{operands_.v, operands_.w.columns(0, first), operands_.w.columns(first, width)};
    if (number < 2) pass.g = sums(block, number);
    // What the pass before left in the cache comes first.
    pass.backwards = number == 1;
    if (number == 0) return pass;
    const Submatrix factors = sums(block, number - 1);
    pass.update = BlockUpdate::solve;
    pass.c = factors.some_rows(0, factors.rows - width);
    pass.r = factors.some_rows(factors.rows - width, width);
    pass.inverse = dense(inverse_, width, width);
    pass.status = operands_.status;
    return pass;
  }

  const Space& space_;
  const BlockKernels<Space>& kernels_;
  BlockOperands operands_;
  ColumnBlocks blocks_;
  BlockRunner<Space> runner_;
  Index sum_bytes_;
  void *sums_[2] = {}, *inverse_ = nullptr, *cells_ = nullptr;
};

}  // namespace oblong::detail
