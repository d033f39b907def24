#include "suites.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>

#include "shape_file.hpp"

namespace oblong::bench {
namespace {

// Tall matrices of doubles with an odd number of rows, two of which fill 1 GiB.
void add_widths(std::vector<Shape>& shapes) {
  struct Family {
    std::string name, suite, call, op;
    int widest;
  };
  for (const Family& family :
       {Family{"inner", "widths", "gemm", "TN", 64}, Family{"update", "widths", "gemm", "NN", 64},
        Family{"gram", "gram", "gram", "TN", 32},
        Family{"in_place", "in_place", "in_place", "NN", 64}}) {
    for (const std::string layout : {"left", "right"}) {
      for (std::int64_t width = 1; width <= family.widest; ++width) {
        const std::int64_t rows = (std::int64_t{1} << 30) / (16 * width) | 1;
        const bool inner = family.op == "TN";
        Shape& shape = shapes.emplace_back(
            Shape{family.name + "_" + layout + "_" + std::to_string(width), family.suite, "double",
                  layout, family.op, inner ? width : rows, width, inner ? rows : width});
        shape.call = family.call;
      }
    }
  }
}

}  // namespace

std::vector<Shape> standard_shapes() {
  std::vector<Shape> all;
  for (const char* text : {
#include "standard_files.inc"
       }) {
    const std::vector<Shape> shapes = parse_shapes("the standard shapes", text);
    all.insert(all.end(), shapes.begin(), shapes.end());
  }
  add_widths(all);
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
