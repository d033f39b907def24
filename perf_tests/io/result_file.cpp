#include "io/result_file.hpp"

#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <utility>

#include "io/cells.hpp"
#include "io/shape_file.hpp"
#include "io/text.hpp"
#include "io/utf8.hpp"
#include "measure/limit.hpp"

namespace oblong::bench {
namespace {

using Row = std::vector<std::pair<std::string, std::string>>;  // column and cell

constexpr std::string_view skipped_prefix = "skipped: ";

void add_peer(Row& row, const Peer& peer, const Result& result) {
  const std::optional<Figures>& theirs = result.*peer.figures;
  const std::string name = peer.column;
  row.emplace_back(name + "_ms", theirs ? formatted("%.5g", theirs->seconds * 1e3) : "");
  row.emplace_back(name + "_speedup", theirs ? formatted("%.4g", peer.speedup(result)) : "");
  row.emplace_back(name + "_error", theirs ? formatted("%.3g", theirs->error) : "");
  const std::string excuse = peer.excuse(result);
  const std::string if_absent = excuse.empty() ? "" : std::string(skipped_prefix) + excuse;
  row.emplace_back(name + "_status", !theirs ? if_absent : theirs->wrong ? "wrong" : "ok");
}

void add_spread(Row& row, const std::optional<Spread>& spread) {
  const auto ms = [&](double Spread::*seconds) {
    return spread ? formatted("%.5g", *spread.*seconds * 1e3) : "";
  };
  row.insert(row.end(), {{"rank_min_ms", ms(&Spread::least)},
                         {"rank_median_ms", ms(&Spread::median)},
                         {"rank_max_ms", ms(&Spread::most)},
                         {"slowest_rank", spread ? std::to_string(spread->slowest_rank) : ""},
                         {"slowest_host", spread ? guarded(spread->slowest_host) : ""}});
}

// Columns keep their places, for scripts that count them, so a new one goes to the end.
Row row_of(const Machine& machine, const Result& result) {
  Row row;
  const ShapeCells cells = cells_of(result.shape);
  constexpr std::size_t ranks = shape_columns.size() - 2;
  constexpr std::size_t sides = shape_columns.size() - 1;
  for (std::size_t i = 0; i < ranks; ++i)
    row.emplace_back(shape_columns[i], i < free_text_columns ? guarded(cells[i]) : cells[i]);

  const bool ran = result.skipped.empty();
  const Figures& ours = result.oblong;
  const auto figure = [ran](const char* format, double value) {
    return ran ? formatted(format, value) : "";
  };
  const double limit = limit_seconds(result.shape, machine);
  row.insert(row.end(),
             {{"status", !ran         ? std::string(skipped_prefix) + result.skipped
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
  add_peer(row, kokkos_kernels_peer, result);
  add_peer(row, cublas_peer, result);
  row.insert(row.end(),
             {{"device", machine.device},
              {"back_end", machine.back_end},
              {"peak_gb_per_s", formatted("%.4g", machine.bytes_per_second / 1e9)},
              {"peak_tflop_per_s", formatted("%.4g", peak_rate(result.shape, machine) / 1e12)},
              {"oblong_version", machine.oblong_version},
              {"kokkos_version", machine.kokkos_version},
              {"kokkos_kernels_version", machine.kokkos_kernels_version},
              {"kokkos_kernels_blas", machine.kokkos_kernels_blas},
              {"cublas_version", machine.cublas_version}});
  add_peer(row, openblas_peer, result);
  row.insert(row.end(), {{"openblas_version", machine.openblas_version},
                         {"oblong_noise", figure("%.3f", ours.noise)},
                         {shape_columns[ranks], cells[ranks]}});
  add_spread(row, result.spread);
  const auto if_known = [](double value) { return value > 0 ? formatted("%.4g", value) : ""; };
  row.insert(row.end(), {{"job_ranks", std::to_string(machine.ranks)},
                         {"job_hosts", std::to_string(machine.hosts)},
                         {"mpi_version", machine.mpi_version},
                         {"peak_source", machine.peak_source},
                         {"oblong_build", machine.oblong_build},
                         {"date", machine.date},
                         {"one_way_gb_per_s", if_known(machine.one_way_bytes_per_second / 1e9)},
                         {"cache_mb", if_known(machine.cache_bytes / 1e6)}});
  const auto& [data, exact_inputs, sustained_seconds, budget] = result.conditions;
  row.insert(row.end(), {{"data", name_of(data)},
                         {"exact_inputs", exact_inputs ? "1" : "0"},
                         {"sustained_s", sustained_seconds > 0 ? exactly(sustained_seconds) : ""},
                         {"workspace_budget", budget > 0 ? std::to_string(budget) : ""},
                         {shape_columns[sides], cells[sides]}});
  return row;
}

double positive_in(const CsvRow& row, const std::string& column) {
  const double value = number_in(row[column]);
  if (value > 0 && std::isfinite(value)) return value;
  throw std::invalid_argument(column + " is \"" + row[column] + "\", but must be above 0");
}

// For the columns that a file may lack.
double number_or(const CsvRow& row, const std::string& column, double absent) {
  const double value = row[column].empty() ? absent : number_in(row[column]);
  if (value >= 0 && value < 1e9) return value;
  throw std::invalid_argument(column + " is \"" + row[column] + "\", but must be from 0 to 1e9");
}

Figures figures_in(const CsvRow& row, const std::string& name, const std::string& status) {
  if (row[status] != "ok" && row[status] != "wrong")
    throw std::invalid_argument(status + " is \"" + row[status] + "\", but must be ok or wrong");
  return {positive_in(row, name + "_ms") / 1e3, number_in(row[name + "_error"]),
          row[status] == "wrong", number_or(row, name + "_noise", 0)};
}

// As any other number, since a program that saves the file again may write 4294967296.0.
std::size_t budget_in(const CsvRow& row) {
  const std::string cell = row["workspace_budget"];
  const double bytes = cell.empty() ? 0 : number_in(cell);
  const bool in_range = bytes >= 0 && bytes <= 0x1p64;
  if (!in_range) reject("workspace_budget", cell, "a number of bytes");
  return bytes < 0x1p64 ? static_cast<std::size_t>(bytes) : SIZE_MAX;
}

Conditions conditions_in(const CsvRow& row) {
  return {parse_data(row["data"]),
          parse_choice("exact_inputs", row["exact_inputs"], {"0", "1"}) == "1",
          number_or(row, "sustained_s", 0), budget_in(row)};
}

Result result_in(const CsvRow& row) {
  Result result;
  result.shape = shape_in(row);
  result.conditions = conditions_in(row);
  if (row["status"].rfind(skipped_prefix, 0) == 0) {
    result.skipped = row["status"].substr(skipped_prefix.size());
    return result;
  }
  result.variant = row["variant"];
  result.tensor_cores = row["tensor_cores"] == "1";
  result.oblong = figures_in(row, "oblong", "status");
  for (const Peer& peer : all_peers) {
    const std::string name = peer.column;
    if (!row[name + "_ms"].empty()) result.*peer.figures = figures_in(row, name, name + "_status");
    const std::string status = row[name + "_status"];
    if (status.rfind(skipped_prefix, 0) == 0)
      result.excuses[name] = status.substr(skipped_prefix.size());
  }
  if (!row["rank_median_ms"].empty()) {
    result.spread = {
        positive_in(row, "rank_min_ms") / 1e3, positive_in(row, "rank_median_ms") / 1e3,
        positive_in(row, "rank_max_ms") / 1e3, static_cast<int>(number_or(row, "slowest_rank", 0)),
        unguarded(row["slowest_host"])};
  }
  return result;
}

Machine machine_in(const CsvRow& row) {
  Machine machine;
  machine.device = row["device"];
  machine.back_end = row["back_end"];
  machine.oblong_version = row["oblong_version"];
  machine.oblong_build = row["oblong_build"];
  machine.kokkos_version = row["kokkos_version"];
  machine.kokkos_kernels_version = row["kokkos_kernels_version"];
  machine.kokkos_kernels_blas = row["kokkos_kernels_blas"];
  machine.cublas_version = row["cublas_version"];
  machine.openblas_version = row["openblas_version"];
  machine.mpi_version = row["mpi_version"];
  machine.peak_source = row["peak_source"];
  machine.date = row["date"];
  machine.ranks = static_cast<int>(number_or(row, "job_ranks", 1));
  machine.hosts = static_cast<int>(number_or(row, "job_hosts", 1));
  machine.bytes_per_second = positive_in(row, "peak_gb_per_s") * 1e9;
  machine.one_way_bytes_per_second = number_or(row, "one_way_gb_per_s", 0) * 1e9;
  machine.cache_bytes = number_or(row, "cache_mb", 0) * 1e6;
  return machine;
}

}  // namespace

std::string as_csv(const Run& run) {
  std::string text;
  for (const auto& [column, cell] : row_of(run.machine, {})) text += column + ',';
  text.back() = '\n';
  for (const Result& result : run.results) {
    for (const auto& [column, cell] : row_of(run.machine, result)) text += as_cell(cell) + ',';
    text.back() = '\n';
  }
  // Spreadsheets read UTF-8 only after a byte-order mark, which trips simple scripts.
  const bool ascii = std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 128; });
  return ascii ? text : "\xEF\xBB\xBF" + valid_utf8(text);
}

Run parse_results(const std::string& source, const std::string& text) {
  Run run;
  read_csv(source, text, {"m", "n", "k", "status", "oblong_ms"}, [&](const CsvRow& row) {
    if (run.results.empty()) run.machine = machine_in(row);
    run.results.push_back(result_in(row));
    double& peak = run.machine.*peak_for(run.results.back().shape);
    if (peak == 0) peak = positive_in(row, "peak_tflop_per_s") * 1e12;
  });
  return run;
}

std::vector<Conditions> parse_conditions(const std::string& source, const std::string& text) {
  std::vector<Result> rows;
  read_csv(source, text, {"m", "n", "k"},
           [&](const CsvRow& row) { rows.emplace_back().conditions = conditions_in(row); });
  return conditions_of(rows);
}

}  // namespace oblong::bench
