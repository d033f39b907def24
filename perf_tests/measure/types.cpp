#include "measure/types.hpp"

#include <algorithm>
#include <array>
#include <sstream>
#include <vector>

#include "io/cells.hpp"

namespace oblong::bench {
namespace {

/// In the order of ScalarKind.
constexpr std::array names{"float", "double", "cfloat", "cdouble", "other", "half", "bhalf"};

ScalarKind kind_named(const std::string& name) {
  return static_cast<ScalarKind>(std::find(names.begin(), names.end(), name) - names.begin());
}

std::vector<std::string> names_in(const std::string& type) {
  std::vector<std::string> parts;
  std::istringstream text(type + '/');
  for (std::string part; std::getline(text, part, '/');) {
    part.erase(std::remove(part.begin(), part.end(), ' '), part.end());
    parts.push_back(part);
  }
  return parts;
}

}  // namespace

std::string parse_type(const std::string& cell) {
  if (cell.empty()) return names[0];
  const std::vector<std::string> parts = names_in(in_lower_case(cell));
  const auto count = [&](const std::string& name) {
    return static_cast<std::size_t>(std::count(parts.begin(), parts.end(), name));
  };
  std::size_t known = 0;
  for (const char* name : names) known += count(name);
  if (known != parts.size() || (parts.size() != 1 && parts.size() != 3)) {
    reject("type", cell,
           "one of float, double, cfloat, cdouble, half, bhalf, other, or those of A, B and C as "
           "in float/double/double");
  }
  if (count("other") > 0) return "other";
  if (count(parts[0]) == parts.size()) return parts[0];
  if (count("cfloat") + count("cdouble") > 0 && !is_complex_kind(kind_named(parts[2])))
    reject("type", cell, "complex for C if it is for A or B");
  return joined(parts, "/");
}

Kinds kinds_in(const std::string& type) {
  const auto first = type.find('/');
  const auto last = type.rfind('/');
  Kinds kinds{kind_named(type.substr(0, first)),
              kind_named(type.substr(first + 1, last - first - 1)),
              kind_named(type.substr(last + 1))};
  if (first == std::string::npos) kinds.b = kinds.a;
  const bool wide = contains(type, "double");
  kinds.sum = is_complex_kind(kinds.c) ? wide ? ScalarKind::complex64 : ScalarKind::complex32
              : wide                   ? ScalarKind::float64
                                       : ScalarKind::float32;
  return kinds;
}

}  // namespace oblong::bench
