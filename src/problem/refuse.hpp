// The wording that all of oblong's errors share.
#pragma once

#include <oblong/detail/call.hpp>
#include <string>

namespace oblong::detail {

/// Throws an oblong::Error that names the call, the cause, and each View's label and extents.
[[noreturn]] void refuse(const Call& call, const std::string& cause);

std::string cause_of(const Unfit& unfit);

}  // namespace oblong::detail
