// How the output of rocblas-bench, hipblaslt-bench and cutlass_profiler differs from plain CSV.
#pragma once

#include <string>
#include <vector>

#include "io/csv.hpp"

namespace oblong::bench {

/// hipblaslt-bench starts each header with the number of a kernel, as in "[0]:". Removes that, and
/// returns whether it was there.
inline bool remove_kernel_number(std::string& line) {
  const auto end = line.find_first_not_of(" [0123456789");
  if (end == std::string::npos || end <= line.find('[') || line.compare(end, 2, "]:") != 0)
    return false;
  line.erase(0, end + 2);
  return true;
}

inline bool is_foreign_header(const CsvHeader& header, bool had_kernel_number) {
  return header.has("rocblas-gflops") || header.has("hipblaslt-gflops") ||
         (header.has("transa") && (had_kernel_number || header.has("us"))) ||
         (header.has("provider") && header.has("operationkind"));
}

/// A row starts with a number or a word, so even one that is cut short is told from a message.
inline bool is_message(const std::vector<std::string>& cells, const CsvHeader& header) {
  return cells.size() == 1 ||
         (cells.size() < header.names.size() && cells[0].find_first_of(" :") != std::string::npos);
}

/// Some versions of rocblas-bench write a complex number as (1,0), without quotes.
inline std::vector<std::string> with_complex_numbers_joined(const std::vector<std::string>& parts) {
  std::vector<std::string> cells;
  for (const std::string& part : parts) {
    if (!cells.empty() && cells.back().rfind('(', 0) == 0 &&
        cells.back().find(')') == std::string::npos) {
      cells.back() += ':' + part;
    } else {
      cells.push_back(part);
    }
  }
  return cells;
}

}  // namespace oblong::bench
