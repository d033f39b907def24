#include "report/table.hpp"

#include <unistd.h>

#include <iostream>
#include <sstream>

#include "io/text.hpp"
#include "io/utf8.hpp"
#include "measure/limit.hpp"

namespace oblong::bench {
namespace {

void show_on_terminal(const std::string& line) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" << line << std::flush;
}

std::string rate_of(const Result& result, const Machine& machine) {
  const double seconds = result.oblong.seconds;
  return is_bound_by_memory(result.shape, machine)
             ? formatted("%.4g GB/s", least_bytes(result.shape) / seconds / 1e9)
             : formatted("%.3g TFLOP/s", operations(result.shape) / seconds / 1e12);
}

std::string speedup_over(const std::optional<Figures>& peer, const Figures& oblong) {
  return peer ? formatted("%.2fx", peer->seconds / oblong.seconds) : "-";
}

std::string error_of(const std::optional<Figures>& figures) {
  return figures ? formatted("%.1e", figures->error) : "-";
}

// A run has one vendor's BLAS at most.
std::string vendor_of(const Machine& machine) {
  return machine.openblas_version.empty() ? "cuBLAS" : "OpenBLAS";
}

void widen(Column& column, const std::string& cell) {
  column.width = std::max(column.width, count_characters(cell));
}

// Those that follow the position.
std::vector<std::string> shape_cells(const Shape& shape) {
  return {shape.name, problem_of(shape), formatted("%g", shape.beta),
          shape.calls == 0 ? "-" : std::to_string(shape.calls)};
}

std::string heading_of(const Machine& machine, const std::vector<Shape>& shapes,
                       const std::vector<Conditions>& conditions) {
  const char* routines = std::any_of(shapes.begin(), shapes.end(), is_block_call)
                             ? "GEMM, GEMV, POTRF and TRSM"
                             : "GEMM or GEMV";
  std::ostringstream out;
  out << "oblong " << machine.oblong_version << " on " << machine.device << ", Kokkos "
      << machine.kokkos_version << " (" << machine.back_end << ")\n";
  if (machine.kokkos_kernels_version.empty()) {
    out << "KK: Kokkos Kernels is not in this run\n";
  } else {
    out << "KK: KokkosBlas or KokkosBatched of " << label_of(kokkos_kernels_peer, machine)
        << ", version " << machine.kokkos_kernels_version << '\n';
  }
  if (!machine.cublas_version.empty())
    out << "cuBLAS: the " << routines << " of " << machine.cublas_version << '\n';
  if (!machine.openblas_version.empty())
    out << "OpenBLAS: the " << routines << " of " << machine.openblas_version << '\n';
  if (!job_of(machine).empty()) out << "MPI: " << job_of(machine) << '\n';
  if (machine.ranks > 1) out << "     " << about_spread << '\n';
  if (!has_only_default(conditions)) out << "Conditions: " << descriptions_of(conditions) << '\n';
  out << "Limit: " << limit_of(machine) << '\n';
  if (machine.cache_bytes > 0) out << "       " << about_cache(machine) << '\n';
  return valid_utf8(out.str());
}

}  // namespace

std::string limit_of(const Machine& machine) {
  std::vector<std::string> peaks;
  if (machine.operations_per_second > 0)
    peaks.push_back(formatted("%.3g TFLOP/s in single", machine.operations_per_second / 1e12));
  if (machine.double_operations_per_second > 0) {
    peaks.push_back(
        formatted("%.3g TFLOP/s in double", machine.double_operations_per_second / 1e12));
  }
  const double one_way = machine.one_way_bytes_per_second;
  return formatted("%.4g GB/s", machine.bytes_per_second / 1e9) +
         (one_way > 0 ? formatted(" (%.4g one way)", one_way / 1e9) : "") + ", " +
         joined(peaks, " and ") + " precision" +
         (machine.peak_source.empty() ? "" : " (" + machine.peak_source + ")") +
         ", measured in this run" + (machine.ranks > 1 ? "; the median rank's" : "");
}

std::string about_cache(const Machine& machine) {
  return formatted("Operands under %.4g MB", cache_reach * machine.cache_bytes / 1e6) +
         " count as in cache, where only arithmetic limits them.";
}

std::string job_of(const Machine& machine) {
  if (machine.mpi_version.empty()) return "";
  return counted(machine.ranks, "rank") + " on " + counted(machine.hosts, "host") + ", " +
         machine.mpi_version;
}

