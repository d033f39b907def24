#include "cli/suites.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <stdexcept>
#include <tuple>

#include "cli/mixed_suites.hpp"
#include "io/shape_file.hpp"
#include "io/text.hpp"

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

// Every side up to 128, with 1 GiB of operands.
void add_squares(std::vector<Shape>& shapes) {
  for (const std::string type : {"double", "cdouble"}) {
    const std::string stem = type == "double" ? "squares_" : "squares_cdouble_";
    for (std::int64_t side = 2; side <= 128; ++side) {
      Shape& shape = shapes.emplace_back(
          Shape{stem + std::to_string(side), "squares", type, "left", "NN", side, side, side});
      shape.batch = (1 << 30) / (3 * side * side * scalar_bytes(shape));
    }
  }
}

// The suite `team`, and the small sizes of `batched` and `squares` in the other memory order too.
void add_batches(std::vector<Shape>& shapes) {
  std::vector<Shape> batches;
  std::copy_if(shapes.begin(), shapes.end(), std::back_inserter(batches), [](const Shape& shape) {
    return (shape.suite == "batched" && shape.m <= 64) ||
           (shape.suite == "squares" && shape.type == "double" && shape.m <= 32);
  });
  const auto add_team = [&](std::int64_t side) {
    batches.push_back(Shape{"team_" + std::to_string(side), "team", "double", "left", "NN", side,
                            side, side, 50000});
    batches.back().call = "team";
    shapes.push_back(batches.back());
  };
  for (const std::int64_t side : {16, 32}) add_team(side);
  for (Shape shape : batches) {
    shape.name += "_interleaved";
    shape.order = "interleaved";
    shapes.push_back(shape);
  }
  for (const std::int64_t side : {16, 32}) {
    add_team(side);
    shapes.back().name += "_right";
    shapes.back().layout = "right";
  }
}

// One mode of a tensor whose faster indices have `faster` values in all, and its slower ones
// `slower`. A mode product has a matrix of 32 rows.
Shape mode_of(const std::string& call, const std::string& layout, std::int64_t faster,
              std::int64_t side, std::int64_t slower) {
  const std::int64_t lines = faster > 1 ? faster : slower;
  const bool is_row_index = (layout == "left") == (faster == 1);
  Shape shape{"", "tensor", "double", layout};
  shape.call = call;
  shape.batch = faster > 1 ? slower : 1;
  if (call == "mode_gram") {
    shape.op = is_row_index ? "NT" : "TN";
    std::tie(shape.m, shape.n, shape.k) = std::tuple(side, side, lines);
  } else {
    shape.op = is_row_index ? "NN" : "NT";
    shape.shared = is_row_index ? "a" : "b";
    std::tie(shape.m, shape.n, shape.k) =
        std::tuple(is_row_index ? 32 : lines, is_row_index ? lines : 32, side);
  }
  return shape;
}

void add_modes(std::vector<Shape>& shapes) {
  for (const auto& [call, side, rank] : {std::tuple<std::string, int, int>("mode_product", 256, 3),
                                         {"mode_product", 64, 4},
                                         {"mode_gram", 64, 4}}) {
    for (const std::string layout : {"left", "right"}) {
      for (int mode = 0; mode < rank; ++mode) {
        const auto power = [side = side](int count) { return std::llround(std::pow(side, count)); };
        const int faster = layout == "left" ? mode : rank - 1 - mode;
        shapes.push_back(mode_of(call, layout, power(faster), side, power(rank - 1 - faster)));
        std::string& name = shapes.back().name = call;
        for (const std::string& part : {std::to_string(side), layout, std::to_string(mode)})
          name += "_" + part;
      }
    }
  }
}

