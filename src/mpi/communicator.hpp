// The collectives of an MPI call. Each throws oblong::Error if MPI returns one.
#pragma once

#include <mpi.h>

#include <oblong/detail/call.hpp>
#include <oblong/detail/problem.hpp>
#include <string>
#include <vector>

namespace oblong::detail {

/// Something that must be the same on every rank.
struct Agreed {
  const char* name;
  double value;
  bool is_letter = false;
};

class Communicator {
 public:
  /// \throws oblong::Error, on this rank alone, if there are no ranks to tell.
  Communicator(MPI_Comm comm, const Call& call);

  [[nodiscard]] bool is_first() const { return rank_ == 0; }

  /// Replaces the numbers by their sums over the ranks.
  void add(void* numbers, Index count, MPI_Datatype type) const;

  /// Throws on every rank, unless each value is the same on all.
  void check(const std::vector<Agreed>& values) const;

  /// Once every rank knows that some have failed. Those throw their own error, and the others that
  /// of the first. `error` is empty where there was none.
  [[noreturn]] void throw_on_all(const std::string& error) const;

 private:
  void require(int status) const;

  MPI_Comm comm_;
  const Call& call_;
  int rank_ = 0;
};

}  // namespace oblong::detail
