// One warp's products on the FP64 tensor cores: its rows of A from registers, times B from shared
// memory.
#pragma once

#include "kernels/common/dmma_step.hpp"
#include "kernels/dmma/b_copier.hpp"

namespace oblong::detail {

/// Which rows and columns a lane holds. That follows from the wide accesses that A and C allow.
template <class Scalar, class A = Scalar>
class DmmaLane {
 public:
  OBLONG_DEVICE DmmaLane(const WorkTile<Scalar, A>& work, int lane)
      : lane_(lane), access_(row_access<Scalar>(work.a)), pairing_(pairing_of(work.c)) {}

  [[nodiscard]] OBLONG_DEVICE RowAccess access() const { return access_; }

  /// Of the warp's rows from `row` on.
  [[nodiscard]] OBLONG_DEVICE RowLoader<Scalar, A> loader(const InputTile<A>& a, int row) const {
    return {a, held(row).rows, lane_};
  }

  template <class Reader>
  [[nodiscard]] OBLONG_DEVICE Reader reader() const {
    const int slot = lane_ / 4;
    return {held_index(pairing_ == Pairing::across, 4, slot / 2, slot % 2), lane_};
  }

  template <int Count>
  OBLONG_DEVICE void finish(const double (&sums)[Count], const OutputTile<Scalar>& c,
                            int row) const {
    finish_held(c, pairing_, held(row), sums);
  }

 private:
  [[nodiscard]] OBLONG_DEVICE Held held(int row) const {
    const bool paired_rows = access_ == RowAccess::row_pairs || pairing_ == Pairing::down;
    Held held;
    OBLONG_UNROLL
    for (int i = 0; i < 2; ++i) {
      held.rows[i] = row + held_index(!is_complex<Scalar> && paired_rows, 8, lane_ / 4, i);
      held.cols[i] = held_index(pairing_ == Pairing::across, 4, lane_ % 4, i);
    }
    return held;
  }

  int lane_;
  RowAccess access_;
  Pairing pairing_;
};

template <int N>
using DmmaAccumulators = double[N / 2];

/// Of 16 real or 8 complex rows, by `N` columns.
template <class Scalar, int N, class Reader, class A = Scalar>
class DmmaMultiplier {
  static constexpr int groups = N / 8;
  static constexpr int units = 2 * groups;  // of B, that a lane takes from each stage
  static constexpr int ahead = groups == 1 ? 2 : 4;
  static constexpr int steps = 8 / sizeof(RealOf<Scalar>);  // instructions that a unit feeds
  using Chunk = RowChunk<Scalar, A>;

 public:
  OBLONG_DEVICE DmmaMultiplier(const WorkTile<Scalar, A>& work, const DmmaLane<Scalar, A>& lane)
      : reader_(lane.template reader<Reader>()), step_(work.a.conjugate, work.b.conjugate) {}

  /// Loads the first units of a stage. From then on they are loaded a few instructions ahead.
  OBLONG_DEVICE void start(std::uint32_t stage) {
    OBLONG_UNROLL
    for (int unit = 0; unit < ahead; ++unit) load_b(stage, unit);
  }

  /// Adds the product with the stage that was started. Once all of it is in registers, calls
  /// `switch_stage` and starts the next, while there are still products to hide that behind.
  template <class SwitchStage>
  OBLONG_DEVICE void add_and_continue(DmmaAccumulators<N>& sums, const Chunk& a,
                                      std::uint32_t stage, std::uint32_t next_stage,
                                      const SwitchStage& switch_stage) {
    OBLONG_UNROLL
    for (int unit = 0; unit < units; ++unit) {
      const int wanted = unit + ahead;
      if (wanted == units) switch_stage();
      add_unit(sums, a, unit);
      load_b(wanted < units ? stage : next_stage, wanted % units);
    }
  }

  /// Adds the product with the stage that was started.
  OBLONG_DEVICE void add(DmmaAccumulators<N>& sums, const Chunk& a, std::uint32_t stage) {
    OBLONG_UNROLL
    for (int unit = 0; unit < units; ++unit) {
      add_unit(sums, a, unit);
      if (unit + ahead < units) load_b(stage, unit + ahead);
    }
  }

 private:
  OBLONG_DEVICE void load_b(std::uint32_t stage, int unit) {
    b_[unit % ahead] = reader_.read(stage, unit / groups, unit % groups);
  }

  OBLONG_DEVICE void add_unit(DmmaAccumulators<N>& sums, const Chunk& chunk, int unit) const {
    const Unit<Scalar>& b = b_[unit % ahead];
    OBLONG_UNROLL
    for (int step = 0; step < steps; ++step) {
      RowSlots<Scalar> a;
      OBLONG_UNROLL
      for (int row = 0; row < Chunk::rows; ++row) {
        const auto& values = chunk.units[row][unit / groups].at;
        if constexpr (is_complex<Scalar> && !is_complex<A>) {
          a.rows[row] = {values[step], 0};
        } else {
          a.rows[row] = {values[2 * step], values[2 * step + 1]};
        }
      }
      step_.add(&sums[unit % groups * 4], a, {b.at[2 * step], b.at[2 * step + 1]});
    }
  }

  Reader reader_;
  DmmaStep<Scalar> step_;
  Unit<Scalar> b_[ahead];
};

}  // namespace oblong::detail
