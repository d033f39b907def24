#include "suites.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>

#include "shape_file.hpp"

namespace oblong::bench {

std::vector<Shape> standard_shapes() {
  std::vector<Shape> all;
  for (const char* text : {
#include "standard_files.inc"
       }) {
    const std::vector<Shape> shapes = parse_shapes("the standard shapes", text);
    all.insert(all.end(), shapes.begin(), shapes.end());
  }
  return all;
}

std::vector<Shape> in_suites(const std::vector<Shape>& shapes,
                             const std::vector<std::string>& suites) {
  std::set<std::string> known;
  for (const Shape& shape : shapes) known.insert(shape.suite);
  std::vector<Shape> chosen;
  for (const std::string& suite : suites) {
    if (known.count(suite) == 0) {
      std::string message = "there is no suite \"" + suite + "\". The suites are:";
      for (const std::string& name : known) message += " " + name;
      throw std::runtime_error(message);
    }
    std::copy_if(shapes.begin(), shapes.end(), std::back_inserter(chosen),
                 [&](const Shape& shape) { return shape.suite == suite; });
  }
  return chosen;
}

Shape shrunk(Shape shape) {
  constexpr double most_operations = 1.1e9;
  if (operations(shape) > most_operations) shape.name += "_shrunk";
  while (operations(shape) > most_operations) {
    std::int64_t& longest =
        *std::max({&shape.m, &shape.n, &shape.k}, [](auto* x, auto* y) { return *x < *y; });
    longest /= 2;
  }
  return shape;
}

}  // namespace oblong::bench
