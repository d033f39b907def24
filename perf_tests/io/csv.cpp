#include "io/csv.hpp"

#define CSV_IO_NO_THREAD
#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string_view>
#include <utility>
// After <limits>, which it uses without including. It shortens file names on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif
#include <csv.h>

#include "io/foreign_output.hpp"
#include "io/text.hpp"
#include "io/utf8.hpp"

namespace oblong::bench {
namespace {

using Cells = std::vector<std::string>;
/// Gives nothing for a line that ends inside quotes.
using Splitter = std::optional<Cells> (*)(std::string line);

// The library's CSVReader fixes the separator and the columns at compile time, so this uses the
// parts that it is made of.
template <char Separator>
std::optional<Cells> split(std::string line) try {
  using Quotes = io::double_quote_escape<Separator, '"'>;
  using Spaces = io::trim_chars<' ', '\t'>;
  Cells cells;
  for (char* next = line.data(); next != nullptr;) {
    char* begin = next;
    char* end = begin + (Quotes::find_next_column_end(begin) - begin);
    next = *end == '\0' ? nullptr : end + 1;
    Spaces::trim(begin, end);
    Quotes::unescape(begin, end);
    Spaces::trim(begin, end);
    cells.emplace_back(begin, end);
  }
  return cells;
} catch (const io::error::escaped_string_not_closed&) {
  return {};
}

std::vector<std::string> lines_of(const std::string& source, std::string text) try {
  // The reader knows LF and CRLF, and Excel for the Mac can end lines with CR alone.
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  io::LineReader reader(source, text.data(), text.data() + text.size());
  std::vector<std::string> lines;
  while (const char* line = reader.next_line()) {
    // Each of the files that were joined may start with a byte-order mark.
    lines.emplace_back(std::strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line);
  }
  return lines;
} catch (const io::error::base& error) {
  throw std::runtime_error(error.what());
}

bool is_comment(const std::string& line) {
  const auto first = line.find_first_not_of(" \t");
  return first != std::string::npos && line[first] == '#';
}

// A spreadsheet pads a comment with empty cells, and quotes one that holds a separator.
bool holds_nothing(const Cells& cells) {
  return (cells[0].empty() || is_comment(cells[0])) &&
         std::all_of(cells.begin() + 1, cells.end(), [](auto& cell) { return cell.empty(); });
}

bool is_number(const std::string& cell) { return std::isfinite(number_in(cell)); }

struct Header : CsvHeader {
  Splitter split = nullptr;
  /// The needed columns that it lacks.
  Cells missing;

