// The fused pass on a GPU. A team streams panels of V and W through shared memory, and for each it
// updates W, stores it, and adds to G. Neighbouring teams take neighbouring panels.
#pragma once

#include "kernels/fused/projection.hpp"

namespace oblong::detail {

template <class Tiles, const FusedConfig& Config>
class PanelPass {
  using Real = typename Tiles::Real;
  using Sum = typename Tiles::Sum;
  static constexpr int warps = Config.warps(), most_stages = Config.stages;
  using TeamProjection = Projection<Tiles, warps>;

 public:
  static constexpr Resources resources = Config.resources;
  static constexpr int threads = resources.threads;
  struct alignas(16) SharedStorage {
    char bytes[resources.scratch_bytes];
  };
  static_assert(TeamProjection::scratch_bytes <= sizeof(SharedStorage));

  PanelPass(const FusedJob<Real>& job, const FusedLayout& layout)
      : job_(job),
        layout_(layout),
        v_(job.v, job.j, job.parts, layout.v, layout.rows),
        w_(job.w, job.s, job.parts, layout.w, layout.rows),
        panels_(ceil_div(job.m, layout.rows)) {}

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& team) const {
    char* shared = shared_storage<SharedStorage>(team).bytes;
    const int rank = team.team_rank();
    const int teams = team.league_size();
    const auto stage_of = [&](int stage) {
      return reinterpret_cast<Real*>(shared + layout_.stages_at) +
             stage * (layout_.v.size + layout_.w.size);
    };
    const auto start_load = [&](Index turn, int stage) {
      if (turn < panels_) {
        const Rows rows = rows_at(turn);
        v_.template start_load<threads>(stage_of(stage), rows.first, rows.count, rank);
        w_.template start_load<threads>(stage_of(stage) + layout_.v.size, rows.first, rows.count,
                                        rank);
      }
      commit_vector_copies();
    };
    OBLONG_NO_UNROLL
    for (int stage = 0; stage < layout_.stages; ++stage)
      start_load(team.league_rank() + Index{stage} * teams, stage);
    const bool halted = rows_of(job_) == 0;
    if (job_.update != BlockUpdate::none) load_coefficients(shared, rank);

    TeamProjection projection(job_, layout_.rows, rank);
    int stage = 0;
    for (Index turn = team.league_rank(); turn < panels_ && !halted; turn += teams) {
      wait_for_oldest<most_stages>();
      team.team_barrier();
      const Rows rows = rows_at(turn);
      Real* v = stage_of(stage);
      Real* w = v + layout_.v.size;
      if (job_.update != BlockUpdate::none) {
        w = update(team, shared, v, w, rows.count);
        w_.template store<threads>(w, rows.first, rows.count, rank);
      }
      if (job_.partials != nullptr) projection.add(v_.columns(v), w_.columns(w), rows.count);
      team.team_barrier();
      start_load(turn + Index{layout_.stages} * teams, stage);
      stage = stage + 1 < layout_.stages ? stage + 1 : 0;
    }
    wait_for_vector_copies<0>();
    if (job_.partials == nullptr) return;
    team.team_barrier();
    projection.finish(team, job_, reinterpret_cast<Sum*>(shared));
  }

 private:
  struct Rows {
    Index first;
    int count;
  };

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION Rows rows_at(Index turn) const {
    const Index first = (job_.backwards ? panels_ - 1 - turn : turn) * layout_.rows;
    return {first, static_cast<int>(lesser<Index>(layout_.rows, job_.m - first))};
  }

  template <int Stages>
  KOKKOS_FORCEINLINE_FUNCTION void wait_for_oldest() const {
    if constexpr (Stages > 1) {
      if (layout_.stages < Stages) return wait_for_oldest<Stages - 1>();
    }
    wait_for_vector_copies<Stages - 1>();
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int padded_s() const { return (job_.s + 7) & ~7; }

  /// Their places, along the rows of [C; R].
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SharedLines<Sum> coefficients(char* shared,
                                                                          int first_row) const {
    const int pitch = layout_.coefficient_pitch;
    return {
        reinterpret_cast<Sum*>(shared) + first_row * pitch, {2, 1}, {2 * pitch, pitch}, padded_s()};
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION SharedLines<Sum> inverse(char* shared) const {
    return {reinterpret_cast<Sum*>(shared + layout_.inverse_at),
            {2, 1},
            {2 * fused_inverse_pitch, fused_inverse_pitch},
            8};
  }

  KOKKOS_FORCEINLINE_FUNCTION void load_coefficients(char* shared, int rank) const {
    const int padded = padded_s();
    for (int i = rank; i < (job_.j + padded) * padded; i += threads) {
      const int row = i / padded;
      const int col = i % padded;
      coefficients(shared, 0)(place_of(col), row) =
          row < job_.j + job_.s && col < job_.s ? coefficient_of(job_, row, col) : 0;
    }
    if (job_.update != BlockUpdate::solve) return;
    for (int i = threads - 1 - rank; i < padded * 8; i += threads) {
      const int row = i / 8;
      const int col = (row & ~7) + i % 8;
      inverse(shared)(place_of(i % 8), row) =
          row <= col && col < job_.s ? real_entry(job_.inverse, job_.parts, row, col) : 0;
    }
  }

  /// Returns the new panel of W, which every thread then sees.
  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION Real* update(const Member& team, char* shared, Real* v, Real* w,
                                           int count) const {
    Real* updated = reinterpret_cast<Real*>(shared + layout_.updated_at);
    const bool solves = job_.update == BlockUpdate::solve;
    const int rows = (count + fused_tile - 1) / fused_tile * fused_tile;
    if (!solves || job_.j > 0) {
      combine(team.team_rank(), shared, v_.rows(v, rows), w_.rows(w, rows), w_.rows(updated, rows));
      team.team_barrier();
      w = updated;
    }
    if (solves) {
      Tiles::template solve<threads>({w_.rows(w, rows), w_.rows(updated, rows),
                                      coefficients(shared, job_.j), inverse(shared), job_.s},
                                     team.team_rank());
      team.team_barrier();
    }
    return updated;
  }

  /// V C + W R, or before a solve W - V C.
  KOKKOS_FORCEINLINE_FUNCTION void combine(int rank, char* shared, const SharedLines<Real>& v,
                                           const SharedLines<Real>& w,
                                           const SharedLines<Real>& updated) const {
    const int lane = rank % 32;
    int row = rank / 32 * fused_tile;
    for (int col = 0; col < job_.s; col += fused_tile, row -= w.count) {
      const int halves = job_.s - col > 8 ? 2 : 1;
      for (; row < w.count; row += warps * fused_tile) {
        WarpTile<Sum> tile;
        Tiles::multiply(tile, v.from(row, 0), coefficients(shared, 0).from(col, 0), job_.j, lane);
        if (job_.update == BlockUpdate::multiply)
          Tiles::multiply(tile, w.from(row, 0), coefficients(shared, job_.j).from(col, 0), job_.s,
                          lane);
        tile.for_each(lane, halves, [&](Sum sum, int down, int place) {
          const int across = column_at(place);
          if (col + across >= job_.s) return;
          if (job_.update == BlockUpdate::solve) sum += w.from(row, col)(down, across);
          updated.from(row, col)(down, across) = static_cast<Real>(sum);
        });
      }
    }
  }

  FusedJob<Real> job_;
  FusedLayout layout_;
  TallPanel<Real> v_, w_;
  Index panels_;
};

}  // namespace oblong::detail
