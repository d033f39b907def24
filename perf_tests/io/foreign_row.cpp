#include "io/foreign_row.hpp"

#include <cmath>
#include <map>
#include <set>
#include <stdexcept>
#include <string_view>

#include "io/foreign_words.hpp"
#include "io/text.hpp"

namespace oblong::bench {
namespace {

using Notes = std::vector<std::string>;

struct Cell {
  std::string column, text;

  [[nodiscard]] std::string quoted() const { return column + " is \"" + text + '"'; }
};

// One fact of the problem, on which all columns that state it must agree.
class Fact {
 public:
  void state(const Cell& cell, const std::string& value) {
    if (value.empty()) return;
    if (value_.empty()) {
      first_ = cell;
      value_ = value;
    }
    if (value != value_) {
      throw std::invalid_argument(first_.quoted() + " and " + cell.quoted() +
                                  ", which disagree; remove one of these columns");
    }
  }
  [[nodiscard]] std::string value_or(const std::string& otherwise) const {
    return value_.empty() ? otherwise : value_;
  }

 private:
  Cell first_;
  std::string value_;
};

class Translation {
 public:
  Translation(const CsvRow& row, Notes& notes) : row_(row), notes_(notes) {
    for (const std::string& column : row.header().names) {
      const Meaning meaning = meaning_in_row(column);
      is_blas_ = is_blas_ || meaning == Meaning::mode_a || meaning == Meaning::mode_b ||
                 column == "a_type";
      if (!row[column].empty()) cells_[meaning].push_back({column, row[column]});
    }
    is_blas_ = is_blas_ || row.header().is_printed || !operands_.empty();
  }

  void check_is_gemm() {
    for (const Cell& cell : cells_[Meaning::routine]) {
      // In a user's own file, a function may be the one that made the call.
      const bool must_be_gemm = is_blas_ || cell.column == "operationkind";
      if (must_be_gemm ? !names_gemm(cell.text) : names_other_blas_routine(cell.text))
        throw std::invalid_argument(cell.quoted() + ", which is not a plain GEMM; remove the row");
    }
    if (number_in(row_["grouped_gemm"]) > 0)
      throw std::invalid_argument("grouped_gemm is set, which is not a plain GEMM; remove the row");
  }

  std::string type() {
    Fact whole;
    for (const Cell& cell : cells_[Meaning::routine]) whole.state(cell, type_of_gemm(cell.text));
    for (const Cell& cell : cells_[Meaning::type]) whole.state(cell, type_in(cell));
    std::map<std::string, Cell> of_operands;
    for (const Cell& cell : cells_[Meaning::operand_type]) of_operands.emplace(type_in(cell), cell);
    of_operands.erase("");
    if (of_operands.size() == 1)
      whole.state(of_operands.begin()->second, of_operands.begin()->first);
    if (whole.value_or("").empty() && of_operands.empty() && row_.header().is_printed) {
      notes_.emplace_back(
          "no column gives the type, so float is timed; rocblas-bench adds one with "
          "--log_datatype");
    }
    std::string type = of_operands.size() > 1 ? mixed_type() : whole.value_or("float");
    if (!sums_suit(type)) type = "other";
    if (type == "other" && in_lower_case(row_["type"]) != "other")
      notes_.push_back("rows with " + types_as_given() + " cannot be timed, and are skipped");
    return type;
  }

  std::string layout() {
    Fact layout;
    for (const Cell& cell : cells_[Meaning::layout])
      layout.state(cell, understood(cell, layout_named(cell.text), "layout", "right or left"));
    for (const Cell& cell : operands_) {
      if (is_among(cell.column, {"c", "d"}) && cell.text.rfind("void", 0) != 0)
        layout.state(cell, layout_of(cell));
    }
    return layout.value_or(is_blas_ ? "left" : "right");
  }

