// Reads the columns of rocblas-bench, hipblaslt-bench and cutlass_profiler, and others like them.
#pragma once

#include <string>
#include <vector>

#include "io/csv.hpp"
#include "measure/shape.hpp"

namespace oblong::bench {

/// The shape that all of a row's columns describe, of which `cells` holds oblong's own. Adds to
/// `notes` whatever else the row says that the shape leaves out.
/// \throws std::invalid_argument if it is no GEMM, or columns disagree or cannot be understood.
Shape translate(const CsvRow& row, const ShapeCells& cells, std::vector<std::string>& notes);

}  // namespace oblong::bench
