#include "result_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "text.hpp"

namespace oblong::bench {
namespace {

namespace fs = std::filesystem;
using Row = std::vector<std::pair<std::string, std::string>>;  // column and cell

std::string quoted(const std::string& cell) {
  if (cell.find_first_of(",\"") == std::string::npos) return cell;
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

void add_peer(Row& row, const std::string& name, const std::optional<Figures>& peer,
              const Figures& oblong) {
  row.emplace_back(name + "_ms", peer ? formatted("%.5g", peer->seconds * 1e3) : "");
  row.emplace_back(name + "_speedup",
                   peer ? formatted("%.4g", peer->seconds / oblong.seconds) : "");
  row.emplace_back(name + "_error", peer ? formatted("%.3g", peer->error) : "");
  row.emplace_back(name + "_status", !peer ? "" : peer->wrong ? "wrong" : "ok");
}

Row row_of(const Machine& machine, const Result& result) {
  Row row;
  const ShapeCells cells = cells_of(result.shape);
  for (std::size_t i = 0; i < cells.size(); ++i) row.emplace_back(shape_columns[i], cells[i]);

  const bool ran = result.skipped.empty();
  const Figures& ours = result.oblong;
  const auto figure = [ran](const char* format, double value) {
    return ran ? formatted(format, value) : "";
  };
  const double limit = limit_seconds(result.shape, machine);
  row.insert(row.end(),
             {{"status", !ran         ? "skipped: " + result.skipped
                         : ours.wrong ? "wrong"
                                      : "ok"},
              {"variant", result.variant},
              {"tensor_cores", figure("%.0f", result.tensor_cores ? 1 : 0)},
              {"oblong_ms", figure("%.5g", ours.seconds * 1e3)},
              {"oblong_error", figure("%.3g", ours.error)},
              {"tflop_per_s", figure("%.4g", operations(result.shape) / ours.seconds / 1e12)},
              {"gb_per_s", figure("%.4g", least_bytes(result.shape) / ours.seconds / 1e9)},
              {"limit_ms", figure("%.5g", limit * 1e3)},
              {"share_of_limit", figure("%.3f", limit / ours.seconds)}});
  add_peer(row, "kokkos_kernels", result.kokkos_kernels, ours);
  add_peer(row, "cublas", result.cublas, ours);
  row.insert(row.end(),
             {{"device", machine.device},
              {"back_end", machine.back_end},
              {"peak_gb_per_s", formatted("%.4g", machine.bytes_per_second / 1e9)},
              {"peak_tflop_per_s", formatted("%.4g", peak_rate(result.shape, machine) / 1e12)},
              {"oblong_version", OBLONG_VERSION},
              {"kokkos_version", machine.kokkos_version},
              {"kokkos_kernels_version", machine.kokkos_kernels_version},
              {"kokkos_kernels_blas", machine.kokkos_kernels_blas},
              {"cublas_version", machine.cublas_version}});
  add_peer(row, "openblas", result.openblas, ours);
  row.emplace_back("openblas_version", machine.openblas_version);
  return row;
}

std::string as_csv(const Machine& machine, const std::vector<Result>& results) {
  std::string text;
  for (const auto& [column, cell] : row_of(machine, {})) text += column + ',';
  text.back() = '\n';
  for (const Result& result : results) {
    for (const auto& [column, cell] : row_of(machine, result)) text += quoted(cell) + ',';
    text.back() = '\n';
  }
  return text;
}

[[noreturn]] void fail(const std::string& path, const std::string& cause) {
  throw std::runtime_error("cannot save results in " + path + ": " + cause);
}

// A pipe or a device, such as /dev/stdout, must be written to and not replaced.
bool is_stream(const std::string& path) { return fs::is_other(path); }

// Beside the file that a link names, so that renaming keeps the link.
fs::path draft_for(const std::string& path) {
  return fs::weakly_canonical(path) += ".draft" + std::to_string(getpid());
}

bool write(const fs::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file.good();
}

void write_draft(const std::string& path, const std::string& text) {
  if (write(draft_for(path), text)) return;
  const std::string cause = std::strerror(errno);
  std::error_code ignored;
  fs::remove(draft_for(path), ignored);
  fail(path, cause);
}

}  // namespace

void check_can_save(const std::string& path) {
  if (fs::is_directory(path)) fail(path, "it is a folder");
  if (fs::exists(path) && access(path.c_str(), W_OK) != 0) fail(path, std::strerror(errno));
  if (is_stream(path)) return;
  write_draft(path, "");
  fs::remove(draft_for(path));
}

void save_results(const std::string& path, const Machine& machine,
                  const std::vector<Result>& results) {
  const std::string text = as_csv(machine, results);
  if (is_stream(path)) {
    if (!write(path, text)) fail(path, std::strerror(errno));
    return;
  }
  write_draft(path, text);
  fs::rename(draft_for(path), fs::weakly_canonical(path));
}

}  // namespace oblong::bench
