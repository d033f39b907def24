// orthonormalize over ranks: a collective adds each round's sums, and every rank factors them.
#include <algorithm>
#include <oblong/mpi.hpp>

#include "arch/spaces.hpp"
#include "mpi/exchange.hpp"
#include "runtime/gram_schmidt.hpp"

namespace oblong::detail {
namespace {

/// Gives a V or W of 0 x 0, such as a default-made View, the columns that C and R imply.
Call with_empty_rows_sized(Call call) {
  for (const auto& [operand, cols] :
       {std::pair(&call.a, call.c.extents[0]), std::pair(&call.b, call.more->extents[0])}) {
    if (operand->extents[0] == 0 && operand->extents[1] == 0) operand->extents[1] = cols;
  }
  return call;
}

}  // namespace

template <class Space>
void run_orthonormalize_over_ranks(MPI_Comm comm, const Space* instance, const Call& given,
                                   const ErasedScalars& scalars, const Options& options,
                                   const BlockKernels<Space>& kernels,
                                   const MessageKernels<Space>& messages) {
  const Call call = with_empty_rows_sized(given);
  const Communicator ranks(comm, call);
  // The messages follow from these alone, so a rank with any other mistake can take part.
  const auto rows_of = [&](const Operand& x) {
    return static_cast<Index>(
        std::min<std::size_t>(x.extents[0], ColumnBlocks::most_sums_bytes / call.sum_bytes + 1));
  };
  const Index j = rows_of(call.c);
  const Index s = rows_of(*call.more);
  const auto number = [](auto value) { return static_cast<double>(value); };
  if (options.check_ranks) {
    ranks.check({{"the sum's size in bytes", number(call.sum_bytes)},
                 {"the number of the sum's parts", number(scalars.parts)},
                 {"the number of C's rows", number(j)},
                 {"the number of R's rows", number(s)}});
  }
  // Each block costs two collectives, so they are as wide as the workspace allows.
  const ColumnBlocks blocks(j, s, call.sum_bytes, std::max<Index>(s, 1));
  // A message lies by columns, and the sums by rows.
  const auto message_of = [](Index rows, Index width) {
    return MessageBlock{0, 0, width, rows, 1};
  };
  Exchange<Space> exchange(ranks, instance, call, scalars, messages,
                           message_of(blocks.rows(0), blocks.width(0)),
                           message_of(j + s, blocks.width(0)));

  std::optional<GramSchmidt<Space>> method;
  exchange.attempt([&] {
    method.emplace(exchange.space(), call, checked_block_operands(call), blocks, options, kernels);
  });
  for (Index block = 0; block < blocks.count(); ++block) {
    for (const int round : {0, 1}) {
      void* sums = nullptr;
      exchange.attempt([&] {
        if (round == 1) method->factor(block, 0);
        method->sum(block, round);
        sums = method->sums(block, round).data;
      });
      const Index width = blocks.width(block);
      exchange.add({message_of(blocks.rows(block), width),
                    {sums, 1, width, 0},
                    sums,
                    nullptr,
                    nullptr,
                    false,
                    true,
                    false,
                    false,
                    false});
    }
    method->factor(block, 1);
    method->finish(block);
  }
  exchange.wait();
}

#define OBLONG_INSTANTIATE_ON(Space)                                             \
  template void run_orthonormalize_over_ranks(                                   \
      MPI_Comm, const Space*, const Call&, const ErasedScalars&, const Options&, \
      const BlockKernels<Space>&, const MessageKernels<Space>&);
OBLONG_FOR_EACH_SPACE(OBLONG_INSTANTIATE_ON)

}  // namespace oblong::detail
