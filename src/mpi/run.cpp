// The compiled side of an MPI call: check, multiply, add over the ranks, finish C.
#include <algorithm>
#include <oblong/mpi.hpp>
#include <string>
#include <vector>

#include "arch/spaces.hpp"
#include "mpi/exchange.hpp"
#include "plan/budget.hpp"
#include "problem/lower.hpp"
#include "runtime/reach.hpp"
#include "runtime/workspace.hpp"

namespace oblong::detail {
namespace {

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

}  // namespace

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
  Exchange<Space> exchange(ranks, instance, call, scalars, kernels, *block, *block);

  const Space& space = exchange.space();
  const Options local = with_checked_workspace(options);
  Lowered whole{};
  exchange.attempt([&] {
    whole = lower(call, scalars.alpha != 0.0L).product;
    check_reach(space, call, whole.shape);
    check_workspace_ahead(space, call, local, blocks.after(*block).has_value());
  });
  const bool has_terms = whole.shape.k > 0 && !is_empty(whole.shape);
  for (; block; block = blocks.after(*block)) {
    if (has_terms) {
      exchange.attempt([&] {
        kernels.multiply(space, call_for_block(call, *block, exchange.product()), local);
      });
    }
    exchange.add({*block, whole.c, exchange.product(), nullptr, nullptr, false, has_terms,
                  has_beta && ranks.is_first(), is_gram(call.operation),
                  whole.a.conjugate || whole.b.conjugate});
  }
}

#define OBLONG_INSTANTIATE_ON(Space)                                                      \
  template void run_over_ranks(MPI_Comm, const Space*, const Call&, const ErasedScalars&, \
                               const Options&, const RankKernels<Space>&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
