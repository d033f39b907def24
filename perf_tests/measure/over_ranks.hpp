// Joins what each rank measured.
#pragma once

#include <string>
#include <vector>

#include "measure/ranks.hpp"
#include "measure/result.hpp"

namespace oblong::bench {

/// Of an even count, the mean of the middle two.
double median_of(std::vector<double> values);

/// `seconds` are those of the first ranks.
Spread spread_of(const std::vector<double>& seconds, const std::vector<std::string>& hosts);

/// The median time, the largest error and noise, and wrong if any is.
Figures overall(const std::vector<Figures>& each);

/// Gives every rank the figures over those that took part. `own_seconds` is for the spread.
Result over_ranks(const Ranks& ranks, Result own, double own_seconds);

/// With the median of each rate.
Machine over_ranks(const Ranks& ranks, Machine own);

/// Which of its host's GPUs a rank takes: the ranks of a host take them round-robin.
int gpu_of(int rank, const std::vector<std::string>& hosts, int gpus);

}  // namespace oblong::bench
