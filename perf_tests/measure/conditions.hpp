// What a run chooses for all its shapes, and each of its rows records.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/cells.hpp"
#include "io/text.hpp"

namespace oblong::bench {

/// The distribution of A's and B's values.
enum class Data : std::uint8_t { uniform, signed_uniform, normal, lognormal, wide };

/// In the order of Data.
inline std::vector<std::string> data_names() {
  return {"uniform", "signed", "normal", "lognormal", "wide"};
}

inline std::string name_of(Data data) { return data_names().at(static_cast<std::size_t>(data)); }

/// An empty name is the default.
/// \throws std::invalid_argument, listing the names.
inline Data parse_data(const std::string& name) {
  const std::vector<std::string> names = data_names();
  const auto found = std::find(names.begin(), names.end(), parse_choice("data", name, names));
  return static_cast<Data>(found - names.begin());
}

struct Conditions {
  Data data = Data::uniform;
  /// As oblong::Options has it.
  bool exact_inputs = false;
  /// How long each contender runs without a pause, or 0 for interleaved rounds.
  double sustained_seconds = 0;
  /// In bytes, from the command line or else the environment; 0 for none.
  std::size_t workspace_budget = 0;
};

inline bool operator==(const Conditions& x, const Conditions& y) {
  return x.data == y.data && x.exact_inputs == y.exact_inputs &&
         x.sustained_seconds == y.sustained_seconds && x.workspace_budget == y.workspace_budget;
}

inline bool is_default(const Conditions& conditions) { return conditions == Conditions{}; }

/// Such as "signed data, sustained for 10 s".
inline std::string description_of(const Conditions& conditions) {
  const double seconds = conditions.sustained_seconds;
  const std::size_t budget = conditions.workspace_budget;
  return name_of(conditions.data) + " data" + (conditions.exact_inputs ? ", exact inputs" : "") +
         (budget > 0 ? ", a workspace budget of " + in_largest_unit(budget) : "") +
         (seconds > 0 ? ", sustained for " + exactly(seconds) + " s" : "");
}

inline bool has_only_default(const std::vector<Conditions>& all) {
  return std::all_of(all.begin(), all.end(), is_default);
}

inline std::string descriptions_of(const std::vector<Conditions>& all) {
  std::vector<std::string> descriptions(all.size());
  std::transform(all.begin(), all.end(), descriptions.begin(), description_of);
  return joined(descriptions, "; ");
}

}  // namespace oblong::bench
