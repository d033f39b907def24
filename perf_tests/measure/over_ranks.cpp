#include "measure/over_ranks.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace oblong::bench {

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Spread spread_of(const std::vector<double>& seconds, const std::vector<std::string>& hosts) {
  const auto slowest = std::max_element(seconds.begin(), seconds.end()) - seconds.begin();
  return {*std::min_element(seconds.begin(), seconds.end()), median_of(seconds), seconds[slowest],
          static_cast<int>(slowest), hosts[slowest]};
}

Figures overall(const std::vector<Figures>& each) {
  Figures all;
  std::vector<double> seconds;
  for (const Figures& figures : each) {
    seconds.push_back(figures.seconds);
    if (figures.error > all.error || std::isnan(figures.error)) all.error = figures.error;
    all.wrong = all.wrong || figures.wrong;
    all.noise = std::max(all.noise, figures.noise);
  }
  all.seconds = median_of(seconds);
  return all;
}

Result over_ranks(const Ranks& ranks, Result own, double own_seconds) {
  const auto of_members = [&](const auto& value) {
    auto values = ranks.gather_values(value);
    if (is_distributed(own.shape)) values.resize(own.shape.ranks);
    return values;
  };
  own.oblong = overall(of_members(own.oblong));
  for (const Peer& peer : all_peers) {
    std::optional<Figures>& figures = own.*peer.figures;
    const Figures all = overall(of_members(figures.value_or(Figures())));
    if (figures) figures = all;
  }
  if (ranks.count() > 1 || is_distributed(own.shape))
    own.spread = spread_of(of_members(own_seconds), ranks.hosts());
  return own;
}

Machine over_ranks(const Ranks& ranks, Machine own) {
  for (double* rate : {&own.bytes_per_second, &own.one_way_bytes_per_second, &own.cache_bytes,
                       &own.operations_per_second, &own.double_operations_per_second})
    *rate = median_of(ranks.gather_values(*rate));
  own.ranks = ranks.count();
  own.hosts = static_cast<int>(std::set(ranks.hosts().begin(), ranks.hosts().end()).size());
  return own;
}

int gpu_of(int rank, const std::vector<std::string>& hosts, int gpus) {
  return static_cast<int>(std::count(hosts.begin(), hosts.begin() + rank, hosts[rank])) % gpus;
}

}  // namespace oblong::bench
