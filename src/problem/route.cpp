#include "problem/route.hpp"

#include <algorithm>
#include <cstdint>

#include "problem/widening.hpp"

namespace oblong::detail {
namespace {

using Way = Route::Way;

ScalarKind real_kind(ScalarKind complex) {
  return complex == ScalarKind::complex32 ? ScalarKind::float32 : ScalarKind::float64;
}

bool is_real_times_complex(const Kinds& kinds) {
  if (!is_complex_kind(kinds.sum) || kinds.c != kinds.sum) return false;
  const ScalarKind real = real_kind(kinds.sum);
  return (kinds.a == real && kinds.b == kinds.sum) || (kinds.a == kinds.sum && kinds.b == real);
}

/// Applies `change` to a real times a complex product, the way round in which B is complex.
template <class Change>
Lowered with_complex_b(const Kinds& kinds, const Lowered& product, const Change& change) {
  const bool swaps = is_complex_kind(kinds.a);
  Lowered turned = swaps ? transposed(product) : product;
  change(turned);
  return swaps ? transposed(turned) : turned;
}

// The unit stride along an extent of 1 stays what it is.
void count_strides_in_reals(Lowered& p) {
  const auto twice = [](Index extent, Index& stride) { stride *= extent > 1 ? 2 : 1; };
  twice(p.shape.n, p.b.line_stride);
  twice(p.shape.k, p.b.k_stride);
  twice(p.shape.m, p.c.row_stride);
  twice(p.shape.n, p.c.col_stride);
  p.b.batch_stride *= 2;
  p.c.batch_stride *= 2;
  p.b.conjugate = false;
}

bool merges(const Kinds& kinds, const Lowered& product) {
  const Lowered p = is_complex_kind(kinds.a) ? transposed(product) : product;
  return !p.b.conjugate && (p.shape.n == 1 || (p.b.line_stride == 1 && p.c.col_stride == 1));
}

// Each half writes every sector of C, so the products must outweigh that.
bool pays_by_parts(const Shape& shape, ScalarKind sum) {
  return std::min(shape.m, shape.n) >= 128 && shape.k >= (is_single_kind(sum) ? 512 : 256);
}

// A GPU's kernels for a narrow input are those for thin products. They serve where a copy of that
// input would not be small beside the rest.
bool pays_to_stream(const Shape& shape, const Formats& formats) {
  const bool of_a = formats.a == Format::narrow;
  const auto lines = static_cast<double>(of_a ? shape.m : shape.n);
  const auto others = static_cast<double>(of_a ? shape.n : shape.m);
  const auto k = static_cast<double>(shape.k);
  return others <= 64 && 16 * lines * k > others * (lines + k);
}

}  // namespace

std::optional<Format> format_of(ScalarKind kind, const void* data, ScalarKind sum) {
  if (kind == sum) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(data) % bytes_of(sum) == 0;
    return aligned ? Format::own : Format::unaligned;
  }
  if (sum == ScalarKind::float32 && kind == ScalarKind::float16) return Format::fp16;
  if (sum == ScalarKind::float32 && kind == ScalarKind::bfloat16) return Format::bf16;
  const ScalarKind narrow = is_complex_kind(sum) ? real_kind(sum) : ScalarKind::float32;
  return kind == narrow ? std::optional(Format::narrow) : std::nullopt;
}

PerIndex<Route> routes_for(const Call& call, const Lowered& product, bool on_cpu) {
  if (!call.generic) return {{Way::direct, call.scalar}};
  const Kinds& kinds = call.kinds;
  const ScalarKind sum = kinds.sum;
  PerIndex<Route> routes;
  if (is_compiled(sum) && !is_empty(product.shape) && product.shape.k > 0) {
    const bool has_parts =
        is_real_times_complex(kinds) && call.has_real_coefficients && is_compiled(real_kind(sum));
    if (has_parts && merges(kinds, product)) routes.add({Way::merged, real_kind(sum)});
    if (has_parts && !on_cpu && pays_by_parts(product.shape, sum))
      routes.add({Way::by_parts, real_kind(sum)});

    const auto a = format_of(kinds.a, call.a.data, sum);
    const auto b = format_of(kinds.b, call.b.data, sum);
    const auto c = format_of(kinds.c, call.c.data, sum);
    if (a && b && c) {
      const Formats formats{*a, *b, *c};
      const bool is_narrow = *a == Format::narrow || *b == Format::narrow;
      // Staged sums have the scalar's own format, which the plan of a Gram matrix may bypass.
      const bool stores = !is_staged(call.operation) || kinds.c == sum;
      if (stores && (on_cpu || !is_narrow || pays_to_stream(product.shape, formats)))
        routes.add({Way::direct, sum, formats});
    }
    if (kinds.c == sum && pays_to_widen(kinds, product)) {
      const auto kept = [&](ScalarKind kind, std::optional<Format> format) {
        return kind == sum ? *format : Format::own;
      };
      routes.add({Way::widened, sum, {kept(kinds.a, a), kept(kinds.b, b), *c}});
    }
  }
  routes.add({});
  return routes;
}

Lowered routed_product(const Route& route, const Call& call, const Lowered& product) {
  if (route.way != Way::merged) return product;
  return with_complex_b(call.kinds, product, [](Lowered& p) {
    count_strides_in_reals(p);
    p.shape.n *= 2;
    p.b.line_stride = p.c.col_stride = 1;
  });
}

void for_each_routed_step(const Route& route, const Call& call, const Step& step, Index room,
                          const std::function<void(const Step&)>& use) {
  if (route.way == Way::widened) return for_each_widened_step(call, step, room, use);
  Step routed = step;
  if (route.keeps_products()) {
    routed.product = routed_product(route, call, step.product);
    return use(routed);
  }
  // As a batch, the two parts fill a GPU better and share their sectors in its cache.
  const Input<void>& complex = is_complex_kind(call.kinds.a) ? step.product.a : step.product.b;
  const bool together = step.product.shape.batch == 1 && !complex.conjugate;
  for (Index part = 0; part < (together ? 1 : 2); ++part) {
    routed.product = with_complex_b(call.kinds, step.product, [&](Lowered& p) {
      routed.negated = part == 1 && p.b.conjugate;
      count_strides_in_reals(p);
      if (together) {
        p.shape.batch = 2;
        p.a.batch_stride = 0;
        p.b.batch_stride = p.c.batch_stride = 1;
      }
      p.b.data = offset_by(p.b.data, part * bytes_of(route.scalar));
      p.c.data = offset_by(p.c.data, part * bytes_of(route.scalar));
    });
    routed.writeback_count = part == 1 || together ? step.writeback_count : 0;
    use(routed);
  }
}

const char* reason_of(const Route& route) {
  switch (route.way) {
    case Way::merged:
      return "; the parts of the complex matrices are lines of one real product";
    case Way::by_parts:
      return "; each part of the complex matrices is a real product of its own";
    case Way::widened:
      return "; blocks of the narrower input pass through workspace, in the type of the sums";
    default:
      return "";
  }
}

}  // namespace oblong::detail
