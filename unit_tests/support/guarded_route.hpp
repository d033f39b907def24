// Attacks a kernel that scales and rounds its inputs. Every element is held to the bound of
// docs/accuracy.md, against a wider sum.
#pragma once

#include <random>

#include "support/route.hpp"

namespace oblong::test {

/// A value of a row of A or of a column of B.
using Draw = std::function<double(Index line, Index k)>;

class GuardedRoute : public EachRoute {
 protected:
  /// Two blocks of each operand, of which the second is ragged. Sums in long double are slow, so
  /// double has one, and tests of its own for several.
  static Index m() { return is_single() ? 133 : 79; }
  static Index n() { return is_single() ? 141 : 78; }

  static bool is_single() { return is_single_kind(scalar()); }
  /// Of the scalar's least and largest powers of two.
  static int lowest_exponent() { return is_single() ? -149 : -1074; }
  static int highest_exponent() { return is_single() ? 127 : 1023; }

  double uniform_in(double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  }
  Index below(Index end) { return static_cast<Index>(random() % end); }
  double ordinary() { return uniform_in(-1, 1); }

  /// In any storage.
  Matrix rows_of(Index k, const Draw& draw, Index rows = m());
  Matrix columns_of(Index k, const Draw& draw, Index cols = n());

  /// Takes the next plan. With a beta of 1, a tile that two kernels stored would show.
  testing::AssertionResult is_within_bound(const Matrix& a, const Matrix& b);
  static testing::AssertionResult is_within_bound(const Matrix& a, const Matrix& b,
                                                  const Matrix& c);

  /// Tries the values in A, in B, and in both, with ordinary ones in the other operand.
  void attack(Index k, const Draw& draw);

  std::mt19937_64 random{17};

 private:
  Storage any_storage() { return all_storages.at(below(all_storages.size())); }
  static Value drawn(const Draw& draw, Index line, Index k);
};

}  // namespace oblong::test
