// What Linux says of the host.
#pragma once

#include <string>

namespace oblong::bench {

std::string host_name();
std::string processor_name();
/// In UTC, as 2026-01-31.
std::string today();

/// Of the data caches beyond the first level that so many threads can use at most; 0 if unknown.
double cache_bytes_of(int threads);

/// The least of what the system has available, this job's limit and what `ulimit` leaves; infinite
/// if none is known.
/// Trying to allocate does not tell: Linux grants more than it has, and kills the taker later.
double free_host_bytes();

}  // namespace oblong::bench
