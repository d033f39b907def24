#include <algorithm>
#include <cstdlib>
#include <exception>
#include <iostream>

#include "arguments.hpp"
#include "clock.hpp"
#include "machine.hpp"
#include "measure.hpp"
#include "overhead.hpp"
#include "result_file.hpp"
#include "suites.hpp"
#include "summary.hpp"
#include "table.hpp"

namespace oblong::bench {
namespace {

int run(Arguments arguments) {
  if (arguments.exit_status) return *arguments.exit_status;
  const std::string& csv_path = arguments.csv_path;
  if (!csv_path.empty()) check_can_save(csv_path);

  // Replaying a log with the variable still set would put the benchmark's own calls in its place.
  unsetenv("OBLONG_LOG");
  int kokkos_count = static_cast<int>(arguments.for_kokkos.size());
  arguments.for_kokkos.push_back(nullptr);
  const Kokkos::ScopeGuard kokkos(kokkos_count, arguments.for_kokkos.data());

  if (arguments.overhead) {
    print_overhead(std::cout, arguments.settings);
    return 0;
  }

  std::vector<Shape>& shapes = arguments.shapes;
  if (arguments.default_shapes && on_host) {
    std::cout << "This is a host back end, so the headline suite is shrunk to end within a minute. "
                 "--suite headline runs it at full size.\n";
    std::transform(shapes.begin(), shapes.end(), shapes.begin(), shrunk);
  }

  const Machine machine = measure_machine(arguments.settings);
  Table table(std::cout, machine, shapes);
  std::vector<Result> results;
  for (const Shape& shape : shapes) {
    const auto progress = [&](const std::string& step) { table.show_progress(shape, step); };
    results.push_back(measure(shape, arguments.settings, progress));
    table.add(results.back());
  }
  print_summary(std::cout, results);
  if (!csv_path.empty()) save_results(csv_path, machine, results);

  const auto wrong = std::count_if(results.begin(), results.end(),
                                   [](const Result& result) { return result.oblong.wrong; });
  if (wrong > 0) std::cerr << "oblong_bench: oblong's result is wrong in " << wrong << " row(s)\n";
  return wrong > 0 ? 1 : 0;
}

}  // namespace
}  // namespace oblong::bench

int main(int argc, char** argv) {
  try {
    return oblong::bench::run(oblong::bench::parse_arguments(argc, argv));
  } catch (const std::exception& error) {
    std::cerr << "oblong_bench: " << error.what() << '\n';
    return 2;
  }
}
