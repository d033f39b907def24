// The launches of one pass: the guard; for each panel, its packing and its product; and the exact
// kernel, on the tiles that were refused.
#include "arch/whole_program.hpp"
//
#include <string>

#include "kernels/common/compile.hpp"
#include "kernels/scaled_fp16/multiply.hpp"
#include "kernels/scaled_fp16/pack.hpp"
#include "kernels/scaled_fp16/spec.hpp"
#include "problem/lower.hpp"

namespace oblong::detail {

OBLONG_DECLARE_KERNEL(Fp16Fallback)

template <class Scalar, bool Packed>
class Fp16Launches {
 public:
  Fp16Launches(const Pass<Kokkos::Cuda, Scalar>& pass, int multiprocessors)
      : pass_(pass),
        problem_(pass.problem),
        multiprocessors_(multiprocessors),
        blocks_(problem_.shape, pass.plan, problem_.a.batch_stride == 0,
                problem_.b.batch_stride == 0),
        layout_(blocks_),
        a_{pass_.template workspace_at<float>(Fp16Workspace::lines),
           pass_.template workspace_at<int>(layout_.verdicts),
           static_cast<unsigned>(blocks_.a_matrices), static_cast<unsigned>(blocks_.down)},
        b_{a_.lines + blocks_.of_a() * fp16_block, a_.verdicts + blocks_.of_a(),
           static_cast<unsigned>(blocks_.b_matrices), static_cast<unsigned>(blocks_.across)},
        refused_{pass_.template workspace_at<int>(0),
                 pass_.template workspace_at<TileIndex>(layout_.refused_tiles)} {
    static_assert(sizeof(TileIndex) == 3 * sizeof(unsigned));
  }

  void launch(const Fp16Panel& panel) const {
    guard();
    const Shape& shape = problem_.shape;
    const Index across = ceil_div(shape.n, pass_.plan.tile.n);
    const Index matrices = Packed ? panel.matrices : shape.batch;
    const Index width = Packed ? panel.across : across;
    for (Index matrix = 0; matrix < shape.batch; matrix += matrices) {
      for (Index col = 0; col < across; col += width)
        multiply(matrix, lesser(matrices, shape.batch - matrix), col, lesser(width, across - col));
    }
    multiply_refused();
  }

 private:
  // The exact kernel stores real numbers well only along C's rows.
  [[nodiscard]] bool transposes_refused() const {
    return !is_complex<Scalar> && !stores_by_rows(problem_);
  }

  void guard() const {
    const Shape& shape = problem_.shape;
    // One line of an operand that runs across its lines costs as much as a sixteenth of the block.
    const auto scans = [](const Input<Scalar>& input, Index uses) {
      return input.k_stride == 1 || uses >= 1024;
    };
    const Guard<Scalar> kernel{{problem_.a, shape.m, a_, scans(problem_.a, shape.n)},
                               {problem_.b, shape.n, b_, !Packed && scans(problem_.b, shape.m)},
                               shape.k,
                               pass_.plan.slice_k,
                               static_cast<unsigned>(blocks_.slices),
                               refused_.count};
    launch_deep_teams(pass_.label("::guard").c_str(), pass_.space, kernel.teams(), kernel);
  }

  void multiply(Index first_matrix, Index matrices, Index first_col, Index cols) const {
    const Decomposition& plan = pass_.plan;
    const TileGrid grid({problem_.shape.m, cols * plan.tile.n, 0, matrices * blocks_.slices},
                        plan.block);
    const Fp16Job<Scalar> job{
        pass_.scheduler(),
        a_,
        b_,
        CopyWay(problem_.a),
        CopyWay(problem_.b),
        refused_,
        transposes_refused(),
        TileOrder(grid, plan.block.swizzle),
        static_cast<int>(grid.count),
        static_cast<unsigned>(first_matrix),
        static_cast<unsigned>(first_col),
        pass_.template workspace_at<PiecesB>(layout_.packed),
        static_cast<unsigned>(lesser(matrices, blocks_.b_matrices)),
        static_cast<int>(ceil_div(lesser<Index>(problem_.shape.k, plan.slice_k), plan.tile.k))};
    if constexpr (Packed) {
      const Pack<Scalar> pack{job};
      launch_deep_teams(pass_.label("::pack").c_str(), pass_.space, pack.teams(), pack);
    }
    const Index teams = persistent_teams(grid.count, multiprocessors_, fp16_tiles_per_team);
    launch_deep_teams(plan.variant.label(), pass_.space, static_cast<int>(teams),
                      Fp16Multiply<Scalar, Packed>(job));
  }

  void multiply_refused() const {
    const std::string text = pass_.label("::refused");
    Decomposition plan = pass_.plan;
    plan.variant = Variant(text.c_str());
    plan.block.n = fp16_block;
    plan.teams = persistent_teams(blocks_.pairs, multiprocessors_, most_tiles_per_team);
    const Problem<Scalar> problem = transposes_refused() ? transposed(problem_) : problem_;
    launch_compiled<Fp16Fallback>(
        Pass<Kokkos::Cuda, Scalar>{pass_.space, problem, plan, nullptr, nullptr, refused_}, {});
  }

  const Pass<Kokkos::Cuda, Scalar>& pass_;
  const Problem<Scalar>& problem_;
  int multiprocessors_;
  Fp16Blocks blocks_;
  Fp16Workspace layout_;
  Findings a_, b_;
  TileList refused_;
};

template <bool Packed, class Scalar>
void launch_kernel(ScaledFp16Spec<Packed> /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const Fp16Params& params) {
  Fp16Launches<Scalar, Packed>(pass, params.multiprocessors).launch(params.panel);
}

OBLONG_COMPILE_KERNEL(PackedFp16Spec)
OBLONG_COMPILE_KERNEL(UnpackedFp16Spec)

}  // namespace oblong::detail
