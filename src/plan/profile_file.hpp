// The file format of a profile; see docs/tuning.md.
#pragma once

#include <string>
#include <string_view>

#include "plan/constants.hpp"

namespace oblong::detail {

/// Within these, no cost overflows.
inline constexpr double least_constant = 1e-6, greatest_constant = 1e9;

/// These three throw an oblong::Error whose text is the cause alone, for the caller to frame.
ConstantTable parse_profile(std::string_view text);
ConstantTable read_profile(const std::string& path);
/// `known` with the values of `given`, which must name no other constant.
ConstantTable overlaid(ConstantTable known, const ConstantTable& given);

/// `title` is one line, which readers skip.
std::string format_profile(const ConstantTable& constants, const std::string& title);

}  // namespace oblong::detail
