// Results as a table for people: its cells, and printing a row as each shape ends.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

#include "measure/result.hpp"

namespace oblong::bench {

struct Column {
  std::string title;
  int width;
  bool is_text = false;
};

std::vector<Column> columns_of(const Machine& machine);
std::vector<std::string> titles_of(const std::vector<Column>& columns);
/// Only those that describe the shape, if it was skipped.
std::vector<std::string> cells_of(const std::string& position, const Result& result,
                                  const Machine& machine);
/// What follows the cells: why the shape was skipped, who is wrong, whether it fits the cache, and
/// its conditions unless they are the default.
std::string remark_on(const Result& result, const Machine& machine);

std::string limit_of(const Machine& machine);
std::string about_cache(const Machine& machine);
/// Ranks, hosts and MPI; empty for a run without them.
std::string job_of(const Machine& machine);
inline constexpr const char* about_spread =
    "Min, median and max are over the ranks, of each one's own product without a collective.";

class Table {
 public:
  /// Prints the machine and the heading.
  Table(std::ostream& out, const Machine& machine, const std::vector<Shape>& shapes,
        const std::vector<Conditions>& conditions = {});

  void add(const Result& result);

  /// On a terminal, says what is under way until the next row replaces it.
  void show_progress(const Shape& shape, const std::string& step) const;

 private:
  [[nodiscard]] std::string position() const;
  void print(const std::vector<std::string>& cells, const std::string& remark) const;

  std::ostream& out_;
  const Machine& machine_;
  std::vector<Column> columns_;
  std::size_t done_ = 0, total_;
};

}  // namespace oblong::bench
