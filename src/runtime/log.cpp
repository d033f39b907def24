#include "runtime/log.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <oblong/error.hpp>
#include <optional>
#include <sstream>
#include <string_view>
#include <tuple>
#include <vector>

#include "arch/kokkos.hpp"
#include "runtime/log_file.hpp"

namespace oblong::detail {
namespace {

struct Row {
  ScalarKind scalar;
  bool left;
  char mode_a, mode_b;
  Index m, n, k;
  bool has_beta;
  std::string_view variant, space;
  Operation operation;

  [[nodiscard]] auto tied() const {
    return std::tie(scalar, left, mode_a, mode_b, m, n, k, has_beta, variant, space, operation);
  }
  bool operator<(const Row& other) const { return tied() < other.tied(); }
};

// Empty for a single row or column, which both layouts describe.
std::optional<bool> lies_left(const Operand& x) {
  if (x.rows > 1 && x.cols > 1) return x.row_stride < x.col_stride;
  return {};
}

// A shape file has one layout, so an input in the other one becomes its transpose in this one.
char mode_in(bool left, const Operand& x, char mode) {
  if (lies_left(x).value_or(left) == left) return mode_of(mode);
  return mode_of(mode) == 'N' ? 'T' : 'N';
}

std::string as_csv(const std::map<Row, Index>& counts) {
  std::vector<std::pair<Row, Index>> rows(counts.begin(), counts.end());
  const auto work = [](const std::pair<Row, Index>& counted) {
    const auto& [row, calls] = counted;
    return static_cast<double>(calls) * static_cast<double>(row.m * row.n) *
           static_cast<double>(row.k);
  };
  std::stable_sort(rows.begin(), rows.end(), [&](auto& x, auto& y) { return work(x) > work(y); });

  constexpr const char* types[] = {"float", "double", "cfloat", "cdouble", "other"};
  constexpr const char* names[] = {"gemm", "gram", "in_place"};
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << "type,layout,op,m,n,k,batch,beta,calls,variant,space,call\n";
  for (const auto& [row, calls] : rows) {
    text << types[static_cast<int>(row.scalar)] << ',' << (row.left ? "left," : "right,")
         << row.mode_a << row.mode_b << ',' << row.m << ',' << row.n << ',' << row.k << ",1,"
         << row.has_beta << ',' << calls << ',' << row.variant << ',' << row.space << ','
         << names[static_cast<int>(row.operation)] << '\n';
  }
  return text.str();
}

class Log {
 public:
  explicit Log(const char* path) : file_(path) {}

  void count(const Row& row) {
    const std::lock_guard lock(mutex_);
    forget_parent();
    ++counts_[row];
  }

  void save() {
    const std::lock_guard lock(mutex_);
    forget_parent();
    if (counts_.empty()) return;
    try {
      file_.save(as_csv(counts_));
    } catch (const std::exception& error) {
      // Thrown from here, it would end the program.
      std::fprintf(stderr, "oblong: %s\n", error.what());
    }
    counts_.clear();
  }

 private:
  // A forked process inherits counts that are not its own.
  void forget_parent() {
    if (owner_ != getpid()) counts_.clear();
    owner_ = getpid();
  }

  std::mutex mutex_;
  LogFile file_;
  std::map<Row, Index> counts_;
  pid_t owner_ = getpid();
};

// Null if no log was asked for. Never destroyed, since it is saved when the program ends.
Log* the_log(const char* call_name) {
  static Log* const log = [call_name]() -> Log* {
    const char* path = std::getenv("OBLONG_LOG");
    if (path == nullptr || *path == '\0') return nullptr;
    Log* made = nullptr;
    try {
      made = new Log(path);
    } catch (const std::exception& error) {
      throw Error(std::string(call_name) + ": " + error.what());
    }
    const auto save = [] { the_log("")->save(); };
    at_finalize(save);
    std::atexit(save);
    return made;
  }();
  return log;
}

}  // namespace

void log_call(const Call& call, const Lowered& lowered, bool has_beta, const char* variant,
              const char* space) {
  Log* log = the_log(call.name);
  if (log == nullptr) return;
  const bool left =
      lies_left(call.c).value_or(lies_left(call.a).value_or(lies_left(call.b).value_or(false)));
  const char mode_a = mode_in(left, call.a, *call.mode_a);
  const char mode_b = call.operation == Operation::gram ? *other_gram_mode(&mode_a)
                                                        : mode_in(left, call.b, *call.mode_b);
  const auto& [m, n, k, batch] = lowered.shape;
  log->count(
      {call.scalar, left, mode_a, mode_b, m, n, k, has_beta, variant, space, call.operation});
}

}  // namespace oblong::detail
