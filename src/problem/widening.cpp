#include "problem/widening.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace oblong::detail {
namespace {

/// Of a copy. Lines from this length on are padded to a multiple of four, which aligns them.
constexpr Index least_padded = 32;

// The copy keeps the order of the indices in memory, and an input that a batch shares stays one.
Widening widening_of(Input<void>& input, bool of_b, Index lines, const Shape& shape, Index start) {
  struct Dimension {
    Index extent;
    Index* stride;
  };
  std::array<Dimension, 3> order{
      {{shape.k, &input.k_stride},
       {lines, &input.line_stride},
       {input.batch_stride == 0 ? 1 : shape.batch, &input.batch_stride}}};
  std::sort(order.begin(), order.end(), [](const Dimension& x, const Dimension& y) {
    return std::tuple(x.extent == 1, *x.stride, x.stride) <
           std::tuple(y.extent == 1, *y.stride, y.stride);
  });
  Widening job{of_b, input.data, offset_by(nullptr, start), {}, {}, {}};
  Index stride = 1;
  for (int i = 0; i < 3; ++i) {
    const Index extent = job.extents[i] = order[i].extent;
    job.from_strides[i] = *order[i].stride;
    job.to_strides[i] = stride;
    if (extent > 1) *order[i].stride = stride;
    stride *= i == 0 && extent >= least_padded ? round_up(extent, 4) : extent;
  }
  input.data = job.to;
  return job;
}

// The sides of a step, whose widened inputs have at most so many elements.
Shape block_for(const Shape& whole, const Kinds& kinds, Index most) {
  const bool of_a = kinds.a != kinds.sum;
  const bool of_b = kinds.b != kinds.sum;
  const Index lines = of_a && of_b ? whole.m + whole.n : of_a ? whole.m : whole.n;
  // Each block of k is added to C, which must cost little and, in single precision, round seldom.
  const Index least_k = std::min<Index>(is_single_kind(kinds.sum) ? 4096 : 2048, most / 4);
  const Index k = block_size(whole.k, std::max(most / lines, least_k));
  const Index most_lines = most / k;
  if (lines <= most_lines)
    return {whole.m, whole.n, k, k < whole.k ? 1 : block_size(whole.batch, most_lines / lines)};
  const Index n = of_b ? block_size(whole.n, of_a ? most_lines / 2 : most_lines) : whole.n;
  return {of_a ? block_size(whole.m, most_lines - (of_b ? n : 0)) : whole.m, n, k, 1};
}

// `first` has the first index along each side.
Lowered part_of(const Call& call, Lowered p, const Shape& first, const Shape& size) {
  p = block_of(call, p, range_from(first.m, size.m, p.shape.m),
               range_from(first.n, size.n, p.shape.n));
  p.shape.k = std::min(size.k, p.shape.k - first.k);
  p.shape.batch = std::min(size.batch, p.shape.batch - first.batch);
  p.a.data = advanced(p.a.data, first.k * p.a.k_stride + first.batch * p.a.batch_stride, call.a);
  p.b.data = advanced(p.b.data, first.k * p.b.k_stride + first.batch * p.b.batch_stride, call.b);
  p.c.data = advanced(p.c.data, first.batch * p.c.batch_stride, call.c);
  return p;
}

void widen_inputs(const Call& call, Step& step) {
  Lowered& p = step.product;
  for (const bool of_b : {false, true}) {
    if ((of_b ? call.kinds.b : call.kinds.a) == call.kinds.sum) continue;
    const Widening job = widening_of(of_b ? p.b : p.a, of_b, of_b ? p.shape.n : p.shape.m, p.shape,
                                     step.widened_bytes);
    step.widenings[step.widening_count++] = job;
    step.widened_bytes +=
        round_up(job.extents[2] * job.to_strides[2] * static_cast<Index>(call.sum_bytes), 128);
  }
}

}  // namespace

bool pays_to_widen(const Kinds& kinds, const Lowered& product) {
  const auto m = static_cast<double>(product.shape.m);
  const auto n = static_cast<double>(product.shape.n);
  const auto k = static_cast<double>(product.shape.k);
  const double widened = k * ((kinds.a != kinds.sum ? m : 0) + (kinds.b != kinds.sum ? n : 0));
  // Under this, the further launch takes longer than the generic kernel's products.
  constexpr double least_terms = 1 << 17;
  return widened > 0 && !product.adds_batch &&
         m * n * k * static_cast<double>(product.shape.batch) >= least_terms &&
         m * n * k >= 8 * widened;
}

void for_each_widened_step(const Call& call, const Step& step, Index room,
                           const std::function<void(const Step&)>& use) {
  const Shape& whole = step.product.shape;
  // A tenth is left for padding.
  const Shape size =
      block_for(whole, call.kinds, room / static_cast<Index>(call.sum_bytes) / 10 * 9);
  const Index down = ceil_div(whole.m, size.m);
  const Index across = ceil_div(whole.n, size.n);
  const Index deep = ceil_div(whole.k, size.k);
  const Index count = down * across * deep * ceil_div(whole.batch, size.batch);
  for (Index number = 0; number < count; ++number) {
    const Index block = number / deep;
    const Shape first{block % down * size.m, block / down % across * size.n, number % deep * size.k,
                      block / down / across * size.batch};
    Step part = step;
    part.product = part_of(call, step.product, first, size);
    part.adds = step.adds || first.k > 0;
    part.upper_only = false;
    part.writeback_count = number + 1 == count ? step.writeback_count : 0;
    widen_inputs(call, part);
    use(part);
  }
}

}  // namespace oblong::detail
