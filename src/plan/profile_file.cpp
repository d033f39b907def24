#include "plan/profile_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <locale>
#include <oblong/error.hpp>
#include <sstream>
#include <vector>

namespace oblong::detail {
namespace {

constexpr std::streamsize most_bytes = 1 << 20;
constexpr int format_version = 1;

using Cells = std::vector<std::string>;

// In lower case, without quotes and blanks around them.
Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  std::istringstream stream{std::string(line)};
  for (std::string cell; std::getline(stream, cell, separator);) {
    // A quoted decimal comma.
    if (std::string rest;
        std::count(cell.begin(), cell.end(), '"') == 1 && std::getline(stream, rest, separator))
      cell += separator + rest;
    constexpr const char* padding = " \t\"";
    cell.erase(0, cell.find_first_not_of(padding));
    cell.erase(cell.find_last_not_of(padding) + 1);
    for (char& letter : cell) letter = std::tolower(letter, std::locale::classic());
    cells.push_back(cell);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

struct Header {
  char separator;
  std::size_t name, value, columns;
};

std::optional<Header> header_of(std::string_view line) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    const Cells cells = cells_of(line, separator);
    const auto column = [&](const char* word) {
      return static_cast<std::size_t>(std::find(cells.begin(), cells.end(), word) - cells.begin());
    };
    const Header header{separator, column("constant"), column("value"), cells.size()};
    // A title may hold both words.
    if (std::max(header.name, header.value) < cells.size() &&
        (separator != ' ' || cells.size() == 2))
      return header;
  }
  return {};
}

double value_of(const std::string& name, const std::string& text, char separator,
                const std::string& where) {
  std::string digits = text;
  // Where semicolons separate the cells, the comma is the decimal mark.
  const std::size_t comma = digits.find(',');
  if (separator != ';' && comma != std::string::npos && comma + 4 == digits.size() &&
      digits[0] != '0') {
    throw Error(where + " has the value \"" + digits.substr(0, 80) +
                "\", whose comma could mark thousands or decimals; write a point, or no separator");
  }
  std::replace(digits.begin(), digits.end(), ',', '.');
  std::istringstream stream(digits);
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> value) || !stream.eof() || value < least_constant || value > greatest_constant) {
    throw Error(where + " gives " + name.substr(0, 80) + " the value \"" + text.substr(0, 80) +
                "\", which is no number from 1e-6 to 1e9");
  }
  return value;
}

}  // namespace

ConstantTable parse_profile(std::string_view text) {
  ConstantTable constants;
  std::optional<Header> header;
  if (text.substr(0, 3) == "\xEF\xBB\xBF") text.remove_prefix(3);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.substr(0, 2) == "\r\n" ? 2 : 1);
    if (!header) {
      header = header_of(line);
      continue;
    }
    const Cells cells = cells_of(line, header->separator);
    if (cells.empty() || cells[0][0] == '#') continue;
    const std::string where = "its line " + std::to_string(number);
    if (cells.size() <= std::max(header->name, header->value) || cells.size() > header->columns)
      throw Error(where + " must hold one name and one number");
    const std::string& name = cells[header->name];
    const double value = value_of(name, cells[header->value], header->separator, where);
    if (name == "format") {
      if (value != format_version) {
        throw Error("it has format " + cells[header->value] +
                    ", and this oblong reads only format 1");
      }
    } else if (!constants.emplace(name, value).second) {
      throw Error(where + " gives " + name.substr(0, 80) + " a second value");
    }
  }
  if (!header) {
    throw Error(
        "it has no header \"constant,value\". A profile is a CSV file in UTF-8 with those two "
        "columns, as oblong_bench --tune writes it");
  }
  if (constants.empty()) throw Error("it holds no constant");
  return constants;
}

ConstantTable read_profile(const std::string& path) {
  std::string text(most_bytes + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(text.data(), most_bytes + 1);
  if (file.gcount() > most_bytes) throw Error("it is over 1 MiB, which no profile is");
  if (!file.eof()) throw Error(std::string("it cannot be read: ") + std::strerror(errno));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return parse_profile(text);
}

ConstantTable overlaid(ConstantTable known, const ConstantTable& given) {
  for (const auto& [name, value] : given) {
    const auto found = known.find(name);
    if (found == known.end())
      throw Error("it names \"" + name.substr(0, 80) + "\", which is no constant of this oblong");
    found->second = value;
  }
  return known;
}

std::string format_profile(const ConstantTable& constants, const std::string& title) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << title << "\nconstant,value\nformat," << format_version << '\n';
  for (const auto& [name, value] : constants) text << name << ',' << value << '\n';
  return text.str();
}

}  // namespace oblong::detail
