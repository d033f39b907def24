#include "runtime/log.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <map>
#include <mutex>
#include <oblong/error.hpp>
#include <optional>
#include <sstream>
#include <string_view>
#include <tuple>
#include <vector>

#include "arch/finalize.hpp"
#include "plan/plan.hpp"
#include "runtime/log_file.hpp"

namespace oblong::detail {
namespace {

struct Row {
  std::string type;
  bool left;
  char mode_a, mode_b;
  Index m, n, k, batch;
  bool has_beta;
  std::string_view variant;
  std::string space;
  std::string_view call, order, shared;
  bool from_kokkos_blas;
  std::string passed_on = {};

  [[nodiscard]] auto tied() const {
    return std::tie(type, left, mode_a, mode_b, m, n, k, batch, has_beta, variant, space, call,
                    order, shared, from_kokkos_blas, passed_on);
  }
  bool operator<(const Row& other) const { return tied() < other.tied(); }
};

// Empty for a single row or column, which both layouts describe.
std::optional<bool> lies_left(Index rows, Index row_stride, Index cols, Index col_stride) {
  if (rows > 1 && cols > 1) return row_stride < col_stride;
  return {};
}

// An input's mode, and how it lies once that is applied.
struct Applied {
  char mode;
  std::optional<bool> left;

  [[nodiscard]] std::optional<bool> stored_left() const {
    return left ? std::optional(*left == (mode == 'N')) : std::nullopt;
  }
  // A shape file has one layout, so an input in the other one becomes its transpose in this one.
  [[nodiscard]] char mode_in(bool layout_left) const {
    if (stored_left().value_or(layout_left) == layout_left) return mode;
    return mode == 'N' ? 'T' : 'N';
  }
};

// One name, or those of A, B and C.
std::string type_of(const Kinds& kinds) {
  const auto name = [](ScalarKind kind) -> std::string {
    constexpr const char* names[] = {"float", "double", "cfloat", "cdouble",
                                     "other", "half",   "bhalf"};
    return names[static_cast<int>(kind)];
  };
  for (const ScalarKind kind : {kinds.a, kinds.b, kinds.c}) {
    if (kind == ScalarKind::other) return name(kind);
  }
  if (kinds.a == kinds.c && kinds.b == kinds.c) return name(kinds.c);
  return name(kinds.a) + "/" + name(kinds.b) + "/" + name(kinds.c);
}

// As oblong_bench names it. Batches and mode products are logged as what they were lowered to.
std::string_view call_of(const Call& call, const Lowered& product) {
  if (is_gram(call.operation)) return product.adds_batch ? "mode_gram" : "gram";
  if (call.operation == Operation::gemv) return "gemv";
  return call.operation == Operation::in_place ? "in_place" : "gemm";
}

std::string as_csv(const std::map<Row, Index>& counts) {
  std::vector<std::pair<Row, Index>> rows(counts.begin(), counts.end());
  const auto work = [](const std::pair<Row, Index>& counted) {
    const auto& [row, calls] = counted;
    // A block call also multiplies by W's own columns.
    const bool is_block = row.call == "orthonormalize" || row.call.substr(0, 6) == "update";
    return static_cast<double>(calls) * static_cast<double>(row.m * row.n) *
           static_cast<double>(row.k + (is_block ? row.n : 0)) * static_cast<double>(row.batch);
  };
  std::stable_sort(rows.begin(), rows.end(), [&](auto& x, auto& y) { return work(x) > work(y); });

  std::ostringstream text;
  text.imbue(std::locale::classic());
  const bool any_kokkos_blas =
      std::any_of(rows.begin(), rows.end(), [](auto& x) { return x.first.from_kokkos_blas; });
  text << "type,layout,op,m,n,k,batch,beta,calls,variant,space,call,order,shared"
       << (any_kokkos_blas ? ",through,passed_on\n" : "\n");
  for (const auto& [row, calls] : rows) {
    text << row.type << ',' << (row.left ? "left," : "right,") << row.mode_a << row.mode_b << ','
         << row.m << ',' << row.n << ',' << row.k << ',' << row.batch << ',' << row.has_beta << ','
         << calls << ',' << row.variant << ',' << row.space << ',' << row.call << ',' << row.order
         << ',' << row.shared;
    if (any_kokkos_blas) {
      text << (row.from_kokkos_blas ? ",KokkosBlas::" : ",oblong::") << row.call << ',';
      if (!row.passed_on.empty()) text << std::quoted(row.passed_on, '"', '"');
    }
    text << '\n';
  }
  return text.str();
}

class Log {
 public:
  explicit Log(const char* path) : file_(path) {}

