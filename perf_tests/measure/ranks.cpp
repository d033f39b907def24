#include "measure/ranks.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "measure/host.hpp"

namespace oblong::bench {

Ranks::Ranks() : hosts_{host_name()} {}

std::string Ranks::first_complaint(const std::string& own) const {
  const std::vector<std::string> all = gather(own);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].empty()) continue;
    return i == 0 ? all[i] : all[i] + " (rank " + std::to_string(i) + ", on " + hosts_[i] + ")";
  }
  return "";
}

void Ranks::on_first(const std::function<void()>& step) const {
  std::string error;
  try {
    if (rank_ == 0) step();
  } catch (const std::exception& thrown) {
    error = thrown.what();
  }
  error = first_complaint(error);
  if (!error.empty()) throw SharedError(error);
}

#if OBLONG_HAS_MPI

namespace {

bool is_mpi_started() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

}  // namespace

Ranks::Ranks(MPI_Comm owned)
    : comm_(new MPI_Comm(owned), [](MPI_Comm* comm) {
        MPI_Comm_free(comm);
        delete comm;
      }) {
  int count = 0;
  MPI_Comm_rank(owned, &rank_);
  MPI_Comm_size(owned, &count);
  hosts_.resize(count);
  hosts_ = gather(host_name());
}

Ranks Ranks::start() {
  int provided = 0;
  if (!is_mpi_started()) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm world = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &world);
  return Ranks(world);
}

Ranks Ranks::first(int count) const {
  if (!comm_) return *this;
  MPI_Comm group = MPI_COMM_NULL;
  MPI_Comm_split(*comm_, rank_ < count ? 0 : MPI_UNDEFINED, rank_, &group);
  return group == MPI_COMM_NULL ? Ranks() : Ranks(group);
}

void Ranks::wait_for_all() const {
  if (comm_) MPI_Barrier(*comm_);
}

std::vector<std::string> Ranks::gather(const std::string& own) const {
  if (!comm_) return {own};
  const int size = static_cast<int>(own.size());
  std::vector<int> sizes(count());
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, *comm_);
  std::vector<int> starts(count() + 1);
  std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
  std::string bytes(starts.back(), '\0');
  MPI_Allgatherv(own.data(), size, MPI_CHAR, bytes.data(), sizes.data(), starts.data(), MPI_CHAR,
                 *comm_);
  std::vector<std::string> all(count());
  for (int i = 0; i < count(); ++i) all[i] = bytes.substr(starts[i], sizes[i]);
  return all;
}

std::string mpi_version() {
  if (!is_mpi_started()) return "";
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  std::string name(text.data(), std::strcspn(text.data(), ",\n"));
  std::replace(name.begin(), name.end(), '\t', ' ');
  const auto both_spaces = [](char x, char y) { return x == ' ' && y == ' '; };
  name.erase(std::unique(name.begin(), name.end(), both_spaces), name.end());
  return name;
}

void end_mpi() {
  if (is_mpi_started()) MPI_Finalize();
}

void abort_other_ranks(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

#else

Ranks Ranks::start() { return {}; }
Ranks Ranks::first(int /*count*/) const { return *this; }
void Ranks::wait_for_all() const {}
std::vector<std::string> Ranks::gather(const std::string& own) const { return {own}; }
std::string mpi_version() { return ""; }
void end_mpi() {}
void abort_other_ranks(int /*status*/) {}

#endif

}  // namespace oblong::bench
