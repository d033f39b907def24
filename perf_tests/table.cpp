#include "table.hpp"

#include <unistd.h>

#include <cstdlib>
#include <iomanip>
#include <iostream>

#include "text.hpp"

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

void print_machine(std::ostream& out, const Machine& machine) {
  out << "oblong " OBLONG_VERSION " on " << machine.device << ", Kokkos " << machine.kokkos_version
      << " (" << machine.back_end << ")\n";
  if (machine.kokkos_kernels_version.empty()) {
    out << "KK: Kokkos Kernels is not in this run\n";
  } else {
    out << "KK: KokkosBlas::gemm or KokkosBatched of Kokkos Kernels "
        << machine.kokkos_kernels_version << ", built "
        << (machine.kokkos_kernels_blas == "none"
                ? "without a vendor BLAS"
                : "with a vendor BLAS (" + machine.kokkos_kernels_blas + ")")
        << '\n';
  }
  if (!machine.cublas_version.empty())
    out << "cuBLAS: the GEMM of " << machine.cublas_version << '\n';
  if (!machine.openblas_version.empty())
    out << "OpenBLAS: the GEMM of " << machine.openblas_version << '\n';
  out << "Limit: " << formatted("%.4g GB/s, ", machine.bytes_per_second / 1e9)
      << formatted("%.3g TFLOP/s in single", machine.operations_per_second / 1e12)
      << formatted(" and %.3g in double precision", machine.double_operations_per_second / 1e12)
      << " (" << machine.peak_source << "), measured now\n\n";
}

}  // namespace

Table::Table(std::ostream& out, const Machine& machine, const std::vector<Shape>& shapes)
    : out_(out), machine_(machine), total_(shapes.size()) {
  int name = 5;
  int problem = 9;
  for (const Shape& shape : shapes) {
    name = std::max(name, static_cast<int>(shape.name.size()));
    problem = std::max(problem, static_cast<int>(problem_of(shape).size()));
  }
  const int count = 2 * static_cast<int>(std::to_string(total_).size()) + 1;
  const std::string vendor = vendor_of(machine);
  const auto letters = static_cast<int>(vendor.size());
  widths_ = {count, -name, -problem, -13, 8, 14, 8, letters + 3, 8, 7, 8, letters + 6};
  print_machine(out, machine);
  print({"", "shape", "m x n x k", "variant", "ms", "rate", "vs KK", "vs " + vendor, "of limit",
         "error", "KK error", vendor + " error"},
        "");
}

void Table::add(const Result& result) {
  std::vector<std::string> cells{position(), result.shape.name, problem_of(result.shape)};
  ++done_;
  if (!result.skipped.empty()) return print(cells, "  skipped: " + result.skipped);

  const Figures& ours = result.oblong;
  const std::optional<Figures>& vendor = result.openblas ? result.openblas : result.cublas;
  cells.insert(cells.end(),
               {result.variant, formatted("%.4g", ours.seconds * 1e3), rate_of(result, machine_),
                speedup_over(result.kokkos_kernels, ours), speedup_over(vendor, ours),
                formatted("%.0f%%", 100 * limit_seconds(result.shape, machine_) / ours.seconds),
                error_of(ours), error_of(result.kokkos_kernels), error_of(vendor)});
  std::string remark = ours.wrong ? "  OBLONG IS WRONG" : "";
  if (result.kokkos_kernels && result.kokkos_kernels->wrong) remark += "  KK is wrong";
  if (vendor && vendor->wrong) remark += "  " + vendor_of(machine_) + " is wrong";
  print(cells, remark);
}

void Table::show_progress(const Shape& shape, const std::string& step) const {
  show_on_terminal(position() + "  " + shape.name + ": " + step);
}

std::string Table::position() const {
  return std::to_string(done_ + 1) + "/" + std::to_string(total_);
}

void Table::print(const std::vector<std::string>& cells, const std::string& remark) const {
  show_on_terminal("");
  for (std::size_t i = 0; i < cells.size(); ++i) {
    out_ << (i == 0 ? "" : "  ") << (widths_[i] < 0 ? std::left : std::right)
         << std::setw(std::abs(widths_[i])) << cells[i];
  }
  out_ << remark << std::endl;
}

}  // namespace oblong::bench