  // A View has one layout, so an input that lies the other way is the transpose of one that does
  // not.
  std::string op(const std::string& layout, bool is_complex) {
    Fact modes[2];
    for (const Cell& cell : cells_[Meaning::op]) {
      const std::string a = mode_named(cell.text.substr(0, 1));
      const std::string b = mode_named(cell.text.substr(1));
      const bool two =
          cell.text.size() == 2 && !a.empty() && !b.empty() && std::isnan(number_in(cell.text));
      if (understood(cell, two ? a : "", "op", "one of NN, NT, NC, TN, TT, TC, CN, CT, CC").empty())
        continue;
      modes[0].state(cell, a);
      modes[1].state(cell, b);
    }
    for (const int input : {0, 1}) {
      for (const Cell& cell : cells_[input == 0 ? Meaning::mode_a : Meaning::mode_b])
        modes[input].state(cell, understood(cell, mode_named(cell.text), "op", "N, T or C"));
    }
    for (const Cell& cell : operands_) {
      const std::string own = layout_of(cell);
      if (own.empty() || !is_among(cell.column, {"a", "b"})) continue;
      const int input = cell.column == "a" ? 0 : 1;
      const bool conjugates = is_complex && kernel_conjugates(input);
      if (conjugates && own == layout)
        notes_.emplace_back("no mode conjugates without transposing, so N is timed for that");
      modes[input].state(cell, own == layout ? "N" : conjugates ? "C" : "T");
    }
    return modes[0].value_or("N") + modes[1].value_or("N");
  }

  std::string count(Meaning meaning, const char* own_column) {
    Fact number;
    std::string text = row_[own_column];
    for (const Cell& cell : cells_[meaning]) {
      const double value = number_in(cell.text);
      number.state(cell, understood(cell, std::isnan(value) ? "" : exactly(value), own_column,
                                    "a whole number"));
      if (text.empty()) text = cell.text;
    }
    return text;
  }

  std::string beta() {
    std::optional<std::complex<double>> value = complex_in(row_["beta"]);
    if (const double imaginary = number_in(row_["betai"]); !value && std::abs(imaginary) > 0)
      value = {number_in(row_["beta"]), imaginary};
    if (!value) return row_["beta"];
    if (value->imag() == 0) return exactly(value->real());
    notes_.emplace_back("a complex beta is timed as its modulus");
    return exactly(std::abs(*value));
  }

  void note_unknown_columns() {
    if (row_.header().is_printed) return;
    for (const Cell& cell : cells_[Meaning::unknown])
      notes_.push_back("the column " + cell.column + " is unknown, and ignored");
  }

 private:
  // CUTLASS gives each operand's type and layout, as in f32:row.
  Meaning meaning_in_row(const std::string& column) {
    const std::string text = row_[column];
    const std::string type = text.substr(0, text.find(':'));
    if (is_among(column, {"a", "b", "c", "d"}) &&
        (row_.header().is_printed ||
         (type != text && (type == "void" || !type_named(type).empty())))) {
      if (!text.empty()) operands_.push_back({column, text});
      return Meaning::operand_type;
    }
    // Without its underscore, this would be NumPy's name for the type of all.
    return column == "d_type" ? Meaning::operand_type : meaning_of(column);
  }

  // A word that is not understood is passed over only if oblong's own column has the answer.
  std::string understood(const Cell& cell, const std::string& value, const char* own_column,
                         const char* wanted) {
    if (!value.empty()) return value;
    if (cell.column == own_column || row_[own_column].empty())
      throw std::invalid_argument(cell.quoted() + ", but must be " + wanted);
    cells_[Meaning::unknown].push_back(cell);
    return "";
  }

  // Empty for a C that CUTLASS does not read.
  std::string type_in(const Cell& cell) {
    const std::string word = cell.text.substr(0, cell.text.find(':'));
    if (word == "void") return "";
    return understood(cell, type_named(word), "type",
                      "float, double, cfloat, cdouble, half, bhalf or other");
  }

  // Of A, B and C, if the columns give one for each. B's is A's unless they say otherwise.
  std::string mixed_type() {
    std::set<std::string> types[3];
    for (const Cell& cell : cells_[Meaning::operand_type]) {
      const std::string type = type_in(cell);
      for (const char operand : operands_typed_by(cell.column)) {
        if (!type.empty()) types[operand - 'a'].insert(type);
      }
    }
    if (types[1].empty()) types[1] = types[0];
    std::vector<std::string> each;
    for (const std::set<std::string>& type : types) {
      if (type.size() != 1 || *type.begin() == "other") return "other";
      each.push_back(*type.begin());
    }
    return joined(each, "/");
  }

  bool sums_suit(const std::string& type) {
    const std::vector<Cell>& sums = cells_[Meaning::sum_type];
    return std::all_of(sums.begin(), sums.end(), [&](const Cell& cell) {
      // hipBLASLt has both f32_r and c_f32_r.
      const std::string sum = type_named(cell.text.substr(cell.text.rfind("c_", 0) == 0 ? 2 : 0));
      return sum.empty() || (sum != "other" && !contains(sum, "half") &&
                             contains(sum, "double") == contains(type, "double"));
    });
  }

