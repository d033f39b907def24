#include "problem/axes.hpp"

#include <utility>

namespace oblong::detail {
namespace {

// By division, since the product may overflow.
bool continues(Index stride, Index extent, Index next_stride) {
  return next_stride % extent == 0 && next_stride / extent == stride;
}

bool merge_two(PerIndex<Pair>& indices) {
  for (int i = 0; i < indices.size(); ++i) {
    for (int j = 0; j < indices.size(); ++j) {
      Pair& first = indices[i];
      if (i == j || !continues(first.input, first.extent, indices[j].input) ||
          !continues(first.output, first.extent, indices[j].output))
        continue;
      first.extent *= indices[j].extent;
      indices.take(j);
      return true;
    }
  }
  return false;
}

// A loop over neighbours in memory would fetch their cache lines again in each of its launches.
double worth(const Pair& index) {
  return static_cast<double>(index.extent) * (index.input == 1 || index.output == 1 ? 16 : 1);
}

Pair take_best(PerIndex<Pair>& indices) {
  if (indices.size() == 0) return {};
  int best = 0;
  for (int i = 1; i < indices.size(); ++i) {
    if (worth(indices[i]) > worth(indices[best])) best = i;
  }
  return indices.take(best);
}

}  // namespace

Levels levels_of(const PerIndex<Pair>& indices) {
  Levels levels;
  for (const Pair& index : indices) {
    if (index.extent > 1) levels.rest.add(index);
  }
  while (merge_two(levels.rest)) {
  }
  levels.inner = take_best(levels.rest);
  levels.outer = take_best(levels.rest);
  if (levels.outer.extent > 1 && levels.outer.input < levels.inner.input)
    std::swap(levels.inner, levels.outer);
  return levels;
}

Levels lines_and_batch(const PerIndex<Pair>& indices, double shared) {
  Levels levels = levels_of(indices);
  // A few lines would fill little of a tile, which costs a large matrix more than strides do.
  if (levels.inner.extent < std::min<Index>(16, levels.outer.extent) && shared > 1024)
    std::swap(levels.inner, levels.outer);
  return levels;
}

}  // namespace oblong::detail
