// CSV as people and spreadsheets save it, and cells that a spreadsheet will not reinterpret.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace oblong::bench {

struct CsvHeader {
  /// In lower case.
  std::vector<std::string> names;
  /// Whether another benchmark printed it, which puts messages between its rows.
  bool is_printed = false;

  [[nodiscard]] bool has(const std::string& name) const;
};

/// A row's cells by the names of their columns. An absent column reads as empty.
class CsvRow {
 public:
  CsvRow(const CsvHeader& header, const std::vector<std::string>& cells);
  [[nodiscard]] std::string operator[](const std::string& column) const;
  [[nodiscard]] const CsvHeader& header() const { return header_; }

 private:
  const CsvHeader& header_;
  const std::vector<std::string>& cells_;
};

/// Calls `take` for each row, with bytes that are not UTF-8 as U+FFFD. A header is a line that
/// names all of `needed`, and holds until the next, so files may be joined. Commas, semicolons or
/// tabs separate the cells. Blank lines and comments are passed over.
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
