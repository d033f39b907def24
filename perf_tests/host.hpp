// What Linux says of the host.
#pragma once

#include <string>

namespace oblong::bench {

std::string processor_name();

/// The lesser of what the system has available and this job's limit; infinite if neither is known.
/// Trying to allocate does not tell: Linux grants more than it has, and kills the taker later.
double free_host_bytes();

}  // namespace oblong::bench
