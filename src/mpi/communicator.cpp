#include "mpi/communicator.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <oblong/error.hpp>

#include "problem/refuse.hpp"

namespace oblong::detail {
namespace {

// Equal for values that compare equal, and for NaNs.
std::int64_t bits_of(double value) {
  const double plain = std::isnan(value) ? NAN : value + 0.0;
  std::int64_t bits = 0;
  std::memcpy(&bits, &plain, sizeof bits);
  return bits;
}

std::string text_of(std::int64_t bits, bool is_letter) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  if (is_letter && std::isprint(static_cast<int>(value)) != 0) return {static_cast<char>(value)};
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

Communicator::Communicator(MPI_Comm comm, const Call& call) : comm_(comm), call_(call) {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started == 0 || ended != 0)
    refuse(call, "MPI is not running; call it between MPI_Init and MPI_Finalize");
  if (comm == MPI_COMM_NULL) refuse(call, "the communicator is MPI_COMM_NULL");
  int joins_two_groups = 0;
  require(MPI_Comm_test_inter(comm, &joins_two_groups));
  if (joins_two_groups != 0) refuse(call, "the communicator is an intercommunicator");
  require(MPI_Comm_rank(comm, &rank_));
}

void Communicator::add(void* numbers, Index count, MPI_Datatype type) const {
  // The standard has every rank receive the same result.
  require(MPI_Allreduce(MPI_IN_PLACE, numbers, static_cast<int>(count), type, MPI_SUM, comm_));
}

void Communicator::check(const std::vector<Agreed>& values) const {
  // The greatest complement is that of the least value, so one reduction finds both ends.
  std::vector<std::int64_t> ends;
  for (const Agreed& agreed : values)
    ends.insert(ends.end(), {~bits_of(agreed.value), bits_of(agreed.value)});
  require(MPI_Allreduce(MPI_IN_PLACE, ends.data(), static_cast<int>(ends.size()), MPI_INT64_T,
                        MPI_MAX, comm_));
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (~ends[2 * i] == ends[2 * i + 1]) continue;
    const auto& [name, value, is_letter] = values[i];
    refuse(call_, name + (" is " + text_of(~ends[2 * i], is_letter)) + " on one rank but " +
                      text_of(ends[2 * i + 1], is_letter) + " on another");
  }
}

void Communicator::throw_on_all(const std::string& error) const {
  constexpr int nobody = std::numeric_limits<int>::max();
  int first = error.empty() ? nobody : rank_;
  require(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm_));
  // A sum has landed in the place of the count of failures.
  if (first == nobody) refuse(call_, "the ranks' calls differ; Options::check_ranks says how");

  std::array<char, 2048> text{};
  error.copy(text.data(), text.size() - 1);
  require(MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, first, comm_));
  throw Error((error.empty() ? text.data() : error) + " This is the error of rank " +
              std::to_string(error.empty() ? first : rank_) + ".");
}

void Communicator::require(int status) const {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  refuse(call_, std::string("MPI failed with \"") + text.data() + '"');
}

}  // namespace oblong::detail
