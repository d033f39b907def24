// The launches of one pass. For each panel of each matrix: both operands' planes, their products,
// the sums that those give, and the FP64 kernel on the tiles that were refused.
#include "arch/whole_program.hpp"
//
#include <string>

#include "kernels/common/compile.hpp"
#include "kernels/residues/guard.hpp"
#include "kernels/residues/pack.hpp"
#include "kernels/residues/rebuild.hpp"

namespace oblong::detail {

OBLONG_DECLARE_KERNEL(ResiduesFallback)

template <class Scalar>
class ResidueLaunches {
 public:
  ResidueLaunches(const Pass<Kokkos::Cuda, Scalar>& pass, const ResiduesSpec::Params& params)
      : pass_(pass), params_(params), layout_(params.panel, pass.plan.slice_k, kind_of<Scalar>) {}

  void launch() const {
    const Shape& shape = pass_.problem.shape;
    const auto [rows, cols] = params_.panel;
    for (Index matrix = 0; matrix < shape.batch; ++matrix) {
      for (Index row = 0; row < shape.m; row += rows) {
        for (Index col = 0; col < shape.n; col += cols) {
          const Problem<Scalar> part = panel_at(matrix, row, col);
          const PanelPlanes<Scalar> panel{
              lines_of(part.a, part.shape.m, residue_tile.m, layout_.a),
              lines_of(part.b, part.shape.n, residue_tile.n, layout_.b),
              pass_.template workspace_at<std::uint32_t>(layout_.c),
              {pass_.template workspace_at<int>(layout_.refused_count),
               pass_.template workspace_at<TileIndex>(layout_.refused_tiles)}};
          if (col == 0) pack(panel.a);
          if (row == 0 || cols < shape.n) pack(panel.b);
          multiply(part, panel);
          multiply_refused(part, panel.refused);
        }
      }
    }
  }

 private:
  template <class Kernel>
  void stream(const char* step, const Kernel& kernel) const {
    launch_deep_teams(pass_.label(step).c_str(), pass_.space, kernel.teams(), kernel);
  }

  [[nodiscard]] Problem<Scalar> panel_at(Index matrix, Index row, Index col) const {
    Problem<Scalar> p = pass_.problem;
    p.shape = {lesser(params_.panel.rows, p.shape.m - row),
               lesser(params_.panel.cols, p.shape.n - col), p.shape.k, 1};
    p.a.data += matrix * p.a.batch_stride + row * p.a.line_stride;
    p.b.data += matrix * p.b.batch_stride + col * p.b.line_stride;
    p.c.data += matrix * p.c.batch_stride + row * p.c.row_stride + col * p.c.col_stride;
    return p;
  }

  [[nodiscard]] Lines<Scalar> lines_of(const Input<Scalar>& input, Index count, int block_lines,
                                       const ResidueWorkspace::OfOperand& place) const {
    return {input,
            static_cast<int>(count),
            static_cast<int>(pass_.problem.shape.k),
            block_lines,
            static_cast<int>(ceil_div(count, block_lines)),
            pass_.template workspace_at<double>(place.squares),
            pass_.template workspace_at<double>(place.units),
            pass_.template workspace_at<double>(place.levels),
            pass_.template workspace_at<int>(place.counts),
            pass_.template workspace_at<int>(place.verdicts),
            pass_.template workspace_at<uint4>(place.planes)};
  }

  void pack(const Lines<Scalar>& lines) const {
    static constexpr ToResidues<is_complex<Scalar>> converter;
    stream("::norms", SumSquares<Scalar>{{}, lines});
    stream("::units", ChooseUnits<Scalar>{{}, lines});
    stream("::pack", PackResidues<Scalar>{{}, lines, converter});
    stream("::guard", JudgeBlocks<Scalar>{{}, lines});
  }

  void multiply(const Problem<Scalar>& part, const PanelPlanes<Scalar>& panel) const {
    static constexpr FromResidues<is_complex<Scalar>> converter;
    const MultiplyResidues<Scalar> kernel(panel, pass_.plan.block.swizzle);
    launch_deep_teams(pass_.plan.variant.label(), pass_.space,
                      lesser(kernel.jobs(), params_.multiprocessors), kernel);
    const OutputTile<Scalar> c{part.c.data,   part.c.row_stride, part.c.col_stride,
                               panel.a.count, panel.b.count,     epilogue_of(part)};
    stream("::rebuild", Rebuild<Scalar>{{}, panel, c, converter});
  }

  void multiply_refused(const Problem<Scalar>& part, const TileList& refused) const {
    const std::string text = pass_.label("::refused");
    const Tile tile = square_dmma_tile(kind_of<Scalar>);
    Decomposition plan{Variant(text.c_str()), tile, {tile.m, tile.n}, params_.multiprocessors};
    plan.slice_k = pass_.plan.slice_k;
    launch_compiled<ResiduesFallback>(
        Pass<Kokkos::Cuda, Scalar>{pass_.space, part, plan, nullptr, nullptr, refused},
        {square_warps, {}});
  }

  const Pass<Kokkos::Cuda, Scalar>& pass_;
  const ResiduesSpec::Params& params_;
  ResidueWorkspace layout_;
};

template <class Scalar>
void launch_kernel(ResiduesSpec /*spec*/, const Pass<Kokkos::Cuda, Scalar>& pass,
                   const ResiduesSpec::Params& params) {
  ResidueLaunches<Scalar>(pass, params).launch();
}

OBLONG_COMPILE_KERNEL(ResiduesSpec)

}  // namespace oblong::detail
