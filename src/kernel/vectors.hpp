// The variant for a matrix times one or two vectors, on a GPU. No element of A is used by two
// threads, so it goes from memory straight to a register.
#pragma once

#include <iterator>

#include "arch/reads.hpp"
#include "kernel/tensor_core_kernels.hpp"
#include "plan/strips.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

/// A thread sums a few rows, and takes turns along k with the others on those rows.
template <class Scalar, int Size>
class Vectors {
  static constexpr int rows = vector_rows, cols = vector_teams[Size].size;
  static constexpr int depth = vector_depth(sizeof(Scalar));

 public:
  static constexpr int threads = vector_teams[Size].threads;
  static constexpr Needs needs = vector_needs(vector_teams[Size], kind_of<Scalar>);
  struct Scratch {
    Total<Scalar> sums[rows][threads + threads / 4];
  };

  Vectors(const Tiling<Scalar>& tiling, const Plan& plan)
      : tiling_(tiling), turns_(plan.crew), lanes_(threads / turns_) {}

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    auto& sums = team_scratch<Scratch>(team).sums;
    const Part<Scalar> part = tiling_.part(team.league_rank());
    const int rank = team.team_rank();
    const bool along_k = runs_along_k(part.a);
    const int turn = along_k ? rank % turns_ : rank / lanes_;
    const int lane = along_k ? rank / turns_ : rank % lanes_;
    Total<Scalar> totals[rows][cols] = {};
    add_turns(part, lane, turn, totals);

    const Block<Scalar>& c = part.c;
    OBLONG_UNROLL
    for (int col = 0; col < cols; ++col) {
      if (col >= c.cols) break;
      if (col > 0) team.team_barrier();
      OBLONG_UNROLL
      for (int i = 0; i < rows; ++i) sums[i][lane * (turns_ + 1) + turn] = totals[i][col];
      team.team_barrier();
      if (rank >= c.rows) continue;
      const Total<Scalar>* mine = &sums[rank / lanes_][rank % lanes_ * (turns_ + 1)];
      Total<Scalar> sum{};
      for (int other = 0; other < turns_; other += 4)
        sum += (mine[other] + mine[other + 1]) + (mine[other + 2] + mine[other + 3]);
      finish_element(c.data[rank * c.row_stride + col * c.col_stride], c.alpha,
                     convert<Scalar>(sum), c.beta);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_turns(const Part<Scalar>& part, int lane, int turn,
                                             Total<Scalar> (&totals)[rows][cols]) const {
    const Window<Scalar>& a = part.a;
    const Window<Scalar>& b = part.b;
    const Scalar* from_a = a.data + lane * a.line_stride + turn * a.k_stride;
    const Scalar* from_b = b.data + turn * b.k_stride;
    OBLONG_NO_UNROLL
    for (int left = a.k - turn; left > 0; left -= depth * turns_) {
      // All loads come before the products, so that their latencies overlap.
      Scalar x[depth][rows] = {};
      Scalar y[depth][cols] = {};
      OBLONG_UNROLL
      for (int p = 0; p < depth;
           ++p, from_a += turns_ * a.k_stride, from_b += turns_ * b.k_stride) {
        const bool wanted = p * turns_ < left;
        OBLONG_UNROLL
        for (int i = 0; i < rows; ++i) {
          if (wanted && lane + i * lanes_ < a.lines)
            x[p][i] = read_once(from_a + i * lanes_ * a.line_stride);
        }
        OBLONG_UNROLL
        for (int j = 0; j < cols; ++j) {
          if (wanted && j < b.lines) y[p][j] = from_b[j * b.line_stride];
        }
      }
      OBLONG_UNROLL
      for (int i = 0; i < rows * cols; ++i) {
        Scalar sum{};
        OBLONG_UNROLL
        for (int p = 0; p < depth; ++p) {
          multiply_add(sum, conjugate_if(a.conjugate, x[p][i / cols]),
                       conjugate_if(b.conjugate, y[p][i % cols]));
        }
        totals[i / cols][i % cols] += convert<Total<Scalar>>(sum);
      }
    }
  }

  Tiling<Scalar> tiling_;
  int turns_, lanes_;
};

/// If k is longer than the plan's slices, each slice writes a matrix of C's batch of its own.
template <class Space, class Scalar>
void launch_vectors([[maybe_unused]] const Space& space,
                    [[maybe_unused]] const Problem<Scalar>& problem,
                    [[maybe_unused]] const Plan& plan) {
  if constexpr (!is_host<Space>) {
    constexpr int band = 1;
    const Tiling<Scalar> tiling(plan.swapped ? transposed(problem) : problem, plan.tile.m,
                                plan.tile.n, plan.slice_k, band);
    with_constant<std::size(vector_teams)>(plan.size, [&](auto size) {
      launch_teams("oblong::vectors", space, tiling.parts(), Vectors<Scalar, size>(tiling, plan));
    });
  }
}

}  // namespace oblong::detail
