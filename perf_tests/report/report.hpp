// A run as one web page, which loads nothing and runs no script.
#pragma once

#include <string>

#include "measure/result.hpp"

namespace oblong::bench {

/// `comparison` is what Comparison::print wrote, or empty.
std::string as_html(const Run& run, const std::string& comparison);

}  // namespace oblong::bench
