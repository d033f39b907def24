// Compiled once for each instruction set; see arch/simd.hpp.
#include "measure/vector_rate.hpp"

#include "arch/simd.hpp"

namespace oblong::bench {

template <detail::Simd Vectors, class Real>
Real multiply_and_add(Real factor) {
  using Vector = detail::OBLONG_SIMD::Vector<Real>;
  // Enough to hide the latency, and few enough for 16 registers.
  constexpr int chains = 12;
  Vector x[chains];
  for (int i = 0; i < chains; ++i) x[i] = Vector{} + factor * static_cast<Real>(i);
  for (int step = 0; step < vector_multiply_adds / chains; ++step) {
    OBLONG_SIMD_UNROLL
    for (int i = 0; i < chains; ++i) x[i] = x[i] * factor + 1;
  }
  for (int i = 1; i < chains; ++i) x[0] += x[i];
  Real sum = 0;
  for (int lane = 0; lane < detail::OBLONG_SIMD::lanes<Real>; ++lane) sum += x[0][lane];
  return sum;
}

template float multiply_and_add<detail::Simd::OBLONG_SIMD>(float);
template double multiply_and_add<detail::Simd::OBLONG_SIMD>(double);

}  // namespace oblong::bench
