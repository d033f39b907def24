// The compiled side of update_and_project and orthonormalize.
#include <new>

#include "arch/devices.hpp"
#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "runtime/gram_schmidt.hpp"

namespace oblong::detail {
namespace {

template <class Space, class Run>
void run_checked(const Space& space, const Call& call, const Run& run) try {
  require_kokkos(call.name);
  const BlockOperands operands = checked_block_operands(call);
  const DriverScope<Space> scope(&space);
  run(operands);
} catch (const std::bad_alloc&) {
  throw Error(message_of(call, "no memory to check and plan the call"));
}

}  // namespace

template <class Space>
void run_update_and_project(const Space& space, const Call& call, const Options& options,
                            const BlockKernels<Space>& kernels) {
  run_checked(space, call, [&](const BlockOperands& operands) {
    const BlockPass pass{operands.v, {},         operands.w, BlockUpdate::multiply,
                         operands.c, operands.r, {},         operands.g};
    BlockRunner<Space> runner(space, call, options, kernels);
    if (pass.w.cols > 0 && (pass.g.rows > 0 || !runner.fuses(pass))) runner.take_workspace(0);
    runner.rehearse(pass);
    log_block_call(call, operands, runner.variant(), Space::name());
    runner.run(pass);
  });
}

template <class Space>
void run_orthonormalize(const Space& space, const Call& call, const Options& options,
                        const BlockKernels<Space>& kernels) {
  run_checked(space, call, [&](const BlockOperands& operands) {
    // One team factors a block, which for a wider one would take longer than the products save.
    constexpr Index widest = 64;
    const ColumnBlocks blocks(operands.v.cols, operands.w.cols, call.sum_bytes, widest);
    GramSchmidt<Space> method(space, call, operands, blocks, options, kernels);
    for (Index block = 0; block < blocks.count(); ++block) {
      for (const int round : {0, 1}) {
        method.sum(block, round);
        method.factor(block, round);
      }
      method.finish(block);
    }
  });
}

template <class Space, class Scalar>
const BlockKernels<Space>& compiled_block_kernels(bool factors) {
  static const BlockKernelsFor<Space, BlockTypes<false, Scalar, Scalar, Scalar, Scalar, Scalar>>
      to_update{};
  static const BlockKernelsFor<Space, BlockTypes<true, Scalar, Scalar, Scalar, Scalar, Scalar>>
      to_factor{};
  if (factors) return to_factor;
  return to_update;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define OBLONG_INSTANTIATE(Space, Scalar) \
  template const BlockKernels<Space>& compiled_block_kernels<Space, Scalar>(bool);
#define OBLONG_INSTANTIATE_ON(Space)                                              \
  OBLONG_FOR_EACH_SCALAR(OBLONG_INSTANTIATE, Space)                               \
  template void run_update_and_project(const Space&, const Call&, const Options&, \
                                       const BlockKernels<Space>&);               \
  template void run_orthonormalize(const Space&, const Call&, const Options&,     \
                                   const BlockKernels<Space>&);
// NOLINTEND(bugprone-macro-parentheses)
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
