// What the cost models of thin products share. A team's steps follow one another, and only the
// other teams on its multiprocessor hide its waiting.
#pragma once

#include "kernels/common/planning/cost_model.hpp"
#include "kernels/common/planning/panel_sizes.hpp"

namespace oblong::detail {

/// The times of one team, of all teams' traffic, and of all their instructions on tensor cores.
struct Demands {
  double team, memory, tensor_cores = 0;
};

class WaveCosts {
 public:
  explicit WaveCosts(const Constants& from);

  [[nodiscard]] double nanoseconds(const Decomposition& plan, const Demands& demands,
                                   const Request& request, const Device& device) const;

 private:
  OverheadCosts overhead_;
  double tail_;  // the share of a team's time in which the GPU drains
};

struct UpdateCosts {
  explicit UpdateCosts(const Constants& from);

  WaveCosts waves;
  /// Of a team, of loading its B, and of each panel.
  double start, resident_load, panel;
  double memory_rate, cache_rate;
  /// A sector that two teams write counts so many times more, but less if it has just been read.
  double shared_sector, just_read;
  /// Teams that live longer drift apart, which matters less if A is many streams anyway.
  double drift, many_streams;
};

/// What an update comes to, whichever main loop multiplies.
struct UpdateWork {
  UpdateWork(const Decomposition& plan, const UpdateParams& params, const Request& request,
             const UpdateCosts& costs);

  /// The panels of one C, the mean extents of one, and how many a team takes.
  double down, across, rows, cols, panels;
  double memory;
};

struct InnerProductCosts {
  explicit InnerProductCosts(const Constants& from);

  WaveCosts waves;
  /// Of a team, of each element of C that a thread stores, and of each panel.
  double start, finish, panel;
  /// Each contiguous segment in memory costs `segment_bytes` more.
  double memory_rate, segment_bytes;
};

/// What an inner product comes to, whichever main loop multiplies.
struct InnerProductWork {
  InnerProductWork(const Decomposition& plan, const InnerProductParams& params,
                   const Request& request, const InnerProductCosts& costs);

  /// The tiles of one C, the mean extents of one, and a team's panels with their mean length.
  double down, across, rows, cols, panels, length;
  /// What each thread copies of a panel.
  double elements;
  /// The times of a team's start and end, and of all traffic.
  double fixed, memory;
};

}  // namespace oblong::detail
