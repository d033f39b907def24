// Checks and times every contender on one shape.
#pragma once

#include <functional>
#include <string>

#include "cli/arguments.hpp"
#include "measure/operands.hpp"
#include "measure/ranks.hpp"
#include "measure/result.hpp"

namespace oblong::bench {

/// Whether an element is outside the bound that any product of this depth and precision meets.
/// For a block call, it is the bound that a composition of such products meets, but at most 0.01.
bool breaks_usual_bound(const Shape& shape, const Errors& errors);

/// Whether oblong breaks that bound, or one of its own stricter promises. Where terms cancel, a
/// result that is far from the exact one counts too.
bool breaks_promise(const Result& result, const Errors& errors);

using Progress = std::function<void(const std::string& step)>;

/// Collective. Every rank gets the same figures.
Result measure(const Shape& shape, const Settings& settings, const Ranks& ranks,
               const Progress& progress);

}  // namespace oblong::bench
