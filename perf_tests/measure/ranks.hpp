// The processes of a run. Without MPI, or without a launcher, there is one.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <oblong/version.hpp>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#if OBLONG_HAS_MPI
#include <mpi.h>
#endif

namespace oblong::bench {

/// Thrown on every rank at once, so that all can end in order.
class SharedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// All but the first three members are collective.
class Ranks {
 public:
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int count() const { return static_cast<int>(hosts_.size()); }
  /// Of each rank.
  [[nodiscard]] const std::vector<std::string>& hosts() const { return hosts_; }

  /// This process alone.
  Ranks();
  /// Every rank. Starts MPI, if it was built in.
  static Ranks start();
  /// For the first `count` ranks, a group of their own. Each other rank is left alone.
  [[nodiscard]] Ranks first(int count) const;

  void wait_for_all() const;
  [[nodiscard]] std::vector<std::string> gather(const std::string& own) const;
  template <class Plain>
  [[nodiscard]] std::vector<Plain> gather_values(const Plain& own) const {
    static_assert(std::is_trivially_copyable_v<Plain>);
    std::vector<Plain> values;
    for (const std::string& bytes : gather({reinterpret_cast<const char*>(&own), sizeof own}))
      std::memcpy(static_cast<void*>(&values.emplace_back()), bytes.data(), sizeof own);
    return values;
  }

  /// The first that is not empty. It says which rank gave it, unless that is rank 0.
  [[nodiscard]] std::string first_complaint(const std::string& own) const;
  /// Runs `step` on rank 0 alone.
  /// \throws SharedError with the text of what `step` throws.
  void on_first(const std::function<void()>& step) const;

#if OBLONG_HAS_MPI
  [[nodiscard]] MPI_Comm comm() const { return comm_ ? *comm_ : MPI_COMM_SELF; }
#endif

 private:
#if OBLONG_HAS_MPI
  explicit Ranks(MPI_Comm owned);
  std::shared_ptr<MPI_Comm> comm_;
#endif
  int rank_ = 0;
  std::vector<std::string> hosts_;
};

/// The library's name and version, or nothing if MPI has not been started.
std::string mpi_version();
/// Once no Ranks is left.
void end_mpi();
/// Ends every rank, after an error that the others do not know of.
void abort_other_ranks(int status);

}  // namespace oblong::bench
