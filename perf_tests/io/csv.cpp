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
// After <limits>, which it uses without including. It shortens file names on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif
#include <csv.h>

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
  std::size_t line = 0;
  Splitter split = nullptr;
  bool is_comment = false;
  /// The needed columns that it lacks.
  Cells missing;

  /// Another benchmark's header is known even if it lacks columns, so that it is never passed over.
  [[nodiscard]] bool is_certain() const { return missing.empty() || is_printed; }
};

Header as_header(const std::vector<std::string>& lines, std::size_t index, Splitter splitter,
                 const Cells& needed) {
  Header header;
  header.line = index;
  header.split = splitter;
  header.is_comment = is_comment(lines[index]);
  std::string line = lines[index].substr(header.is_comment ? lines[index].find('#') + 1 : 0);
  // hipblaslt-bench starts each header with the number of a kernel, as in "[0]:".
  const auto after_number = line.find_first_not_of(" [0123456789");
  const bool numbered = after_number != std::string::npos && after_number > line.find('[') &&
                        line.compare(after_number, 2, "]:") == 0;
  if (numbered) line.erase(0, after_number + 2);
  header.names = splitter(in_lower_case(line)).value_or(Cells());
  std::copy_if(needed.begin(), needed.end(), std::back_inserter(header.missing),
               [&](const std::string& name) { return !header.has(name); });
  header.is_printed =
      !header.is_comment && (header.has("rocblas-gflops") || header.has("hipblaslt-gflops") ||
                             (header.has("transa") && (numbered || header.has("us"))) ||
                             (header.has("provider") && header.has("operationkind")));
  return header;
}

constexpr Splitter splitters[] = {split<','>, split<';'>, split<'\t'>};

// The first line that lacks the fewest. NumPy writes its header as a comment, so one will do if no
// other line is as good.
Header first_header(const std::vector<std::string>& lines, const Cells& needed) {
  Header best;
  best.missing = needed;
  for (const bool comments : {false, true}) {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (is_comment(lines[i]) != comments) continue;
      for (const Splitter splitter : splitters) {
        Header header = as_header(lines, i, splitter, needed);
        if (header.is_certain()) return header;
        if (header.missing.size() < best.missing.size()) best = header;
      }
    }
  }
  return best;
}

// That of the next of the files that were joined, if this line is one.
std::optional<Header> next_header(const std::vector<std::string>& lines, std::size_t index,
                                  const Header& last, const Cells& needed) {
  if (is_comment(lines[index]) && !last.is_comment) return {};
  Header header = as_header(lines, index, last.split, needed);
  if (header.is_certain()) return header;
  if (header.names.size() == last.names.size()) return {};
  for (const Splitter splitter : splitters) {
    header = as_header(lines, index, splitter, needed);
    if (header.is_certain()) return header;
  }
  return {};
}

// Empty if there is nothing wrong.
std::string fault_of(const Header& header, const Cells& needed) {
  if (!header.missing.empty()) {
    const std::string lack = "the header has no column " + header.missing[0];
    if (header.is_printed && is_among(header.missing[0], {"m", "n", "k"}))
      return lack + ", so these rows are of another operation than a GEMM; remove them";
    return lack + "; a header must name " + joined(needed, ", ") +
           ", separated by commas, semicolons or tabs";
  }
  for (const std::string& name : header.names) {
    // With --verify, rocblas-bench has one for the GPU and one for the CPU.
    if (name.empty() || (header.is_printed && name == "us")) continue;
    if (std::count(header.names.begin(), header.names.end(), name) > 1)
      return "two columns are named " + name;
  }
  return "";
}

// A row starts with a number or a word, so even one that is cut short is told from a message.
bool is_message(std::string line, const Header& header) {
  // A message's quotation marks need not be closed.
  line.erase(std::remove(line.begin(), line.end(), '"'), line.end());
  const Cells cells = header.split(line).value();
  return cells.size() == 1 ||
         (cells.size() < header.names.size() && cells[0].find_first_of(" :") != std::string::npos);
}

// Some versions of rocblas-bench write a complex number as (1,0), without quotes.
Cells tidied(const Cells& printed) {
  Cells cells;
  for (const std::string& cell : printed) {
    if (!cells.empty() && cells.back().rfind('(', 0) == 0 && !contains(cells.back(), ")")) {
      cells.back() += ':' + cell;
    } else {
      cells.push_back(cell);
    }
  }
  return cells;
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
  return header.is_printed ? tidied(*cells) : *cells;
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
  Header header;
  const auto adopt = [&](const Header& next) {
    header = next;
    if (const std::string fault = fault_of(header, needed); !fault.empty())
      fail(header.line, fault);
  };
  adopt(first_header(lines, needed));

  bool any = false;
  for (std::size_t next = header.line + 1; next < lines.size();) {
    const std::size_t first = next;
    const std::optional<Header> later = next_header(lines, first, header, needed);
    if (later && std::any_of(later->names.begin(), later->names.end(), is_number)) {
      fail(first,
           "a row and a header share this line; end each file with a line break before joining "
           "them");
    }
    if (later) adopt(*later);
    if (later || is_comment(lines[first]) ||
        (header.is_printed && is_message(lines[first], header))) {
      ++next;
      continue;
    }
    try {
      const Cells cells = take_record(lines, next, header);
      if (holds_nothing(cells)) continue;
      take(CsvRow(header, cells));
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
