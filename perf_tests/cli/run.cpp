#include "cli/run.hpp"

#include <cstdlib>
#include <iostream>

#include "cli/sources.hpp"
#include "cli/suites.hpp"
#include "measure/clock.hpp"
#include "measure/distributed.hpp"
#include "measure/gpus.hpp"
#include "measure/machine.hpp"
#include "measure/measure.hpp"
#include "measure/over_ranks.hpp"
#include "measure/overhead.hpp"
#include "peers/peers.hpp"
#include "report/table.hpp"
#include "tune/this_device.hpp"

namespace oblong::bench {
namespace {

std::vector<Shape> shapes_to_run(const Arguments& arguments, const Ranks& ranks) {
  std::vector<Shape> shapes = with_scans_spelled_out(arguments.shapes, ranks.count());
  if (arguments.default_shapes && on_host) {
    std::cout << "This is a host back end, so the headline suite is shrunk to end within a minute. "
                 "--suite headline runs it at full size.\n";
    std::transform(shapes.begin(), shapes.end(), shapes.begin(), shrunk);
  }
  return shapes;
}

Machine machine_of(const Settings& settings, const Ranks& ranks) {
  ranks.wait_for_all();
  Machine machine = over_ranks(ranks, measure_machine(settings));
  machine.mpi_version = mpi_version();
  if (!machine.mpi_version.empty() && !route_to_mpi().empty())
    machine.mpi_version += ", " + route_to_mpi();
  const std::vector<int> sharers = ranks.gather_values(settings.memory_sharers);
  const int most = *std::max_element(sharers.begin(), sharers.end());
  if (!on_host && most > 1) machine.device += ", shared by " + std::to_string(most) + " ranks";
  return machine;
}

// By the rules of each peer's own file, as far as they need no operands.
bool has_peer(const Machine& machine, const Shape& shape) {
  if (is_distributed(shape) || shape.type == "other" || operations(shape) == 0) return false;
  if (is_block_call(shape)) {
    return !(machine.openblas_version + machine.cublas_version).empty() &&
           (shape.call != "orthonormalize" || has_potrf());
  }
  const bool cublas = !machine.cublas_version.empty();
  if (is_variable(shape))
    return !machine.openblas_version.empty() || (cublas && !is_complex(shape));
  if (has_16_bit_inputs(shape) && !cublas) return false;
  const bool one = is_one_product(shape);
  const bool strided = shape.order == "contiguous" && !is_gram(shape) && shape.call != "in_place";
  const bool plain = strided && shape.op == "NN" && shape.shared == "none" && !is_complex(shape);
  return (!machine.openblas_version.empty() && one) || (cublas && (one || strided)) ||
         (!machine.kokkos_kernels_version.empty() &&
          (shape.call == "team" ? shape.op == "NN" : one || plain));
}

void check_some_peer_runs(const Machine& machine, const std::vector<Shape>& shapes) {
  const auto runs = [&](const Shape& shape) { return has_peer(machine, shape); };
  if (std::none_of(shapes.begin(), shapes.end(), runs)) {
    throw SharedError(
        "--chart needs a peer, and none that is built in and chosen runs these shapes");
  }
}

// A disturbance slows one measurement, and a regression all. So a slow row gets two more tries.
Result best_try(const std::optional<Comparison>& comparison, const std::function<Result()>& take) {
  Result best = take();
  for (int i = 0; i < 2 && comparison && !best.oblong.wrong && comparison->is_slower(best); ++i) {
    const Result again = take();
    if (again.skipped.empty() && (again.oblong.wrong || again.oblong.seconds < best.oblong.seconds))
      best = again;
  }
  return best;
}

}  // namespace

std::optional<Run> run_benchmark(const Arguments& arguments, const Ranks& ranks) {
  // Replaying a log with the variable still set would put the benchmark's own calls in its place.
  unsetenv("OBLONG_LOG");
  std::vector<std::string> words = arguments.for_kokkos;
  bind_gpu(ranks, words);
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(),
                 [](auto& word) { return word.data(); });
  int count = static_cast<int>(words.size());
  const Kokkos::ScopeGuard kokkos(count, pointers.data());

  Settings settings = arguments.settings;
  settings.memory_sharers = count_sharers(ranks);
  if (!arguments.tune_path.empty()) {
    if (ranks.count() > 1) throw SharedError("--tune needs the device to itself, so run one rank");
    tune_this_device(std::cout, arguments.tune_path, arguments.tune_seconds);
    return {};
  }
  if (arguments.overhead) {
    print_overhead(std::cout, settings);
    return {};
  }

  const std::vector<Shape> shapes = shapes_to_run(arguments, ranks);
  check_comparable(arguments.comparison, shapes, settings.conditions);
  Run run{machine_of(settings, ranks), {}};
  if (!arguments.chart_path.empty()) check_some_peer_runs(run.machine, shapes);
  Table table(std::cout, run.machine, shapes, {settings.conditions});
  for (const Shape& shape : shapes) {
    const auto progress = [&](const std::string& step) {
      if (ranks.rank() == 0) table.show_progress(shape, step);
    };
    run.results.push_back(
        best_try(arguments.comparison, [&] { return measure(shape, settings, ranks, progress); }));
    table.add(run.results.back());
  }
  return run;
}

}  // namespace oblong::bench
