// What other benchmarks and people call oblong's columns and their values.
#pragma once

#include <complex>
#include <optional>
#include <string>

namespace oblong::bench {

enum class Meaning {
  unknown,
  /// It says nothing of the problem, or is read by its exact name.
  harmless,
  type,
  operand_type,
  sum_type,
  layout,
  op,
  mode_a,
  mode_b,
  batch,
  calls,
  routine
};

/// Whatever the case, and the underscores, hyphens or spaces in it.
Meaning meaning_of(const std::string& column);

/// Of a column that gives an operand's type: "a", "b", "ab" or "c".
std::string operands_typed_by(const std::string& column);

// The next three give oblong's word, or nothing for one that they do not know.

/// `other` for a scalar that oblong_bench cannot time.
std::string type_named(const std::string& word);
std::string layout_named(const std::string& word);
std::string mode_named(const std::string& word);

bool names_gemm(const std::string& routine);
/// Such as rocblas_dgemv or syrk_batched.
bool names_other_blas_routine(const std::string& routine);
/// As the z of zgemm does; otherwise nothing.
std::string type_of_gemm(const std::string& routine);

/// Of rocBLAS's "(1: 2)", CUTLASS's "1+i2", or "1+2i".
std::optional<std::complex<double>> complex_in(const std::string& cell);

}  // namespace oblong::bench
