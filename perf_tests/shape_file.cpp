#include "shape_file.hpp"

namespace oblong::bench {

Shape shape_in(const CsvRow& row) {
  ShapeCells cells;
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = i < free_text_columns ? unguarded(row[shape_columns[i]]) : row[shape_columns[i]];
  return parse_shape(cells);
}

std::vector<Shape> parse_shapes(const std::string& source, const std::string& text) {
  std::vector<Shape> shapes;
  read_csv(source, text, {"m", "n", "k"},
           [&](const CsvRow& row) { shapes.push_back(shape_in(row)); });
  return shapes;
}

}  // namespace oblong::bench
