#include "mpi/ranks.hpp"

#include <cmath>
#include <cstring>

// Linked before MPI's own, which they call.
extern "C" int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype,
                             MPI_Op op, MPI_Comm comm) {
  ++oblong::test::traffic.collectives;
  if (op == MPI_SUM) oblong::test::traffic.last_sums = recvbuf;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

extern "C" int MPI_Bcast(void* buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm) {
  ++oblong::test::traffic.collectives;
  return PMPI_Bcast(buffer, count, datatype, root, comm);
}

namespace oblong::test {

int own_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

Matrix own_columns(const Matrix& a) {
  const auto shares_before = [](int rank) { return rank * (rank + 1) / 2 - (rank > 1 ? 2 : 0); };
  const auto first_of = [&](int rank) {
    return a.cols * shares_before(rank) / shares_before(rank_count());
  };
  const Index first = first_of(own_rank());
  return Matrix(a.rows, first_of(own_rank() + 1) - first).fill([&](Index i, Index j) {
    return a(i, first + j);
  });
}

Matrix adjoint(const Matrix& a, bool conjugate) {
  return Matrix(a.cols, a.rows).fill([&](Index i, Index j) {
    return conjugate ? std::conj(a(j, i)) : a(j, i);
  });
}

Matrix on_first_rank(Matrix c) {
  if (own_rank() > 0) c.fill([](Index /*i*/, Index /*j*/) { return Value(NAN, NAN); });
  return c;
}

testing::AssertionResult has_same_bits_on_all_ranks(const Matrix& c) {
  std::vector<Value> first = c.cells;
  const std::size_t bytes = first.size() * sizeof(Value);
  PMPI_Bcast(first.data(), static_cast<int>(bytes), MPI_BYTE, 0, MPI_COMM_WORLD);
  if (std::memcmp(static_cast<const void*>(first.data()), c.cells.data(), bytes) == 0)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "rank " << own_rank() << " differs from rank 0";
}

}  // namespace oblong::test
