#include "csv.hpp"

#define CSV_IO_NO_THREAD
#include <algorithm>
#include <cstring>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string_view>
// After <limits>, which it uses without including. It shortens file names on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif
#include <csv.h>

#include "text.hpp"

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
  while (const char* line = reader.next_line()) lines.emplace_back(line);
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

struct Header {
  std::size_t line = 0;
  Splitter split = nullptr;
  Cells names;
  /// The needed columns that it lacks.
  Cells missing;
};

// The first line that lacks the fewest. NumPy writes its header as a comment, so one will do if no
// other line is as good.
Header likeliest_header(const std::vector<std::string>& lines, const Cells& needed) {
  Header best{0, nullptr, {}, needed};
  for (const bool comments : {false, true}) {
    for (std::size_t i = 0; i < lines.size() && !best.missing.empty(); ++i) {
      if (is_comment(lines[i]) != comments) continue;
      const std::string line = lines[i].substr(comments ? lines[i].find('#') + 1 : 0);
      for (const Splitter splitter : {split<','>, split<';'>, split<'\t'>}) {
        Header header{i, splitter, splitter(in_lower_case(line)).value_or(Cells()), {}};
        for (const std::string& name : needed) {
          if (std::count(header.names.begin(), header.names.end(), name) == 0)
            header.missing.push_back(name);
        }
        if (header.missing.size() < best.missing.size()) best = header;
      }
    }
  }
  return best;
}

CsvRow row_of(const Cells& names, const Cells& cells) {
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
  std::map<std::string, std::string> named;
  for (std::size_t i = 0; i < cells.size(); ++i) named[names[i]] = cells[i];
  return CsvRow(named);
}

bool needs_guard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  if (text.empty()) return false;
  const std::string lower = in_lower_case(std::string(text));
  return std::strchr("=+-@#", text[0]) != nullptr || lower == "true" || lower == "false" ||
         lower.find_first_not_of("0123456789e+-.,:/%$() ") == std::string::npos;
}

}  // namespace

std::string CsvRow::operator[](const std::string& column) const {
  const auto found = cells_.find(column);
  return found == cells_.end() ? "" : found->second;
}

void read_csv(const std::string& source, const std::string& text,
              const std::vector<std::string>& needed,
              const std::function<void(const CsvRow&)>& take) {
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(source + " is not plain text; save it as CSV in UTF-8");
  }
  const std::vector<std::string> lines = lines_of(source, text);
  const auto fail = [&](std::size_t line, const std::string& cause) {
    throw std::runtime_error(source + ", line " + std::to_string(line + 1) + ": " + cause);
  };
  const Header header = likeliest_header(lines, needed);
  if (!header.missing.empty()) {
    fail(header.line,
         (lines.empty() ? "the file is empty" : "the header has no column " + header.missing[0]) +
             "; a header must name " + joined(needed, ", ") +
             ", separated by commas, semicolons or tabs");
  }
  for (const std::string& name : header.names) {
    if (!name.empty() && std::count(header.names.begin(), header.names.end(), name) > 1)
      fail(header.line, "two columns are named " + name);
  }

  bool any = false;
  for (std::size_t next = header.line + 1; next < lines.size();) {
    const std::size_t first = next++;
    std::string record = lines[first];
    if (is_comment(record)) continue;
    std::optional<Cells> cells = header.split(record);
    while (!cells && next < lines.size()) {
      record += '\n' + lines[next];
      if (lines[next++].find('"') != std::string::npos) cells = header.split(record);
    }
    // Two stray marks, as for inches, must not join the rows between them.
    const auto is_stray = [&](const std::string& cell) {
      return cell.find('\n') != std::string::npos &&
             record.find(as_cell(cell)) == std::string::npos;
    };
    if (!cells || std::any_of(cells->begin(), cells->end(), is_stray))
      fail(first, "a quotation mark is not closed; to keep one, double it and quote the cell");
    if (holds_nothing(*cells)) continue;
    try {
      take(row_of(header.names, *cells));
    } catch (const std::invalid_argument& error) {
      fail(first, error.what());
    }
    any = true;
  }
  if (!any)
    fail(header.line, "no shape follows the header; a line that starts with # is a comment");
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
