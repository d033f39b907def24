#include "shape_file.hpp"

#define CSV_IO_NO_THREAD
#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>
#include <stdexcept>
#include <tuple>
// After <limits>, which it uses without including. It shortens file names on purpose.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wstringop-truncation"
#endif
#include <csv.h>

namespace oblong::bench {
namespace {

using Reader =
    io::CSVReader<shape_columns.size(), io::trim_chars<' ', '\t'>,
                  io::double_quote_escape<',', '"'>, io::throw_on_overflow, io::empty_line_comment>;

// A "Beta" column that was ignored would measure another product than the file asks for.
std::string with_lowercase_header(std::string text) {
  const auto header = std::min(text.find_first_not_of("\xEF\xBB\xBF \t\r\n"), text.size());
  for (auto i = header; i < text.size() && text[i] != '\n'; ++i) {
    text[i] = static_cast<char>(std::tolower(static_cast<unsigned char>(text[i])));
  }
  return text;
}

std::vector<Shape> read_rows(Reader& reader) {
  std::apply(
      [&](auto... names) {
        reader.read_header(io::ignore_extra_column | io::ignore_missing_column, names...);
      },
      shape_columns);
  for (const std::string column : {"m", "n", "k"}) {
    if (!reader.has_column(column)) {
      throw std::invalid_argument("the header has no column " + column +
                                  "; it must name m, n and k, separated by commas");
    }
  }
  std::vector<Shape> shapes;
  const auto read_row = [&](auto&... cells) { return reader.read_row(cells...); };
  for (ShapeCells cells; std::apply(read_row, cells);) shapes.push_back(parse_shape(cells));
  if (shapes.empty()) throw std::invalid_argument("no shape follows the header");
  return shapes;
}

}  // namespace

std::vector<Shape> parse_shapes(const std::string& source, const std::string& text) {
  if (text.find('\0') != std::string::npos) {
    throw std::runtime_error(source + " is not plain text; save it as CSV in UTF-8");
  }
  const std::string prepared = with_lowercase_header(text);
  Reader reader(source, prepared.data(), prepared.data() + prepared.size());
  try {
    return read_rows(reader);
  } catch (const std::invalid_argument& error) {
    throw std::runtime_error(source + ", line " + std::to_string(reader.get_file_line()) + ": " +
                             error.what());
  } catch (const io::error::base& error) {
    throw std::runtime_error(error.what());
  }
}

std::vector<Shape> read_shapes(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path + ": " + std::strerror(errno));
  if (std::filesystem::is_directory(path)) throw std::runtime_error(path + " is a folder");
  std::ostringstream text;
  text << file.rdbuf();
  return parse_shapes(path, text.str());
}

}  // namespace oblong::bench
