// Numbers the jobs of one launch. A job is a work tile, a slice of one in the tail, or a group of
// small matrices. The order is TileScheduler's, but every warp finds every job, and a short job
// would wait for its divisions.
#pragma once

#include "arch/warp.hpp"
#include "kernels/common/divisor.hpp"
#include "kernels/common/launch.hpp"
#include "kernels/deep_dmma/spec.hpp"

namespace oblong::detail {

/// One matrix's part of a job. Beyond the batch it has no rows and no columns.
struct Job {
  /// `matrix` is of C's batch, which has one for each slice of split-K.
  unsigned matrix, batch;
  Index row, col;
  int first_k, rows, cols, k;
  /// Of its partial sums in workspace, or negative if it goes to C.
  int slot;
};

template <class Scalar>
class DeepJobs {
 public:
  DeepJobs(const Pass<Kokkos::Cuda, Scalar>& pass, const DeepDmmaSpec::Params& params)
      : problem_(pass.problem),
        only_(pass.only),
        partials_(static_cast<Scalar*>(pass.workspace)),
        tile_(pass.plan.tile),
        matrices_(params.warps.matrices),
        slice_k_(static_cast<int>(lesser<Index>(problem_.shape.k, pass.plan.slice_k))),
        slices_(ceil_div(problem_.shape.k, slice_k_)),
        tail_tiles_(greater(params.tail.tiles, 1)),
        tail_k_(params.tail.tiles > 0 ? params.tail.slice_k : slice_k_),
        // The last pass may be shorter, and then has fewer slices.
        tail_slices_(static_cast<int>(ceil_div(slice_k_, tail_k_))),
        long_slices_(params.tail.tiles * (params.tail.slices - 1)) {
    const TileGrid grid(problem_.shape, pass.plan.block);
    const Index height = lesser<Index>(pass.plan.block.swizzle, grid.down);
    per_matrix_ = WideDivisor(grid.down * grid.across);
    per_band_ = WideDivisor(height * grid.across);
    height_ = WideDivisor(height);
    last_band_ = static_cast<unsigned>((grid.down - 1) / height);
    last_height_ = WideDivisor(grid.down - last_band_ * height);
    whole_ =
        static_cast<int>(ceil_div(grid.count * slices_.value(), matrices_)) - params.tail.tiles;
    count_ = whole_ + params.tail.tiles * tail_slices_;
  }

  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Problem<Scalar>& problem() const {
    return problem_;
  }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION const Tile& tile() const { return tile_; }
  [[nodiscard]] KOKKOS_FORCEINLINE_FUNCTION int tail_tiles() const {
    return static_cast<int>(tail_tiles_.value());
  }
  [[nodiscard]] OBLONG_DEVICE int tail_slices() const { return tail_slices_; }
  /// The tail's tiles in their first slice follow, and then all of them in the next.
  [[nodiscard]] OBLONG_DEVICE int whole_jobs() const { return whole_; }
  [[nodiscard]] OBLONG_DEVICE int count() const {
    if (only_.count == nullptr) return count_;
    wait_for_earlier_kernels();
    return *only_.count;
  }

  /// The job that a team takes after this one.
  [[nodiscard]] OBLONG_DEVICE int next(int number, int teams) const {
    if (number < whole_) return number + teams;
    return number < whole_ + long_slices_ ? count_ : number + teams - long_slices_;
  }

  [[nodiscard]] OBLONG_DEVICE Job job(int number, int matrix_of_group) const {
    const Shape& shape = problem_.shape;
    const int slot = number - whole_;
    const unsigned tail_slice = static_cast<unsigned>(greater(slot, 0)) / tail_tiles_;
    const TileIndex tile =
        only_.count != nullptr
            ? only_.tiles[number]
            : index_of((number - tail_slice * tail_tiles_.value()) * matrices_ + matrix_of_group);
    const unsigned batch = tile.matrix / slices_;
    const Index row = Index{tile.row_block} * tile_.m;
    const Index col = Index{tile.col_block} * tile_.n;
    const int first_k = static_cast<int>(tile.matrix % slices_) * slice_k_ + tail_slice * tail_k_;
    const bool inside = batch < shape.batch;
    return {tile.matrix,
            batch,
            row,
            col,
            first_k,
            inside ? static_cast<int>(lesser<Index>(tile_.m, shape.m - row)) : 0,
            inside ? static_cast<int>(lesser<Index>(tile_.n, shape.n - col)) : 0,
            lesser(slot < 0 ? slice_k_ : tail_k_, static_cast<int>(shape.k) - first_k),
            slot};
  }

  [[nodiscard]] OBLONG_DEVICE Scalar* partials(int slot) const {
    return partials_ + slot * tile_.m * tile_.n;
  }

  [[nodiscard]] OBLONG_DEVICE OutputTile<Scalar> part_of_c(const Job& job) const {
    const Output<Scalar>& c = problem_.c;
    return {c.data + job.matrix * c.batch_stride + job.row * c.row_stride + job.col * c.col_stride,
            c.row_stride,
            c.col_stride,
            job.rows,
            job.cols,
            epilogue_of(problem_)};
  }

  [[nodiscard]] OBLONG_DEVICE OutputTile<Scalar> output(const Job& job) const {
    if (job.slot < 0) return part_of_c(job);
    return {partials(job.slot), tile_.n, 1, job.rows, tile_.n, {Scalar{1}, Scalar{}}};
  }

 private:
  [[nodiscard]] OBLONG_DEVICE TileIndex index_of(unsigned number) const {
    const unsigned band = number % per_matrix_ / per_band_;
    const unsigned in_band = number % per_matrix_ % per_band_;
    const WideDivisor height = band == last_band_ ? last_height_ : height_;
    return {number / per_matrix_, band * height_.value() + in_band % height, in_band / height};
  }

  Problem<Scalar> problem_;
  TileList only_;
  Scalar* partials_;
  Tile tile_;
  int matrices_, slice_k_;
  WideDivisor slices_, tail_tiles_;
  int tail_k_, tail_slices_;
  /// Of the whole tail.
  int long_slices_;
  /// In tiles. A band is so many rows of them, numbered down each column.
  WideDivisor per_matrix_, per_band_, height_, last_height_;
  unsigned last_band_;
  int whole_, count_;
};

}  // namespace oblong::detail
