#include "io/shape_file.hpp"

#include <stdexcept>

#include "io/foreign_row.hpp"
#include "io/text.hpp"

namespace oblong::bench {
namespace {

ShapeCells own_cells(const CsvRow& row) {
  ShapeCells cells;
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = i < free_text_columns ? unguarded(row[shape_columns[i]]) : row[shape_columns[i]];
  return cells;
}

bool is_total(const Shape& shape, double sum_of_m) {
  const std::string name = in_lower_case(shape.name);
  return (contains(name, "total") || name == "sum") && static_cast<double>(shape.m) == sum_of_m;
}

}  // namespace

Shape shape_in(const CsvRow& row) { return parse_shape(own_cells(row)); }

ShapeReader::Kind ShapeReader::read(const std::string& source, const std::string& text) {
  Kind kind = Kind::results;
  double sum_of_m = 0;
  read_csv(source, text, {"m", "n", "k"}, [&](const CsvRow& row) {
    std::vector<std::string> notes;
    const bool is_result = row.header().has("status") && row.header().has("oblong_ms");
    if (!is_result) kind = Kind::shapes;
    const Shape shape = is_result ? shape_in(row) : translate(row, own_cells(row), notes);
    if (is_total(shape, sum_of_m))
      throw std::invalid_argument("this row adds up those above it, and is no shape; remove it");
    sum_of_m += static_cast<double>(shape.m);
    add(shape, row.header().is_printed);
    for (const std::string& note : notes) source_of_note_.emplace(note, source);
  });
  return kind;
}

void ShapeReader::add(const Shape& shape, bool is_printed) {
  if (shape.calls > 0 || is_printed) {
    const auto [place, is_new] = places_.emplace(
        std::tuple(shape.name, shape.suite, shape.calls > 0, product_of(shape)), shapes_.size());
    if (!is_new) {
      std::int64_t& calls = shapes_[place->second].calls;
      calls += shape.calls;
      if (static_cast<double>(calls) > 1e15)
        throw std::invalid_argument("the calls of this shape add up to more than 1e15");
      return;
    }
  }
  shapes_.push_back(shape);
}

std::vector<std::string> ShapeReader::notes() const {
  std::vector<std::string> lines;
  lines.reserve(source_of_note_.size());
  for (const auto& [note, source] : source_of_note_) lines.push_back(joined({source, note}, ": "));
  return lines;
}

std::vector<Shape> parse_shapes(const std::string& source, const std::string& text) {
  ShapeReader reader;
  reader.read(source, text);
  return reader.shapes();
}

}  // namespace oblong::bench