  /// Another benchmark's header counts even if it lacks columns, so that it is never passed over.
  [[nodiscard]] std::size_t distance() const { return is_printed ? 0 : missing.size(); }
};

// Splits the line at the separator that brings it nearest to a header, which has a distance of 0.
Header as_header(std::string line, const Cells& needed) {
  const bool comment = is_comment(line);
  if (comment) line.erase(0, line.find('#') + 1);
  const bool numbered = remove_kernel_number(line);
  Header best;
  for (const Splitter splitter : {split<','>, split<';'>, split<'\t'>}) {
    Header header;
    header.split = splitter;
    header.names = splitter(in_lower_case(line)).value_or(Cells());
    header.is_printed = !comment && is_foreign_header(header, numbered);
    std::copy_if(needed.begin(), needed.end(), std::back_inserter(header.missing),
                 [&](const std::string& name) { return !header.has(name); });
    if (best.split == nullptr || header.distance() < best.distance()) best = header;
  }
  return best;
}

// The first line that is nearest to a header. NumPy writes its header as a comment, so one will do
// if no other line is as near.
std::size_t first_header(const std::vector<std::string>& lines, const Cells& needed) {
  std::vector<std::pair<std::size_t, bool>> ranks(lines.size());
  std::transform(lines.begin(), lines.end(), ranks.begin(), [&](const std::string& line) {
    return std::pair(as_header(line, needed).distance(), is_comment(line));
  });
  return std::min_element(ranks.begin(), ranks.end()) - ranks.begin();
}

void check_header(const Header& header, const Cells& needed) {
  if (!header.missing.empty()) {
    const std::string lack = "the header has no column " + header.missing[0];
    throw std::invalid_argument(
        header.is_printed && is_among(header.missing[0], {"m", "n", "k"})
            ? lack + ", so these rows are of another operation than a GEMM; remove them"
            : lack + "; a header must name " + joined(needed, ", ") +
                  ", separated by commas, semicolons or tabs");
  }
  for (const std::string& name : header.names) {
    // With --verify, rocblas-bench has one for the GPU and one for the CPU.
    if (name.empty() || (header.is_printed && name == "us")) continue;
    if (std::count(header.names.begin(), header.names.end(), name) > 1)
      throw std::invalid_argument("two columns are named " + name);
  }
}

// Quotation marks are ignored, since a message need not close them.
bool is_foreign_message(std::string line, const Header& header) {
  line.erase(std::remove(line.begin(), line.end(), '"'), line.end());
  return header.is_printed && is_message(header.split(line).value(), header);
}

void check_count(const Cells& names, const Cells& cells) {
  const auto unnamed =
      std::find_if(names.rbegin(), names.rend(), [](auto& name) { return !name.empty(); }) -
      names.rbegin();
  if (cells.size() > names.size() || cells.size() < names.size() - unnamed) {
    throw std::invalid_argument(
        "the row has " + std::to_string(cells.size()) + (cells.size() == 1 ? " cell" : " cells") +
        " but the header has " + std::to_string(names.size()) +
        (cells.size() > names.size() ? "; a cell that holds a separator needs quotes"
                                     : "; a comment starts with #"));
  }
}

// The record that starts on line `next`, which it moves to the line after.
Cells take_record(const std::vector<std::string>& lines, std::size_t& next, const Header& header) {
  std::string record = lines[next++];
  std::optional<Cells> cells = header.split(record);
  while (!cells && next < lines.size()) {
    record += '\n' + lines[next];
    if (contains(lines[next++], "\"")) cells = header.split(record);
  }
  // Two stray marks, as for inches, must not join the rows between them.
  const auto is_stray = [&](const std::string& cell) {
    return contains(cell, "\n") && record.find(as_cell(cell)) == std::string::npos;
  };
  if (!cells || std::any_of(cells->begin(), cells->end(), is_stray)) {
    throw std::invalid_argument(
        "a quotation mark is not closed; to keep one, double it and quote the cell");
  }
  return header.is_printed ? with_complex_numbers_joined(*cells) : *cells;
}

bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty()) return false;
  const std::string lower = in_lower_case(std::string(text));
  return std::strchr("=+-@#", text[0]) != nullptr || lower == "true" || lower == "false" ||
         lower.find_first_not_of("0123456789e+-.,:/%$() ") == std::string::npos;
}

}  // namespace

bool CsvHeader::has(const std::string& name) const {
  return std::find(names.begin(), names.end(), name) != names.end();
}

CsvRow::CsvRow(const CsvHeader& header, const Cells& cells) : header_(header), cells_(cells) {
  check_count(header.names, cells);
}

std::string CsvRow::operator[](const std::string& column) const {
  const Cells& names = header_.names;
  const std::size_t place = std::find(names.begin(), names.end(), column) - names.begin();
  return place < cells_.size() ? cells_[place] : "";
}

void read_csv(const std::string& source, const std::string& text,
              const std::vector<std::string>& needed,
              const std::function<void(const CsvRow&)>& take) {
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(source + " is not plain text; save it as CSV in UTF-8");
  }
  const std::vector<std::string> lines = lines_of(source, valid_utf8(text));
  const auto fail = [&](std::size_t line, const std::string& cause) {
    throw std::runtime_error(source + ", line " + std::to_string(line + 1) + ": " + cause);
  };
  if (lines.empty())
    fail(0, "the file is empty; it needs a header that names " + joined(needed, ", "));
  const std::size_t top = first_header(lines, needed);
  Header header;
  bool any = false;
  for (std::size_t next = top; next < lines.size();) {
    const std::size_t index = next;
    const std::string& line = lines[index];
    try {
      const Header candidate = as_header(line, needed);
      if (index == top ||
          (candidate.distance() == 0 && (!is_comment(line) || is_comment(lines[top])))) {
        if (index > top && std::any_of(candidate.names.begin(), candidate.names.end(), is_number)) {
          fail(index,
               "a row and a header share this line; end each file with a line break before "
               "joining them");
        }
        check_header(candidate, needed);
        header = candidate;
        ++next;
      } else if (is_comment(line) || is_foreign_message(line, header)) {
        ++next;
      } else if (const Cells cells = take_record(lines, next, header); !holds_nothing(cells)) {
        take(CsvRow(header, cells));
        any = true;
      }
    } catch (const std::invalid_argument& error) {
      fail(index, error.what());
    }
  }
  if (!any) fail(top, "no shape follows the header; a line that starts with # is a comment");
}

std::string as_cell(const std::string& text) {
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string cell = "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string guarded(const std::string& text) { return needs_guard(text) ? '\'' + text : text; }

std::string unguarded(const std::string& cell) {
  return needs_guard(cell) && cell[0] == '\'' ? cell.substr(1) : cell;
}

}  // namespace oblong::bench
