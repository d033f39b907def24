#include "shape_file.hpp"

#include <stdexcept>

#include "text.hpp"

namespace oblong::bench {

Shape shape_in(const CsvRow& row) {
  ShapeCells cells;
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = i < free_text_columns ? unguarded(row[shape_columns[i]]) : row[shape_columns[i]];
  return parse_shape(cells);
}

std::vector<Shape> parse_shapes(const std::string& source, const std::string& text) {
  std::vector<Shape> shapes;
  double sum_of_m = 0;
  read_csv(source, text, {"m", "n", "k"}, [&](const CsvRow& row) {
    const Shape& shape = shapes.emplace_back(shape_in(row));
    const std::string name = in_lower_case(shape.name);
    if ((name.find("total") != std::string::npos || name == "sum") &&
        static_cast<double>(shape.m) == sum_of_m)
      throw std::invalid_argument("this row adds up those above it, and is no shape; remove it");
    sum_of_m += static_cast<double>(shape.m);
  });
  return shapes;
}

}  // namespace oblong::bench
