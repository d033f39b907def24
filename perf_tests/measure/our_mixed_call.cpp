// Apart from the tuned scalars' calls, since each mix compiles generic kernels too.
#include "measure/product_calls.hpp"

namespace oblong::bench {

std::string obstacle_in_mix(const Shape& shape) {
  const Kinds kinds = kinds_in(shape.type);
  const bool has_16_bits = is_16_bit(kinds.a) || is_16_bit(kinds.b) || is_16_bit(kinds.c);
  if (has_16_bits && sizeof(Half) != 2) return "this back end has no scalars of 16 bits";
  if (is_distributed(shape) || is_variable(shape))
    return "the benchmark has this call only for the four tuned scalars";
  if (is_block_call(shape) ? shape.type != "float/double/double"
                           : !with_mix(kinds, [](auto... /*zeros*/) {}))
    return "the benchmark is not compiled for this mix of scalars";
  if (is_gram(shape) && kinds.a != kinds.b)
    return "a Gram matrix has one input, and so one type for A and B";
  if (shape.call == "in_place" && kinds.a != kinds.c) return "in place, A and C have one type";
  return "";
}

OurCall our_mixed_call(const Operands& operands, const Options& options) {
  OurCall ours;
  with_mix(kinds_in(operands.shape.type), [&](auto a, auto b, auto c) {
    ours = product_call<decltype(a), decltype(b), decltype(c)>(operands, options);
  });
  return ours;
}

}  // namespace oblong::bench
