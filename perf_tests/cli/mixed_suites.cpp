#include "cli/mixed_suites.hpp"

#include <algorithm>

#include "cli/suites.hpp"
#include "io/text.hpp"

namespace oblong::bench {
namespace {

/// Each shape in each layout and type, the mixed ones beside the plain one that they are held to.
void add_each(std::vector<Shape>& shapes, const std::string& suite, const std::vector<Shape>& stems,
              const std::vector<std::string>& layouts, const std::vector<std::string>& types) {
  for (const Shape& stem : stems) {
    for (const std::string& layout : layouts) {
      for (std::string type : types) {
        Shape& shape = shapes.emplace_back(stem);
        shape.suite = suite;
        shape.layout = layout;
        shape.type = type;
        std::replace(type.begin(), type.end(), '/', '_');
        shape.name = joined({suite, stem.name, layout, type}, "_");
      }
    }
  }
}

Shape stem(const std::string& name, const std::string& op, std::int64_t m, std::int64_t n,
           std::int64_t k, double beta = 0, const std::string& call = "gemm") {
  Shape shape{name, "", "", "", op, m, n, k, 1, beta};
  shape.call = call;
  return shape;
}

void add_real_times_complex(std::vector<Shape>& shapes, const std::string& suite, std::int64_t side,
                            std::int64_t rows) {
  add_each(shapes, suite,
           {stem("square", "NN", side, side, side), stem("update", "NN", rows, 16, 16, 1),
            stem("inner", "TN", 16, 16, rows)},
           {"left", "right"},
           {"cdouble", "double/cdouble/cdouble", "cdouble/double/cdouble", "cfloat",
            "float/cfloat/cfloat", "cfloat/float/cfloat"});
}

// A basis of j columns, and a block of s.
void add_float_basis(std::vector<Shape>& shapes, const std::string& suite, std::int64_t rows) {
  std::vector<Shape> stems;
  for (const std::int64_t j : {30, 100}) {
    for (const std::int64_t s : {1, 4, 8}) {
      const std::string widths = "_" + std::to_string(j) + "_" + std::to_string(s);
      const std::string call = s == 1 ? "gemv" : "gemm";
      stems.push_back(stem("project" + widths, "TN", j, s, rows, 0, call));
      stems.push_back(stem("update" + widths, "NN", rows, s, j, 1, call));
      stems.push_back(stem("fused" + widths, "NN", rows, s, j, 0, "update_and_project"));
    }
  }
  add_each(shapes, suite, stems, {"left", "right"}, {"double", "float/double/double"});
}

void add_cpu_corners(std::vector<Shape>& shapes) {
  for (std::int64_t width = 2; width <= 9; ++width) {
    const std::string suffix = "_" + std::to_string(width);
    add_each(shapes, "narrow_cpu",
             {stem("update" + suffix, "NN", 4000000 / width, width, width),
              stem("inner" + suffix, "TN", width, width, 131072)},
             {"left", "right"}, {"float", "double", "cdouble"});
  }
  add_each(shapes, "corners_cpu", {stem("square", "NN", 1500, 1500, 1500)}, {"left"},
           {"float", "double"});
  add_each(shapes, "corners_cpu", {stem("rank_1", "NC", 1024, 1024, 1, 1)}, {"left", "right"},
           {"cfloat", "cdouble"});
  for (const std::int64_t k : {256, 257}) {
    for (const std::int64_t n : {std::int64_t{32}, k}) {
      const std::string name = joined({"in_place", std::to_string(k), std::to_string(n)}, "_");
      add_each(shapes, "corners_cpu", {stem(name, "NN", 20000, n, k, 0, "in_place")},
               {"left", "right"}, {"double"});
    }
  }
}

}  // namespace

void add_mixed_suites(std::vector<Shape>& shapes) {
  add_each(shapes, "half", in_suites(shapes, {"headline"}), {"right"},
           {"half", "half/half/float", "bhalf", "bhalf/bhalf/float"});
  add_real_times_complex(shapes, "real_complex", 2048, 2000000);
  add_real_times_complex(shapes, "real_complex_cpu", 512, 250000);
  add_float_basis(shapes, "float_basis", 4000000);
  add_float_basis(shapes, "float_basis_cpu", 500000);
  add_cpu_corners(shapes);
}

}  // namespace oblong::bench
