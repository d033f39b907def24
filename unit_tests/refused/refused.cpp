#include <oblong/gemm.hpp>

#if defined(WRONG_RANK)
using Output = Kokkos::View<float***>;
#elif defined(WRONG_SCALAR)
using Output = Kokkos::View<int**>;
#elif defined(CONST_OUTPUT)
using Output = Kokkos::View<const float**>;
#elif defined(UNREACHABLE_MEMORY)
using Output = Kokkos::View<float**, Kokkos::HostSpace>;
#endif

void call(const Kokkos::View<float**>& input, const Output& output) {
  oblong::gemm(Kokkos::DefaultExecutionSpace(), "N", "N", 1, input, input, 0, output);
}
