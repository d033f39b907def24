// Prints results for people, a row as each shape ends.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

#include "result.hpp"

namespace oblong::bench {

class Table {
 public:
  /// Prints the machine and the heading.
  Table(std::ostream& out, const Machine& machine, const std::vector<Shape>& shapes);

  void add(const Result& result);

  /// On a terminal, says what is under way until the next row replaces it.
  void show_progress(const Shape& shape, const std::string& step) const;

 private:
  [[nodiscard]] std::string position() const;
  void print(const std::vector<std::string>& cells, const std::string& remark) const;

  std::ostream& out_;
  const Machine& machine_;
  std::vector<int> widths_;  // negative for a column that is aligned left
  std::size_t done_ = 0, total_;
};

}  // namespace oblong::bench
