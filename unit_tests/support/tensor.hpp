// Tensors on the host with any strides, and the calls that take them.
#pragma once

#include <oblong/options.hpp>
#include <optional>
#include <random>
#include <string>

#include "support/matrix.hpp"

namespace oblong::test {

using Indices = std::vector<Index>;

/// Every cell that is no element holds a guard, as in a Matrix.
struct Tensor {
  /// `order` lists the indices from the fastest on. Each leaves its `gaps` cells free, and the
  /// first element is `late`.
  Tensor(Indices all, const Indices& order, const Indices& gaps = {}, Index late = 0);

  Value& operator()(const Indices& at) { return memory.cells[cell_of(at)]; }
  Value operator()(const Indices& at) const { return memory.cells[cell_of(at)]; }
  [[nodiscard]] Index cell_of(const Indices& at) const;
  void for_each(const std::function<void(const Indices&)>& use) const;
  Tensor& fill(Value value);
  Tensor& fill_with_integers(unsigned seed, bool complex);

  Indices extents, strides;
  Matrix memory;
};

/// In any order, often dense and sometimes with gaps.
Tensor random_tensor(const Indices& extents, std::mt19937& random, bool complex);

/// By plain loops. A batch has the first index, and an input with one matrix is shared.
Tensor plain_batch(const std::string& modes, Value alpha, const Tensor& a, const Tensor& b,
                   Value beta, Tensor c);
Tensor plain_mode_product(int mode, char mode_u, Value alpha, const Tensor& x, const Tensor& u,
                          Value beta, Tensor y);
Tensor plain_mode_gram(int mode, Value alpha, const Tensor& x, Value beta, Tensor g);

/// Where and how a call runs. A scalar of `other` has float inputs and a double output.
struct Setting {
  ScalarKind scalar;
  bool on_host = false;
  Options options{};
};

/// These return the output. Tensors are as for the plain loops, whatever the options' batch index.
Tensor call_batched(const Setting& setting, const std::string& modes, Value alpha, const Tensor& a,
                    const Tensor& b, Value beta, Tensor c);
Tensor call_mode_product(const Setting& setting, int mode, char mode_u, Value alpha,
                         const Tensor& x, const Tensor& u, Value beta, Tensor y);
Tensor call_mode_gram(const Setting& setting, int mode, Value alpha, const Tensor& x, Value beta,
                      Tensor g);

/// The output of each plan of the small-batch variant, for modes NN and a tuned scalar.
std::vector<Tensor> run_small_batch_plans(const Setting& setting, Value alpha, const Tensor& a,
                                          const Tensor& b, Value beta, const Tensor& c);

}  // namespace oblong::test