  void count(const Row& row, Index calls) {
    const std::lock_guard lock(mutex_);
    forget_parent();
    counts_[row] += calls;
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

Row row_of(const Call& call, const Lowered& p, bool has_beta, const char* variant,
           const char* space) {
  const auto& [m, n, k, batch] = p.shape;
  const Applied a{mode_of(*call.mode_a), lies_left(m, p.a.line_stride, k, p.a.k_stride)};
  const Applied b{mode_of(*call.mode_b), lies_left(k, p.b.k_stride, n, p.b.line_stride)};
  const bool left = lies_left(m, p.c.row_stride, n, p.c.col_stride)
                        .value_or(a.stored_left().value_or(b.stored_left().value_or(false)));
  const char mode_a = a.mode_in(left);
  const char mode_b = is_gram(call.operation) ? *other_gram_mode(&mode_a) : b.mode_in(left);
  const Request batched = make_generic_request(p);
  return {type_of(call.kinds),
          left,
          mode_a,
          mode_b,
          m,
          n,
          k,
          batch,
          has_beta,
          variant,
          space,
          call_of(call, p),
          batched.c_along_batch ? "interleaved" : "contiguous",
          batched.b_shared   ? "b"
          : batched.a_shared ? "a"
                             : "none",
          call.from_kokkos_blas};
}

}  // namespace

bool is_logging(const char* call_name) { return the_log(call_name) != nullptr; }

void log_call(const Call& call, const Nest& nest, bool has_beta, const char* variant,
              const char* space) {
  Log* log = the_log(call.name);
  if (log == nullptr) return;
  Index iterations = 1;
  for (const Pair& loop : nest.loops) iterations *= loop.extent;
  log->count(row_of(call, nest.product, has_beta, variant, space), iterations);
}

void log_block_call(const Call& call, const BlockOperands& block, const char* variant,
                    const char* space) {
  Log* log = the_log(call.name);
  if (log == nullptr) return;
  const auto left = [](const Submatrix& x) {
    return lies_left(x.rows, x.row_stride, x.cols, x.col_stride);
  };
  const char* name = call.operation == Operation::orthonormalize ? "orthonormalize"
                     : block.g.rows > 0                          ? "update_and_project"
                                                                 : "update_only";
  log->count({type_of(call.kinds), left(block.v).value_or(left(block.w).value_or(true)), 'N', 'N',
              block.w.rows, block.w.cols, block.v.cols, 1, false, variant, space, name,
              "contiguous", "none", false},
             1);
}

void log_passed_on(const Call& call, bool reads_inputs, bool has_beta, const char* space,
                   const std::string& reason) {
  Log* log = the_log(call.name);
  if (log == nullptr) return;
  // An unknown mode is logged as N, so that the file can still be replayed.
  Call readable = call;
  for (const char** mode : {&readable.mode_a, &readable.mode_b}) {
    if (mode_of(**mode) != 'T' && mode_of(**mode) != 'C') *mode = "N";
  }
  Row row =
      row_of(readable, lower_unchecked(readable, reads_inputs), has_beta, "kokkos_kernels", space);
  row.passed_on = reason;
  log->count(row, 1);
}

}  // namespace oblong::detail
