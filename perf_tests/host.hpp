// What Linux says of the host.
#pragma once

#include <string>

namespace oblong::bench {

std::string host_name();
std::string processor_name();
/// In UTC, as 2026-01-31.
std::string today();

/// The lesser of what the system has available and this job's limit; infinite if neither is known.
/// Trying to allocate does not tell: Linux grants more than it has, and kills the taker later.
double free_host_bytes();

}  // namespace oblong::bench
