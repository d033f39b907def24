// A call's arguments with the View types erased: what the compiled library receives.
#pragma once

#include <cstddef>
#include <oblong/detail/scalar_kind.hpp>
#include <string>

namespace oblong::detail {

enum class Operation {
  gemm,
  gram,
  in_place,
  batched,
  mode_product,
  mode_gram,
  gemv,
  update_and_project,
  orthonormalize
};

constexpr bool is_gram(Operation operation) {
  return operation == Operation::gram || operation == Operation::mode_gram;
}

/// Whether sums may pass through workspace on their way to the output.
constexpr bool is_staged(Operation operation) {
  return is_gram(operation) || operation == Operation::in_place;
}

inline constexpr int most_rank = 8;

/// The mode that a valid letter stands for: N, T or C.
constexpr char mode_of(char letter) {
  return letter == 'n' ? 'N' : letter == 't' ? 'T' : letter == 'c' ? 'C' : letter;
}

/// Of the second A in a Gram matrix.
constexpr const char* other_gram_mode(const char* mode) {
  return mode != nullptr && mode_of(*mode) == 'N' ? "C" : "N";
}

struct Operand {
  /// Its name in the call's signature.
  const char* role;
  const void* data;
  int rank;
  /// A vector of gemv has a second extent of 1, beyond its rank.
  std::size_t extents[most_rank], strides[most_rank];
  std::size_t element_bytes;
  // Reading a label allocates, so it is left until an error needs it. Null without a View.
  const void* view;
  std::string (*label)(const void* view);
};

struct MatrixRef {
  const void* data;
  std::size_t rows, cols, row_stride, col_stride;
};

struct ProductRef {
  MatrixRef a, b, c;
};

/// An alpha or beta that an integer sum cannot hold, if it has a name.
struct Unfit {
  const char* name = nullptr;
  double value = 0;
};

/// A product may be a step of update_and_project or orthonormalize, and is then not logged. In its
/// rehearsal it is checked, planned and given memory, but not launched.
enum class Purpose { call, step, rehearsal };

struct Call {
  const char* name;
  const char *mode_a, *mode_b;
  Operand a, b, c;
  /// `other` unless all three operands hold the same tuned scalar.
  ScalarKind scalar;
  /// Whether the call brings generic kernels, for the products that no tuned one takes.
  bool generic;
  /// Of one partial sum in workspace, or 0 if sums cannot be kept in raw memory.
  std::size_t sum_bytes;
  /// In place, `a` and `c` are both all of V. In a mode's product they are X and Y.
  Operation operation = Operation::gemm;
  /// The index of a mode, or of a batch.
  std::ptrdiff_t index = 0;
  Unfit unfit = {};
  /// Whether the program called KokkosBlas::gemm or gemv, which the log records.
  bool from_kokkos_blas = false;
  Purpose purpose = Purpose::call;
  /// Null unless `a`, `b` and `c` are the V, W and C of a block call. Then it points at R, and at G
  /// or the status after it.
  const Operand* more = nullptr;
  Kinds kinds = {};
  bool has_real_coefficients = true;
};

}  // namespace oblong::detail
