// Reads shape files. docs/benchmark.md gives the format.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "io/csv.hpp"
#include "measure/shape.hpp"

namespace oblong::bench {

/// By oblong's own columns alone.
/// \throws std::invalid_argument, naming the column and the value.
Shape shape_in(const CsvRow& row);

/// Gathers the shapes of many files. Rows with the same name, suite and product become one if they
/// count their calls, which add up, or if another benchmark printed them, once for each kernel.
class ShapeReader {
 public:
  /// `results` if every row is one of oblong_bench's results.
  enum class Kind { shapes, results };

  /// \throws std::runtime_error, naming `source`, the line and the cause.
  Kind read(const std::string& source, const std::string& text);

  [[nodiscard]] const std::vector<Shape>& shapes() const { return shapes_; }
  /// Where a shape is not quite what its row says. Each is given once, with the first file it is
  /// of.
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  void add(const Shape& shape, bool is_printed);

  std::vector<Shape> shapes_;
  /// By name, suite, whether it counts calls, and product.
  std::map<std::tuple<std::string, std::string, bool, ShapeCells>, std::size_t> places_;
  std::map<std::string, std::string> source_of_note_;
};

/// \throws std::runtime_error, naming `source`, the line and the cause.
std::vector<Shape> parse_shapes(const std::string& source, const std::string& text);

}  // namespace oblong::bench
