#include "report/summary.hpp"

#include <cmath>
#include <iomanip>
#include <map>
#include <numeric>
#include <ostream>
#include <sstream>
#include <utility>

#include "io/text.hpp"

namespace oblong::bench {
namespace {

void print_totals(std::ostream& out, const Peer& peer, const std::string& label,
                  const std::vector<Result>& rows) {
  double calls = 0;
  double ours = 0;
  double theirs = 0;
  for (const Result& row : rows) {
    const auto count = static_cast<double>(row.shape.calls);
    calls += count;
    ours += count * row.oblong.seconds;
    theirs += count * (row.*peer.figures)->seconds;
  }
  if (calls == 0) return;
  out << formatted("The %.0f counted calls", calls)
      << formatted(" take %.4g ms with oblong", ours * 1e3)
      << formatted(" and %.4g ms with ", theirs * 1e3) << label
      << formatted(": %.2fx\n", theirs / ours);
}

// Suites stay apart, since bandwidth decides the time of tall blocks and latency that of short
// ones.
void print_block_calls(std::ostream& out, const Peer& peer, const std::vector<Result>& rows) {
  std::map<std::string, std::vector<Result>> groups;
  for (const Result& row : rows) {
    const Shape& shape = row.shape;
    if (is_block_call(shape))
      groups[shape.call + (shape.suite.empty() ? "" : " in " + shape.suite)].push_back(row);
  }
  for (const auto& [title, group] : groups) {
    const Result& least = *std::min_element(
        group.begin(), group.end(),
        [&](const Result& x, const Result& y) { return peer.speedup(x) < peer.speedup(y); });
    out << "  " << title << ", " << counted(static_cast<long long>(group.size()), "row")
        << formatted(": mean %.2fx, least %.2fx", mean_speedup(peer, group), peer.speedup(least))
        << " (" << least.shape.name << ")\n";
  }
}

void print_worst(std::ostream& out, const Peer& peer, const std::string& label,
                 std::vector<Result> rows) {
  constexpr std::size_t shown = 10;
  std::stable_sort(rows.begin(), rows.end(), [&](const Result& x, const Result& y) {
    return peer.speedup(x) < peer.speedup(y);
  });
  out << "The ten worst against " << label << ":\n";
  for (std::size_t i = 0; i < shown; ++i) {
    const Shape& shape = rows[i].shape;
    out << formatted("  %.2fx  ", peer.speedup(rows[i])) << shape.name << "  " << problem_of(shape)
        << formatted(", beta %g, ", shape.beta) << rows[i].variant << '\n';
  }
}

// The host whose lags behind the median add up to most. Counting rows would name the host with the
// most ranks, since in many rows only noise tells them apart.
void print_slowest_host(std::ostream& out, const std::vector<Result>& results) {
  std::map<std::string, std::vector<double>> lags;
  int rows = 0;
  for (const Result& result : results) {
    if (!result.spread || result.shape.ranks == 1) continue;
    lags[result.spread->slowest_host].push_back(result.spread->most / result.spread->median - 1);
    ++rows;
  }
  if (rows == 0) return;
  const auto total = [](const auto& entry) {
    return std::accumulate(entry.second.begin(), entry.second.end(), 0.0);
  };
  const auto& [host, own] = *std::max_element(
      lags.begin(), lags.end(), [&](auto& x, auto& y) { return total(x) < total(y); });
  out << "\nSlowest host: " << host << ", in " << own.size() << " of " << counted(rows, "row")
      << formatted(", by up to %.0f%% over the median rank\n",
                   100 * *std::max_element(own.begin(), own.end()));
}

void print_scaling(std::ostream& out, const std::vector<Result>& results) {
  std::map<std::string, double> on_one_rank;
  bool first = true;
  for (const Result& result : results) {
    if (!is_distributed(result.shape) || !result.spread) continue;
    if (std::exchange(first, false)) {
      out << "\nWeak scaling. \"Added\" is the time beyond the slowest rank's own product.\n"
             "   ranks        ms  added us  efficiency  shape\n";
    }
    Shape alone = result.shape;
    alone.ranks = 1;
    const double seconds = result.oblong.seconds;
    double& base = on_one_rank[joined({alone.name, problem_of(alone)}, " ")];
    if (result.shape.ranks == 1) base = seconds;
    out << std::right << std::setw(8) << result.shape.ranks << formatted("%10.4g", seconds * 1e3)
        << formatted("%10.1f", (seconds - result.spread->most) * 1e6) << std::setw(12)
        << (base > 0 ? formatted("%.0f%%", 100 * base / seconds) : "-") << "  " << alone.name
        << '\n';
  }
}

void print_summary_of_alike(std::ostream& out, const std::vector<Result>& results,
                            const Machine& machine) {
  bool listed = false;
  for (const Peer& peer : all_peers) {
    const std::vector<Result> rows = peer.rows_among(results);
    if (rows.empty() || (rows.size() == 1 && rows[0].shape.calls == 0)) continue;
    const std::string label = label_of(peer, machine);
    out << "\nGeometric mean of " << rows.size() << " rows against " << label
        << formatted(": %.2fx\n", mean_speedup(peer, rows));
    print_block_calls(out, peer, rows);
    print_totals(out, peer, label, rows);
    if (listed || rows.size() < 20) continue;
    print_worst(out, peer, label, rows);
    listed = true;
  }
  print_scaling(out, results);
  print_slowest_host(out, results);
}

}  // namespace

double mean_speedup(const Peer& peer, const std::vector<Result>& rows) {
  double logs = 0;
  for (const Result& row : rows) logs += std::log(peer.speedup(row));
  return std::exp(logs / static_cast<double>(rows.size()));
}

void print_summary(std::ostream& out, const std::vector<Result>& results, const Machine& machine) {
  const std::vector<Conditions> all = conditions_of(results);
  for (const Conditions& conditions : all) {
    std::ostringstream summary;
    print_summary_of_alike(summary, rows_under(conditions, results), machine);
    if (!summary.str().empty() && !has_only_default(all))
      out << "\nWith " << description_of(conditions) << ':';
    out << summary.str();
  }
}

}  // namespace oblong::bench
