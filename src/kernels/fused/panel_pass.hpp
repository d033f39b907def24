// The fused pass on a GPU. A group of warps copies a panel of V and W to shared memory, updates W,
// stores it, and adds to G. The other groups on its multiprocessor hide its latency, and
// neighbouring groups take neighbouring panels.
#pragma once

#include "kernels/fused/projection.hpp"

namespace oblong::detail {

/// The groups of a kernel without deep scratch.
struct OneGroup {
  static constexpr Resources resources = fused_shallow;

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION static void barrier(const Member& team, int /*group*/,
                                                  int /*threads*/) {
    team.team_barrier();
  }
};

template <class Tiles, class Groups>
class PanelPass {
  using Real = typename Tiles::Real;
  using Sum = typename Tiles::Sum;
  using Basis = typename Tiles::Basis;

 public:
  static constexpr Resources resources = Groups::resources;
  static constexpr int threads = resources.threads;
  struct alignas(16) SharedStorage {
    char bytes[resources.scratch_bytes];
  };
  static_assert(threads / 32 * Projection<Tiles>::scratch_bytes_per_warp <=
                resources.scratch_bytes);

  PanelPass(const FusedJob<Real>& job, const FusedLayout& layout)
      : job_(job),
        layout_(layout),
        group_threads_(threads / layout.groups),
        v_(job.template basis<Basis>(), job.j, job.parts, layout.v, layout.rows, group_threads_),
        w_(job.w, job.s, job.parts, layout.w, layout.rows, group_threads_),
        tiles_(job.j, job.s, layout.rows, group_threads_ / 32),
        panels_(ceil_div(job.m, layout.rows)) {}

  template <class Member>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Member& team) const {
    char* shared = shared_storage<SharedStorage>(team).bytes;
    const int group = team.team_rank() / group_threads_;
    const GroupPlace place{team.team_rank() - group * group_threads_, group_threads_};
    const Coefficients<Sum> coefficients{reinterpret_cast<Sum*>(shared),
                                         (job_.j + fused_block - 1) / fused_block,
                                         (job_.s + fused_block - 1) / fused_block};
    const int group_start = group * layout_.group_bytes;
    auto* both = reinterpret_cast<Basis*>(shared + layout_.coefficient_bytes + group_start);
    Basis* v = both + layout_.v.start;
    Real* w = reinterpret_cast<Real*>(both + layout_.v.size) + layout_.w.start;
    Real* updated = layout_.in_place ? w : w + layout_.w.size;
    const auto start_load = [&](Index turn) {
      if (turn >= panels_) return;
      const Rows rows = rows_at(turn);
      if (job_.j > 0) v_.start_load(v, rows.first, rows.count, place);
      w_.start_load(w, rows.first, rows.count, place);
      commit_vector_copies();
    };

    Index turn = Index{team.league_rank()} * layout_.groups + group;
    const int all_groups = team.league_size() * layout_.groups;
    start_load(turn);
    if (rows_of(job_) == 0) turn = panels_;
    if (job_.update != BlockUpdate::none) {
      load_coefficients(coefficients, team.team_rank());
      team.team_barrier();
    }
    Projection<Tiles> projection(tiles_, place);
    while (turn < panels_) {
      const Rows rows = rows_at(turn);
      wait_for_vector_copies<0>();
      Groups::barrier(team, group, place.threads);
      if (job_.update != BlockUpdate::none) {
        Tiles::update({v_.panel_at(v), w_.panel_at(w), updated, coefficients, rows.count,
                       job_.update == BlockUpdate::solve},
                      place);
        Groups::barrier(team, group, place.threads);
        // Streaming stores gain up to 4% beside V's loads, and lose a little without them.
        w_.store(updated, rows.first, rows.count, place, job_.j > 0);
      }
      if (job_.partials != nullptr)
        projection.add(v_.panel_at(v), w_.panel_at(updated), rows.count);
      Groups::barrier(team, group, place.threads);
      turn += all_groups;
      start_load(turn);
    }
    wait_for_vector_copies<0>();
    if (job_.partials == nullptr) return;
    team.team_barrier();
    projection.finish(team, layout_.groups, job_, reinterpret_cast<Sum*>(shared));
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

  /// A thread has the same place in every block.
  KOKKOS_FORCEINLINE_FUNCTION void load_coefficients(const Coefficients<Sum>& all, int rank) const {
    constexpr int size = Coefficients<Sum>::block_size;
    const int down = rank % size / fused_block;
    const int along = rank % fused_block;
    const int blocks = all.of_c + all.of_r + 1;
    for (int number = rank / size; number < blocks * all.of_r; number += threads / size) {
      const int across = number / blocks;
      const int block = number - across * blocks;
      const int col = across * fused_block + along;
      const bool of_c = block < all.of_c;
      const bool inverts = block == blocks - 1;
      const int row = (of_c ? block : inverts ? across : block - all.of_c) * fused_block + down;
      const bool solves = job_.update == BlockUpdate::solve;
      const bool exists = col < job_.s && row < (of_c ? job_.j : job_.s) && (solves || !inverts);
      RealMatrix<Real> source = job_.r;
      if (of_c) source = job_.c;
      if (inverts) source = job_.inverse;
      const Real value = exists ? real_entry(source, job_.parts, row, col) : 0;
      all.data[number * size + Tiles::place_in_block(down, along)] =
          solves && !inverts ? -value : value;
    }
  }

  FusedJob<Real> job_;
  FusedLayout layout_;
  int group_threads_;
  TallMatrix<Basis> v_;
  TallMatrix<Real> w_;
  ProjectionTiles tiles_;
  Index panels_;
};

}  // namespace oblong::detail
