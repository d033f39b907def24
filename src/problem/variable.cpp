// Checks products of different sizes, and shares them out among teams and threads.
#include <algorithm>
#include <limits>
#include <memory>
#include <oblong/detail/variable.hpp>
#include <oblong/error.hpp>
#include <string>
#include <vector>

#include "problem/batch_overlap.hpp"
#include "problem/checks.hpp"
#include "problem/lower.hpp"
#include "problem/variable_tiles.hpp"

namespace oblong::detail {

struct Schedule::Lists {
  std::vector<Entry> entries;
  std::vector<Index> team_entries;
  std::vector<VariableTile> tiles;
};

namespace {

Operand operand_of(const char* role, const MatrixRef& x, std::size_t element_bytes) {
  return {role,          x.data,  2,      {x.rows, x.cols}, {x.row_stride, x.col_stride},
          element_bytes, nullptr, nullptr};
}

// A team would mostly idle on a small product, and one thread would take long over a deep one.
bool takes_tiles(const Shape& shape) {
  return shape.k >= 256 || (shape.k >= 32 && shape.m * shape.n >= 1024);
}

void number_threads(Schedule& schedule, std::vector<Entry>& entries,
                    std::vector<Index>& team_entries, bool has_tiles) {
  const auto squares = std::stable_partition(entries.begin(), entries.end(), [&](const Entry& x) {
    return has_tiles && takes_tiles(x.product.shape);
  });
  // The deepest go first, so that none is left running alone at the end.
  std::stable_sort(entries.begin(), squares, [](const Entry& x, const Entry& y) {
    return x.product.shape.k > y.product.shape.k;
  });
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    const Index side = entry < squares ? generic_tile : generic_side;
    const Index work_tiles =
        ceil_div(entry->product.shape.m, side) * ceil_div(entry->product.shape.n, side);
    entry->first_thread = schedule.threads;
    schedule.threads += entry < squares ? work_tiles * generic_threads : work_tiles;
    if (entry < squares) schedule.tile_teams += work_tiles;
    if (schedule.threads / generic_threads >= std::numeric_limits<int>::max()) {
      throw Error(
          "oblong::VariableBatch: the products have more tiles than one launch can number.");
    }
    while (static_cast<Index>(team_entries.size()) * generic_threads < schedule.threads)
      team_entries.push_back(entry - entries.begin());
  }
  team_entries.push_back(static_cast<Index>(entries.size()) - 1);
}

}  // namespace

Schedule::Schedule(const char* mode_a, const char* mode_b, const ProductRef* products,
                   std::size_t count, const VariableKernels& kernels) {
  const std::size_t element_bytes = kernels.element_bytes;
  const auto call_for = [&](const std::string& name, const ProductRef& product) {
    return Call{name.c_str(),
                mode_a,
                mode_b,
                operand_of("A", product.a, element_bytes),
                operand_of("B", product.b, element_bytes),
                operand_of("C", product.c, element_bytes),
                ScalarKind::other,
                true,
                0};
  };
  const std::string name = "oblong::VariableBatch";
  // The modes of an empty batch are checked too.
  if (count == 0) lower(call_for(name, {}), true);

  auto lists = std::make_unique<Lists>();
  std::vector<Member> members;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string numbered = name + ", product " + std::to_string(i);
    const Call call = call_for(numbered, products[i]);
    const Lowered product = lower(call, true).product;
    if (is_empty(product.shape)) continue;
    lists->entries.push_back({product, 0});
    for (const Operand* operand : {&call.a, &call.b, &call.c}) {
      const Grid grid = checked_grid(call, *operand);
      if (!is_empty(grid))
        members.push_back({grid.data, grid.axes[0], grid.axes[1], i, *operand->role});
    }
  }
  if (const auto clash = find_clash(std::move(members), static_cast<Index>(element_bytes))) {
    const auto& [output, other] = *clash;
    throw Error(name + ": C of product " + std::to_string(output.product) +
                " shares elements with " + other.role + " of product " +
                std::to_string(other.product) + ".");
  }
  number_threads(*this, lists->entries, lists->team_entries, kernels.generic_teams);
  if (kernels.scalar != ScalarKind::other) {
    tuned.strided = as_strided_batch(*mode_a, *mode_b, {products, count}, element_bytes);
    if (kernels.tuned_tiles) cut_into_tiles(lists->entries, kernels, lists->tiles, tuned);
  }
  entries = {lists->entries.data(), lists->entries.size()};
  team_entries = {lists->team_entries.data(), lists->team_entries.size()};
  lists_ = lists.release();
}

Schedule::~Schedule() { delete lists_; }

}  // namespace oblong::detail
