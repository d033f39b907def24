// Belos and Anasazi reach KokkosBlas::gemm through one function of Tpetra, which a binary Trilinos
// has compiled without oblong. Compiled again here, it takes the place of the shared library's.
// A Trilinos that was built with oblong::kokkos_kernels needs no such file.
#include <Tpetra_MultiVector_decl.hpp>
// The definitions need the declarations first.
#include <Tpetra_MultiVector_def.hpp>

using MultiVector = Tpetra::MultiVector<>;

template void MultiVector::multiply(Teuchos::ETransp, Teuchos::ETransp,
                                    const MultiVector::scalar_type&, const MultiVector&,
                                    const MultiVector&, const MultiVector::scalar_type&);
