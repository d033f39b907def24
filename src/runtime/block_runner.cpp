#include "runtime/block_runner.hpp"

#include <algorithm>
#include <string>

#include "arch/scalars.hpp"
#include "arch/spaces.hpp"
#include "kernels/fused/launch.hpp"
#include "plan/budget.hpp"
#include "problem/even_size.hpp"
#include "problem/route.hpp"
#include "runtime/device.hpp"
#include "runtime/host_scratch.hpp"
#include "runtime/launch.hpp"
#include "runtime/prepare.hpp"
#include "runtime/reach.hpp"

namespace oblong::detail {
namespace {

Operand operand_of(const char* role, const Submatrix& matrix) {
  const auto size = [](Index x) { return static_cast<std::size_t>(x); };
  return {role,
          matrix.data,
          2,
          {size(matrix.rows), size(matrix.cols)},
          {size(matrix.row_stride), size(matrix.col_stride)},
          size(matrix.element_bytes),
          nullptr,
          nullptr};
}

/// The part of a pass that involves only W's own columns.
BlockPass without_basis(BlockPass pass) {
  if (pass.g.rows > 0) pass.g = pass.g.some_rows(pass.v.cols + pass.earlier.cols, pass.w.cols);
  pass.v = pass.earlier = pass.c = {};
  return pass;
}

/// All of one tuned scalar, or a basis of float beside double.
bool has_fused_scalars(const Call& call, bool on_host) {
  const auto& [v, w, others, sum] = call.kinds;
  if (!is_compiled(sum) || w != sum || others != sum) return false;
  if (sum == ScalarKind::float64 && v == ScalarKind::float32) return takes_float_basis<double>;
  // The passes take a complex number part by part, but a GPU stores each sum of G whole.
  const bool stores_g = on_host || !call.generic || call.operation == Operation::orthonormalize ||
                        format_of(sum, call.more[1].data, sum) == Format::own;
  return v == sum && stores_g;
}

}  // namespace

template <class Space>
BlockRunner<Space>::BlockRunner(const Space& space, const Call& call, const Options& options,
                                const BlockKernels<Space>& kernels)
    : space_(space),
      call_(call),
      options_(options),
      kernels_(kernels),
      device_(device_of(space)),
      has_fused_scalars_(has_fused_scalars(call, is_host<Space>)) {
  for (const Operand* operand : operands_of(call)) {
    if (is_empty(checked_grid(call, *operand))) continue;
    if (const auto gpu = foreign_gpu(space, operand->data))
      refuse(call, on_foreign_gpu(operand->role, *gpu));
  }
  if (!options.tensor_cores)
    device_.capabilities = device_.capabilities.without(capability::tensor_cores);
  prepare(space, call);
}

template <class Space>
char* BlockRunner<Space>::take_workspace(Index reserved) {
  auto bytes = static_cast<Index>(max_workspace_bytes);
  void* memory = options_.workspace;
  if (has_own_workspace(options_)) {
    bytes = std::max(reserved,
                     static_cast<Index>(std::min(options_.workspace_bytes, max_workspace_bytes)));
    check_own_workspace(space_, call_, options_, bytes);
  } else {
    memory = workspace_.emplace(space_, max_workspace_bytes).data();
    if (memory == nullptr) refuse(call_, workspace_->shortage());
  }
  reserved_ = reserved;
  rest_ = static_cast<char*>(memory) + reserved;
  rest_bytes_ = bytes - reserved;
  return static_cast<char*>(memory);
}

template <class Space>
std::optional<FusedPlan> BlockRunner<Space>::plan(const BlockPass& pass) const {
  if (!has_fused_scalars_) return {};
  return plan_fused(pass, call_.kinds.sum, device_, rest_bytes_);
}

template <class Space>
void BlockRunner<Space>::walk(const BlockPass& pass, Purpose purpose) {
  if (pass.w.cols == 0 || (pass.update == BlockUpdate::none && pass.g.rows == 0)) return;
  if (const std::optional<FusedPlan> fused = plan(pass)) return run_fused(pass, *fused, purpose);
  composes_ = true;
  if (pass.update == BlockUpdate::multiply || pass.v.cols + pass.earlier.cols > 0) {
    compose_with_basis(pass, purpose);
  } else {
    compose_without_basis(pass, purpose);
  }
}

template <class Space>
void BlockRunner<Space>::run_fused(const BlockPass& pass, const FusedPlan& plan, Purpose purpose) {
  if (purpose == Purpose::rehearsal) {
    if (plan.partial_bytes > rest_bytes_)
      check_workspace(call_, options_, reserved_ + plan.partial_bytes);
    const std::size_t bytes = host_scratch_bytes(space_, fused_thread_scratch_bytes);
    if (bytes > 0 && !scratch_ && scratch_.emplace(space_, bytes, Use::scratch).data() == nullptr)
      refuse(call_, scratch_->shortage());
    return;
  }
  const LaunchMemory memory{rest_, scratch_ ? scratch_->data() : nullptr};
  with_compiled_scalar(call_.kinds.sum, [&](auto zero) {
    launch_fused<Space, decltype(zero)>(space_, pass, plan, memory);
  });
}

template <class Space>
void BlockRunner<Space>::compose_with_basis(const BlockPass& pass, Purpose purpose) {
  const Index j = pass.v.cols;
  const Index earlier = pass.earlier.cols;
  BlockPass own = without_basis(pass);
  if (pass.update == BlockUpdate::multiply) {
    multiply(BlockProduct::w_times_r, pass.w, pass.r, pass.w, purpose);
    multiply(BlockProduct::add_v_c, pass.v, pass.c, pass.w, purpose);
    own.update = BlockUpdate::none;
  } else if (pass.update == BlockUpdate::solve) {
    multiply(BlockProduct::subtract_v_c, pass.v, pass.c.some_rows(0, j), pass.w, purpose);
    if (earlier > 0 && pass.w.rows > 0) subtract_earlier(pass, purpose);
  }
  walk(own, purpose);
  if (pass.g.rows == 0) return;
  multiply(BlockProduct::project_on_v, pass.v, pass.w, pass.g.some_rows(0, j), purpose);
  multiply(BlockProduct::project_on_earlier, pass.earlier, pass.w, pass.g.some_rows(j, earlier),
           purpose);
}

// After a breakdown C is 0, but `earlier` may hold a NaN. The product therefore waits in workspace
// for a kernel that reads the status.
template <class Space>
void BlockRunner<Space>::subtract_earlier(const BlockPass& pass, Purpose purpose) {
  const Submatrix& w = pass.w;
  const Submatrix c = pass.c.some_rows(pass.v.cols, pass.earlier.cols);
  const Index row_bytes = w.cols * c.element_bytes;
  const Index height = even_size(w.rows, std::max<Index>(rest_bytes_ / 2 / row_bytes, 1), 1);
  const Index bytes = round_up(height * row_bytes, 128);
  if (bytes > rest_bytes_) check_workspace(call_, options_, reserved_ + bytes);
  const bool down = w.row_stride < w.col_stride;
  for (Index first = 0; first < w.rows; first += height) {
    const Index rows = std::min(height, w.rows - first);
    const Submatrix product{rest_,           rows,           w.cols, down ? 1 : w.cols,
                            down ? rows : 1, c.element_bytes};
    multiply(BlockProduct::earlier_times_c, pass.earlier.some_rows(first, rows), c, product,
             purpose, bytes);
    if (purpose == Purpose::step)
      kernels_.subtract(space_, {w.some_rows(first, rows), product, pass.status});
  }
}

// A triangular solve is halved until a kernel takes it.
template <class Space>
void BlockRunner<Space>::compose_without_basis(const BlockPass& pass, Purpose purpose) {
  constexpr Index widest_substitution = 8;
  const Index s = pass.w.cols;
  if (pass.update == BlockUpdate::solve && s <= widest_substitution) {
    if (purpose == Purpose::step)
      kernels_.solve(space_, {pass.w, pass.r, pass.inverse, pass.status});
  } else if (pass.update == BlockUpdate::solve) {
    const Index half = round_up(s / 2, widest_substitution);
    for (const auto& [first, width] : {std::pair(Index{0}, half), std::pair(half, s - half)}) {
      BlockPass part = pass;
      part.earlier = pass.w.columns(0, first);
      part.w = pass.w.columns(first, width);
      part.c = pass.r.block(0, first, first, width);
      part.r = pass.r.block(first, first, width, width);
      part.inverse = pass.inverse.block(first, first, width, width);
      part.g = {};
      walk(part, purpose);
    }
  }
  if (pass.g.rows == 0) return;
  BlockPass projection = pass;
  projection.update = BlockUpdate::none;
  pass.update == BlockUpdate::none ? multiply(BlockProduct::gram, pass.w, pass.w, pass.g, purpose)
                                   : walk(projection, purpose);
}

template <class Space>
void BlockRunner<Space>::multiply(BlockProduct product, const Submatrix& a, const Submatrix& b,
                                  const Submatrix& c, Purpose purpose, Index taken) {
  if (a.cols == 0) return;
  const bool projects = product == BlockProduct::project_on_v ||
                        product == BlockProduct::project_on_earlier ||
                        product == BlockProduct::gram;
  Call step{call_.name,
            projects ? "C" : "N",
            "N",
            operand_of("a factor", a),
            operand_of("a factor", b),
            operand_of("a product", c),
            call_.scalar,
            call_.generic,
            call_.sum_bytes};
  step.purpose = purpose;
  Options options = options_;
  options.workspace = rest_ + taken;
  options.workspace_bytes = static_cast<std::size_t>(rest_bytes_ - taken);
  try {
    kernels_.multiply(space_, product, step, options);
  } catch (const Refusal& refusal) {
    refuse(call_, "in one of its products, " + std::string(refusal.cause()));
  }
}

#define OBLONG_INSTANTIATE_ON(Space) template class BlockRunner<Space>;
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
