// CSV as people and spreadsheets save it, and cells that a spreadsheet will not reinterpret.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace oblong::bench {

/// A row's cells by the names of their columns, in lower case. An absent column reads as empty.
class CsvRow {
 public:
  explicit CsvRow(std::map<std::string, std::string> cells) : cells_(std::move(cells)) {}
  [[nodiscard]] std::string operator[](const std::string& column) const;

 private:
  std::map<std::string, std::string> cells_;
};

/// Calls `take` for each row below the header, which is the first line that names all of `needed`.
/// Commas, semicolons or tabs separate the cells. Blank lines and comments are passed over.
///
/// \throws std::runtime_error, naming `source`, the line and the cause; also if there is no row,
///         and for a std::invalid_argument from `take`.
void read_csv(const std::string& source, const std::string& text,
              const std::vector<std::string>& needed,
              const std::function<void(const CsvRow&)>& take);

/// In quotes, if any of the separators needs them.
std::string as_cell(const std::string& text);

/// With an apostrophe in front, if a spreadsheet would take it for a formula, a number or a date,
/// or read_csv for a comment.
std::string guarded(const std::string& text);
std::string unguarded(const std::string& cell);

}  // namespace oblong::bench