  std::string types_as_given() {
    std::vector<std::string> types;
    for (const Meaning meaning : {Meaning::type, Meaning::operand_type, Meaning::sum_type}) {
      for (const Cell& cell : cells_[meaning])
        types.push_back(cell.column + " = " + cell.text.substr(0, cell.text.find(':')));
    }
    return types.empty() ? "this routine" : joined(types, ", ");
  }

  // Empty if the operand gives none, or is of a type that is skipped anyway.
  static std::string layout_of(const Cell& operand) {
    const auto colon = operand.text.find(':');
    if (colon == std::string::npos) return "";
    const std::string word = in_lower_case(operand.text.substr(colon + 1));
    std::string layout = word == "n" ? "left" : word == "t" ? "right" : layout_named(word);
    if (layout.empty() && type_named(operand.text.substr(0, colon)) != "other")
      throw std::invalid_argument(operand.quoted() + ", but its layout must be row or column");
    return layout;
  }

  // Only the name of CUTLASS's kernel tells, as in cgemm_128x128_8x5_hn_align1.
  [[nodiscard]] bool kernel_conjugates(int input) const {
    const std::string kernel = row_["operation"];
    const auto end = kernel.rfind("_align");
    if (end == std::string::npos || end == 0) return false;
    const auto start = kernel.rfind('_', end - 1) + 1;
    return end - start >= 2 && (kernel[start + input] == 'c' || kernel[start + input] == 'h');
  }

  const CsvRow& row_;
  Notes& notes_;
  /// Those that are not empty.
  std::map<Meaning, std::vector<Cell>> cells_;
  std::vector<Cell> operands_;
  /// Whether the columns are those of a BLAS, which is column-major.
  bool is_blas_ = false;
};

// A stride of 0 gives every product of a batch the same matrix.
void share_inputs(const CsvRow& row, Shape& shape, Notes& notes) {
  const bool a = number_in(row["stride_a"]) == 0;
  const bool b = number_in(row["stride_b"]) == 0;
  if (shape.batch <= 1 || shape.call != "gemm" || !row["shared"].empty() || !(a || b)) return;
  shape.shared = a ? "a" : "b";
  if (a && b) notes.emplace_back("a batch with both strides 0 is timed with only A shared");
}

void note_what_is_left_out(const CsvRow& row, const Shape& shape, Notes& notes) {
  const std::string alpha = row["alpha"];
  if (!alpha.empty() && complex_in(alpha).value_or(number_in(alpha)) != 1.0)
    notes.emplace_back("alpha is timed as 1");
  const auto is_padded = [&](const char* column, char mode, std::int64_t rows, std::int64_t cols) {
    return number_in(row[column]) >
           static_cast<double>((mode == 'N') == (shape.layout == "left") ? rows : cols);
  };
  if (is_padded("lda", shape.op[0], shape.m, shape.k) ||
      is_padded("ldb", shape.op[1], shape.k, shape.n) || is_padded("ldc", 'N', shape.m, shape.n))
    notes.emplace_back("matrices are timed without the padding that lda, ldb or ldc gives them");
  if (!is_among(row["activation_type"], {"", "none"}) || number_in(row["bias_vector"]) > 0)
    notes.emplace_back("products are timed without their activation_type and bias_vector");
}

}  // namespace

Shape translate(const CsvRow& row, const ShapeCells& cells, Notes& notes) {
  Translation translation(row, notes);
  translation.check_is_gemm();
  const std::string type = translation.type();
  const std::string layout = translation.layout();
  ShapeCells all = cells;
  const auto set = [&](std::string_view column, const std::string& cell) {
    all.at(std::find(shape_columns.begin(), shape_columns.end(), column) - shape_columns.begin()) =
        cell;
  };
  set("type", type);
  set("layout", layout);
  set("op", translation.op(layout, contains(type, "cfloat") || contains(type, "cdouble")));
  set("batch", translation.count(Meaning::batch, "batch"));
  set("calls", translation.count(Meaning::calls, "calls"));
  set("beta", translation.beta());
  translation.note_unknown_columns();
  Shape shape = parse_shape(all);
  share_inputs(row, shape, notes);
  if (shape.type != "other") note_what_is_left_out(row, shape, notes);
  return shape;
}

}  // namespace oblong::bench
