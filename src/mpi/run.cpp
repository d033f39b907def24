// The compiled side of an MPI call: check, multiply, add over the ranks, finish C.
#include <algorithm>
#include <oblong/mpi.hpp>
#include <string>
#include <vector>

#include "arch/spaces.hpp"
#include "mpi/buffers.hpp"
#include "mpi/communicator.hpp"
#include "mpi/failure_message.hpp"
#include "plan/budget.hpp"
#include "problem/lower.hpp"
#include "runtime/reach.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

// What `step` throws, or nothing.
template <class Step>
std::string error_of(const Step& step) {
  try {
    step();
  } catch (const std::exception& error) {
    return *error.what() == '\0' ? "An unnamed error." : error.what();
  }
  return "";
}

std::vector<Agreed> what_must_agree(const Call& call, const ErasedScalars& scalars) {
  const auto letter = [&](const char* mode) -> double {
    const char given = mode == nullptr ? '\0' : mode_of(*mode);
    return static_cast<unsigned char>(given == 'C' && scalars.parts == 1 ? 'T' : given);
  };
  const auto number = [](auto value) { return static_cast<double>(value); };
  const bool is_complex = scalars.parts == 2;
  return {{"the number of inputs", is_gram(call.operation) ? 1.0 : 2.0},
          {"the sum's size in bytes", number(call.sum_bytes)},
          {"the number of the sum's parts", number(scalars.parts)},
          {"whether the sum is an integer", number(scalars.integer)},
          {"the mode of A", letter(call.mode_a), true},
          {"the mode of B", letter(call.mode_b), true},
          {"m", number(call.c.extents[0])},
          {"n", number(call.c.extents[1])},
          {is_complex ? "the real part of alpha" : "alpha", number(scalars.alpha.real())},
          {"the imaginary part of alpha", number(scalars.alpha.imag())},
          {is_complex ? "the real part of beta" : "beta", number(scalars.beta.real())},
          {"the imaginary part of beta", number(scalars.beta.imag())}};
}

// The local products get no more of a caller's workspace than check_workspace_ahead has seen.
Options with_checked_workspace(Options options) {
  options.workspace_bytes = std::min(options.workspace_bytes, max_workspace_bytes);
  return options;
}

// The local products write to the message, so they cannot see a workspace that lies in C. And where
// there are several, a later one must not lack workspace after the first has reached C.
template <class Space>
void check_workspace_ahead(const Space& space, const Call& call, const Options& options,
                           bool several_blocks) {
  if (has_own_workspace(options)) {
    const std::size_t bytes = several_blocks ? max_workspace_bytes : options.workspace_bytes;
    check_own_workspace(space, call, options, static_cast<Index>(bytes));
  } else if (several_blocks) {
    const Workspace<Space> largest(space, max_workspace_bytes);
    if (largest.data() == nullptr) refuse(call, largest.shortage());
  }
}

template <class Space>
void wait_for(const Space& space) {
  if (!must_run_on_calling_thread(space)) space.fence();
}

}  // namespace

// Whatever goes wrong on one rank, it takes part in the collective, or the others would hang.
template <class Space>
void run_over_ranks(MPI_Comm comm, const Space* instance, const Call& given,
                    const ErasedScalars& scalars, const Options& options,
                    const RankKernels<Space>& kernels) {
  const Call call = with_empty_slices_sized(given);
  const Communicator ranks(comm, call);
  if (options.check_ranks) ranks.check(what_must_agree(call, scalars));
  const bool has_beta = scalars.beta != 0.0L;
  const Blocks blocks(call, has_beta);
  std::optional<MessageBlock> block = blocks.first();
  const auto add_over_ranks = [&](void* message) {
    ranks.add(message, block->size() * scalars.parts, scalars.real);
  };
  std::optional<Space> default_instance;
  std::optional<MessageBuffers<Space>> buffers;
  const auto fail_without_kernels = [&](const std::string& cause) {
    buffers.reset();
    const Space* running = Kokkos::is_initialized() ? instance : nullptr;
    add_over_ranks(FailureMessage<Space>(running, call, *block, kernels).data());
    ranks.throw_on_all(cause);
  };

  std::string error = error_of([&] {
    require_kokkos(call.name);
    if (instance == nullptr) instance = &default_instance.emplace();
  });
  const DriverScope<Space> scope(error.empty() ? instance : nullptr);
  if (error.empty()) error = error_of([&] { buffers.emplace(*instance, call, *block); });
  if (!error.empty()) fail_without_kernels(error);

  const Space& space = *instance;
  const Options local = with_checked_workspace(options);
  Lowered whole{};
  error = error_of([&] {
    whole = lower(call, scalars.alpha != 0.0L).product;
    check_reach(space, call, whole.shape);
    check_workspace_ahead(space, call, local, blocks.after(*block).has_value());
  });
  const bool has_terms = whole.shape.k > 0 && !is_empty(whole.shape);
  for (; block; block = blocks.after(*block)) {
    if (error.empty() && has_terms) {
      error = error_of(
          [&] { kernels.multiply(space, call_for_block(call, *block, buffers->product), local); });
    }
    const bool failed = !error.empty();
    const MessageJob job{*block,
                         whole.c,
                         buffers->product,
                         buffers->message(*block),
                         buffers->failures,
                         failed,
                         !failed && has_terms,
                         !failed && has_beta && ranks.is_first(),
                         is_gram(call.operation),
                         whole.a.conjugate || whole.b.conjugate};
    const std::string unsent = error_of([&] {
      kernels.pack(space, job);
      wait_for(space);
    });
    if (!unsent.empty()) fail_without_kernels(failed ? error : unsent);
    add_over_ranks(job.message);
    kernels.unpack(space, job);
    wait_for(space);
    if (!kernels.is_zero(job.failures)) ranks.throw_on_all(error);
  }
}

#define OBLONG_INSTANTIATE_ON(Space)                                                      \
  template void run_over_ranks(MPI_Comm, const Space*, const Call&, const ErasedScalars&, \
                               const Options&, const RankKernels<Space>&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
