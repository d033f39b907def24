#include "summary.hpp"

#include <cmath>
#include <iterator>
#include <ostream>

#include "text.hpp"

namespace oblong::bench {
namespace {

struct Peer {
  const char* name;
  std::optional<Figures> Result::*figures;

  [[nodiscard]] double speedup(const Result& result) const {
    return (result.*figures)->seconds / result.oblong.seconds;
  }
};

void print_mean(std::ostream& out, const Peer& peer, const std::vector<Result>& rows) {
  double logs = 0;
  for (const Result& row : rows) logs += std::log(peer.speedup(row));
  out << "Geometric mean of " << rows.size() << " rows against " << peer.name << ": "
      << formatted("%.2fx", std::exp(logs / static_cast<double>(rows.size()))) << '\n';
}

void print_totals(std::ostream& out, const Peer& peer, const std::vector<Result>& rows) {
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
      << formatted(" and %.4g ms with ", theirs * 1e3) << peer.name
      << formatted(": %.2fx\n", theirs / ours);
}

void print_worst(std::ostream& out, const Peer& peer, std::vector<Result> rows) {
  constexpr std::size_t shown = 10;
  std::stable_sort(rows.begin(), rows.end(), [&](const Result& x, const Result& y) {
    return peer.speedup(x) < peer.speedup(y);
  });
  out << "The ten worst against " << peer.name << ":\n";
  for (std::size_t i = 0; i < shown; ++i) {
    const Shape& shape = rows[i].shape;
    out << formatted("  %.2fx  ", peer.speedup(rows[i])) << shape.name << "  " << problem_of(shape)
        << formatted(", beta %g, ", shape.beta) << rows[i].variant << '\n';
  }
}

}  // namespace

void print_summary(std::ostream& out, const std::vector<Result>& results) {
  bool listed = false;
  for (const Peer& peer : {Peer{"cuBLAS", &Result::cublas},
                           {"OpenBLAS", &Result::openblas},
                           {"Kokkos Kernels", &Result::kokkos_kernels}}) {
    std::vector<Result> rows;
    std::copy_if(results.begin(), results.end(), std::back_inserter(rows),
                 [&](const Result& result) { return (result.*peer.figures).has_value(); });
    if (rows.empty() || (rows.size() == 1 && rows[0].shape.calls == 0)) continue;
    out << '\n';
    print_mean(out, peer, rows);
    print_totals(out, peer, rows);
    if (listed || rows.size() < 20) continue;
    print_worst(out, peer, rows);
    listed = true;
  }
}

}  // namespace oblong::bench
