#include "io/foreign_words.hpp"

#include <cmath>
#include <sstream>
#include <string_view>

#include "io/text.hpp"

namespace oblong::bench {
namespace {

std::string without(const char* unwanted, const std::string& text) {
  std::string rest;
  for (const char c : in_lower_case(text)) {
    if (std::string_view(unwanted).find(c) == std::string_view::npos) rest += c;
  }
  return rest;
}

std::string bare(const std::string& word) { return without("_- ", word); }

// The parts between underscores, without the name of a library.
std::vector<std::string> parts_of(const std::string& routine) {
  std::vector<std::string> parts;
  std::istringstream text(in_lower_case(routine));
  for (std::string part; std::getline(text, part, '_');) {
    const auto library = part.find("blas");
    parts.push_back(library == std::string::npos ? part : part.substr(library + 4));
  }
  return parts;
}

}  // namespace

Meaning meaning_of(const std::string& column) {
  const std::string name = bare(column);
  if (is_among(name, {"type", "dtype", "datatype", "precision", "prec", "scalar", "scalartype",
                      "elementtype", "valuetype"}))
    return Meaning::type;
  if (is_among(name, {"atype", "btype", "ctype", "typea", "typeb", "typec", "typed", "dtypea",
                      "dtypeb", "dtypec", "adtype", "bdtype", "cdtype", "inputtype", "outputtype",
                      "indtype", "outdtype"}))
    return Meaning::operand_type;
  if (is_among(name, {"computetype", "accum", "acctype", "accumulatortype"}))
    return Meaning::sum_type;
  if (is_among(name, {"layout", "major", "storageorder", "memorylayout"})) return Meaning::layout;
  if (is_among(name, {"op", "ops", "trans", "transpose", "transab", "modes"})) return Meaning::op;
  if (is_among(name, {"transa", "transposea", "atrans", "atranspose", "opa", "modea", "ta"}))
    return Meaning::mode_a;
  if (is_among(name, {"transb", "transposeb", "btrans", "btranspose", "opb", "modeb", "tb"}))
    return Meaning::mode_b;
  if (is_among(name, {"batch", "batchcount", "batchsize", "batches", "nbatch", "nbatches",
                      "numbatch", "numbatches"}))
    return Meaning::batch;
  if (is_among(name, {"calls", "callcount", "ncalls", "numcalls"})) return Meaning::calls;
  if (is_among(name, {"function", "routine", "rocblasfunction", "operationkind", "gemmkind"}))
    return Meaning::routine;
  const bool harmless =
      is_among(column, {"",      "name",  "suite",   "m",       "n",         "k",        "beta",
                        "tiny",  "call",  "order",   "shared",  "ranks",     "variant",  "space",
                        "alpha", "betai", "lda",     "ldb",     "ldc",       "stride_a", "stride_b",
                        "note",  "notes", "comment", "through", "passed_on", "sides"});
  return harmless ? Meaning::harmless : Meaning::unknown;
}

std::string operands_typed_by(const std::string& column) {
  const std::string name = bare(column);
  if (is_among(name, {"inputtype", "indtype"})) return "ab";
  for (const char* operand : {"a", "b"}) {
    for (const std::string word : {"", "type", "dtype"}) {
      if (name == operand + word || name == word + operand) return operand;
    }
  }
  return "c";
}

std::string type_named(const std::string& word) {
  const std::string name = bare(word);
  if (is_among(name, {"float", "s", "single", "f32", "f32r", "fp32", "float32", "r32f"}))
    return "float";
  if (is_among(name, {"double", "d", "f64", "f64r", "fp64", "float64", "r64f"})) return "double";
  if (is_among(name, {"cfloat", "c", "cf32", "f32c", "complex64", "complex<float>", "c32f"}))
    return "cfloat";
  if (is_among(name, {"cdouble", "z", "cf64", "f64c", "complex128", "complex<double>", "c64f"}))
    return "cdouble";
  if (is_among(name, {"half", "h", "halft", "f16", "f16r", "fp16", "float16", "r16f"}))
    return "half";
  if (is_among(name, {"bhalf", "bhalft", "bfloat", "bf16", "bf16r", "bfloat16", "r16bf"}))
    return "bhalf";
  // oblong's own form, which parse_type reads.
  if (contains(name, "/")) return word;
  // As in i8_r, s8 and e4m3, a letter or more and then a number of bits.
  const auto bits = name.find_first_of("0123456789");
  const bool sized =
      bits != std::string::npos && std::isalpha(static_cast<unsigned char>(name[0])) != 0;
  return sized || is_among(name, {"other", "int"}) ? "other" : "";
}

std::string layout_named(const std::string& word) {
  const std::string name = bare(word);
  if (is_among(name, {"left", "layoutleft", "column", "col", "columnmajor", "colmajor"}))
    return "left";
  return is_among(name, {"right", "layoutright", "row", "rowmajor"}) ? "right" : "";
}

std::string mode_named(const std::string& word) {
  const std::string name = bare(word);
  if (is_among(name, {"n", "none", "notrans", "false", "no", "0"})) return "N";
  if (is_among(name, {"t", "transpose", "trans", "true", "yes", "1"})) return "T";
  return is_among(name, {"c", "h", "conjtrans", "conjugatetranspose"}) ? "C" : "";
}

bool names_gemm(const std::string& routine) {
  const std::string name = in_lower_case(routine);
  return (contains(name, "gemm") || contains(name, "matmul") ||
          is_among(name, {"universal", "planar_complex", "planar_complex_array"})) &&
         !names_other_blas_routine(name);
}

bool names_other_blas_routine(const std::string& routine) {
  const auto is_other = [](const std::string& name) {
    return is_among(name,
                    {"gemmt", "spgemm", "geam",  "dgmm",  "symm", "hemm", "syrk",   "herk",
                     "syr2k", "her2k",  "syrkx", "herkx", "trmm", "trsm", "gemv",   "gbmv",
                     "symv",  "hemv",   "trmv",  "trsv",  "ger",  "axpy", "conv2d", "conv3d"});
  };
  for (const std::string& part : parts_of(routine)) {
    if (is_other(part) || (part.find_first_of("sdczh") == 0 && is_other(part.substr(1))))
      return true;
  }
  return contains(bare(routine), "groupedgemm");
}

std::string type_of_gemm(const std::string& routine) {
  for (const std::string& part : parts_of(routine)) {
    if (part.find("gemm") == 1) return type_named(part.substr(0, 1));
  }
  return "";
}

std::optional<std::complex<double>> complex_in(const std::string& cell) {
  if (cell.find_first_of("(ij") == std::string::npos) return {};
  const std::string text = without("()ij ", cell);
  char* rest = nullptr;
  const double real = std::strtod(text.c_str(), &rest);
  if (rest == text.c_str() || std::string_view(":,+-").find(*rest) == std::string_view::npos)
    return {};
  const double imaginary = number_in(*rest == '-' ? rest : rest + 1);
  if (!std::isfinite(real) || !std::isfinite(imaginary)) return {};
  return std::complex(real, imaginary);
}

}  // namespace oblong::bench