std::vector<Column> columns_of(const Machine& machine) {
  const std::string vendor = vendor_of(machine);
  std::vector<Column> columns{{"", 0},
                              {"shape", 0, true},
                              {"m x n x k", 0, true},
                              {"beta", 0},
                              {"calls", 0},
                              {"variant", 13, true},
                              {"ms", 8},
                              {"rate", 15},
                              {"vs KK", 8},
                              {"vs " + vendor, 0},
                              {"of limit", 0},
                              {"error", 7},
                              {"KK error", 0},
                              {vendor + " error", 0}};
  if (machine.ranks > 1) {
    columns.insert(columns.end(),
                   {{"min ms", 8}, {"median ms", 0}, {"max ms", 8}, {"slowest", 0, true}});
  }
  for (Column& column : columns) widen(column, column.title);
  return columns;
}

std::vector<std::string> titles_of(const std::vector<Column>& columns) {
  std::vector<std::string> titles(columns.size());
  std::transform(columns.begin(), columns.end(), titles.begin(),
                 [](const Column& column) { return column.title; });
  return titles;
}

std::vector<std::string> cells_of(const std::string& position, const Result& result,
                                  const Machine& machine) {
  std::vector<std::string> cells = shape_cells(result.shape);
  cells.insert(cells.begin(), position);
  if (!result.skipped.empty()) return cells;
  const auto ms = [](double seconds) { return formatted("%.4g", seconds * 1e3); };
  const Figures& ours = result.oblong;
  const std::optional<Figures>& vendor = result.openblas ? result.openblas : result.cublas;
  cells.insert(cells.end(),
               {result.variant, ms(ours.seconds), rate_of(result, machine),
                speedup_over(result.kokkos_kernels, ours), speedup_over(vendor, ours),
                formatted("%.0f%%", 100 * limit_seconds(result.shape, machine) / ours.seconds),
                error_of(ours), error_of(result.kokkos_kernels), error_of(vendor)});
  if (const std::optional<Spread>& spread = result.spread; spread && machine.ranks > 1) {
    cells.insert(cells.end(),
                 {ms(spread->least), ms(spread->median), ms(spread->most),
                  spread->slowest_host + " (rank " + std::to_string(spread->slowest_rank) + ")"});
  }
  return cells;
}

std::string remark_on(const Result& result, const Machine& machine) {
  if (!result.skipped.empty()) return "skipped: " + result.skipped;
  std::vector<std::string> remarks;
  if (result.oblong.wrong) remarks.emplace_back("OBLONG IS WRONG");
  if (result.kokkos_kernels && result.kokkos_kernels->wrong) remarks.emplace_back("KK is wrong");
  if (result.cublas && result.cublas->wrong) remarks.emplace_back("cuBLAS is wrong");
  if (result.openblas && result.openblas->wrong) remarks.emplace_back("OpenBLAS is wrong");
  for (const Peer& peer : all_peers) {
    const std::string excuse = peer.excuse(result);
    if (!excuse.empty()) remarks.push_back(joined({peer.name, excuse}, " "));
  }
  if (fits_cache(result.shape, machine)) remarks.emplace_back("in cache");
  if (!is_default(result.conditions)) remarks.push_back(description_of(result.conditions));
  return joined(remarks, "  ");
}

Table::Table(std::ostream& out, const Machine& machine, const std::vector<Shape>& shapes,
             const std::vector<Conditions>& conditions)
    : out_(out), machine_(machine), columns_(columns_of(machine)), total_(shapes.size()) {
  widen(columns_[0], std::to_string(total_) + "/" + std::to_string(total_));
  for (const Shape& shape : shapes) {
    const std::vector<std::string> cells = shape_cells(shape);
    for (std::size_t i = 0; i < cells.size(); ++i) widen(columns_[i + 1], cells[i]);
    // The variant follows those cells, and a block call gives its name there.
    if (is_block_call(shape)) widen(columns_[cells.size() + 1], shape.call);
  }
  out << heading_of(machine, shapes, conditions) << '\n';
  print(titles_of(columns_), "");
}

void Table::add(const Result& result) {
  print(cells_of(position(), result, machine_), remark_on(result, machine_));
  ++done_;
}

void Table::show_progress(const Shape& shape, const std::string& step) const {
  show_on_terminal(position() + "  " + shape.name + ": " + step);
}

std::string Table::position() const {
  return std::to_string(done_ + 1) + "/" + std::to_string(total_);
}

void Table::print(const std::vector<std::string>& cells, const std::string& remark) const {
  show_on_terminal("");
  std::vector<std::string> padded;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string spaces(std::max(0, columns_[i].width - count_characters(cells[i])), ' ');
    padded.push_back(columns_[i].is_text ? cells[i] + spaces : spaces + cells[i]);
  }
  if (!remark.empty()) padded.push_back(remark);
  out_ << valid_utf8(joined(padded, "  ")) << std::endl;
}

}  // namespace oblong::bench