// A matrix of these rows and columns times a vector: Krylov bases, and then general matrices.
void add_gemvs(std::vector<Shape>& shapes) {
  using Sides = std::pair<std::int64_t, std::int64_t>;
  for (const auto& [rows, cols] : {Sides{16000000, 1},
                                   {16000000, 3},
                                   {8000001, 8},
                                   {1000000, 12},
                                   {2500001, 30},
                                   {1000001, 65},
                                   {1000000, 200},
                                   {1000, 1000},
                                   {2001, 2001},
                                   {4000, 2000},
                                   {5000, 5000},
                                   {1000, 30000},
                                   {30000, 1000},
                                   {30000, 30000}}) {
    for (const std::string type : {"float", "double", "cfloat", "cdouble"}) {
      for (const std::string layout : {"left", "right"}) {
        for (const std::string mode : {"N", "C"}) {
          const std::string sides = std::to_string(rows) + "x" + std::to_string(cols);
          const bool plain = mode == "N";
          shapes.push_back({joined({"gemv", sides, type, layout, mode}, "_"), "gemv", type, layout,
                            mode + "N", plain ? rows : cols, 1, plain ? cols : rows});
          shapes.back().call = "gemv";
        }
      }
    }
  }
}

// Blocks of s columns against a basis of j, as in a block Krylov solver.
void add_blocks(std::vector<Shape>& shapes) {
  struct Family {
    std::string suite, call, suffix;
    std::int64_t rows;
  };
  for (const Family& family : {Family{"orthogonalise", "update_and_project", "", 4000000},
                               Family{"orthogonalise", "orthonormalize", "", 4000000},
                               Family{"orthogonalise_short", "orthonormalize", "_short", 20000},
                               Family{"orthogonalise_cpu", "update_and_project", "_cpu", 500000},
                               Family{"orthogonalise_cpu", "orthonormalize", "_cpu", 500000}}) {
    for (const std::string layout : {"left", "right"}) {
      for (const std::int64_t j : {0, 16, 48, 96}) {
        for (const std::int64_t s : {1, 4, 8, 16}) {
          const std::string name =
              joined({family.call, layout, std::to_string(j), std::to_string(s)}, "_");
          shapes.push_back(
              {name + family.suffix, family.suite, "double", layout, "NN", family.rows, s, j});
          shapes.back().call = family.call;
        }
      }
    }
  }
}

// The headline and solver shapes at a size for a CPU, and two squares.
void add_cpu_shapes(std::vector<Shape>& shapes) {
  for (Shape shape : in_suites(shapes, {"headline", "solvers"})) {
    shape.name += "_cpu";
    shape.suite = "cpu";
    for (std::int64_t* extent : {&shape.m, &shape.n, &shape.k}) *extent /= *extent >= 4096 ? 8 : 1;
    if (shape.batch > 1) shape.batch /= 8;
    shapes.push_back(shape);
  }
  for (const std::string type : {"float", "double"})
    shapes.push_back({"square_2048_" + type, "cpu_square", type, "right", "NN", 2048, 2048, 2048});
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
  add_squares(all);
  add_batches(all);
  add_modes(all);
  add_gemvs(all);
  add_blocks(all);
  add_cpu_shapes(all);
  add_mixed_suites(all);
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

std::vector<Shape> with_scans_spelled_out(const std::vector<Shape>& shapes, int ranks) {
  std::vector<Shape> rows;
  for (const Shape& shape : shapes) {
    const bool scans = shape.ranks == scan_ranks;
    for (int count = 1; scans && count < ranks; count *= 2) rows.emplace_back(shape).ranks = count;
    rows.emplace_back(shape).ranks = scans ? ranks : shape.ranks;
  }
  return rows;
}

Shape shrunk(Shape shape) {
  constexpr double most_operations = 1.1e9;
  if (operations(shape) > most_operations) shape.name += "_shrunk";
  while (operations(shape) > most_operations) {
    std::int64_t& longest = *std::max({&shape.m, &shape.n, &shape.k, &shape.batch},
                                      [](auto* x, auto* y) { return *x < *y; });
    longest /= 2;
  }
  return shape;
}

}  // namespace oblong::bench
