#include <oblong/gemm.hpp>
#include <oblong/mode_product.hpp>
#include <oblong/orthonormalize.hpp>

using Scalar = Kokkos::complex<float>;

#if defined(WRONG_RANK)
using Output = Kokkos::View<Scalar***>;
#elif defined(REAL_OUTPUT)
using Output = Kokkos::View<float**>;
#elif defined(OWN_ELEMENT_ACCESS)
struct Output : Kokkos::View<Scalar**> {
  struct reference_type {};
};
#elif defined(CONST_OUTPUT)
using Output = Kokkos::View<const Scalar**>;
#elif defined(UNREACHABLE_MEMORY)
using Output = Kokkos::View<Scalar**, Kokkos::HostSpace>;
#endif

#ifdef DIFFERENT_RANKS
void call(const Kokkos::View<Scalar**>& input, const Kokkos::View<Scalar***>& output) {
  oblong::mode_product(0, "N", 1, input, input, 0, output);
}
#elif defined(WRONG_STATUS)
void call(const Kokkos::View<Scalar**>& matrix, const Kokkos::View<int*>& status) {
  oblong::orthonormalize(matrix, matrix, matrix, matrix, status);
}
#else
void call(const Kokkos::View<Scalar**>& input, const Output& output) {
  oblong::gemm(Kokkos::DefaultExecutionSpace(), "N", "N", 1, input, input, 0, output);
}
#endif
