#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <string_view>

#include "cli/sources.hpp"
#include "io/text.hpp"
#include "plan/budget.hpp"

namespace oblong::bench {
namespace {

// Returns --m, which every other option of the one shape needs.
CLI::Option* add_shape_options(CLI::App& app, ShapeCells& cells) {
  auto& [name, suite, type, layout, op, m, n, k, batch, beta, tiny, calls, call, order, shared,
         ranks, sides] = cells;
  const auto add = [&](const char* flag, std::string& cell, const char* kind, const char* help) {
    return app.add_option(flag, cell, help)->type_name(kind)->group("One shape");
  };
  CLI::Option* rows = add("--m", m, "INT", "Rows of C, or of a block W");
  rows->needs(add("--n", n, "INT", "Columns of C, or of W")->needs(rows));
  rows->needs(
      add("--k", k, "INT", "The inner dimension, or the columns of the basis V")->needs(rows));
  add("--type", type, "TEXT",
      "float (the default), double, cfloat, cdouble, half or bhalf, or those of A, B and C "
      "as in float/double/double")
      ->needs(rows);
  add("--layout", layout, "TEXT", "Of all three Views: right (the default) or left")->needs(rows);
  add("--op", op, "TEXT", "The two modes, such as TN; NN by default")->needs(rows);
  add("--beta", beta, "NUMBER", "0 by default")->needs(rows);
  add("--tiny", tiny, "NUMBER", "A value to put in every tile, such as 1e-36")->needs(rows);
  add("--call", call, "TEXT",
      "oblong's: gemm (the default), gemv, gram, in_place, mode_product, mode_gram, team, "
      "variable, update_and_project, update_only or orthonormalize")
      ->needs(rows);
  add("--batch", batch, "INT", "The number of products; 1 by default")->needs(rows);
  add("--sides", sides, "TEXT", "What a variable batch's sides are drawn from, as in \"4 to 32\"")
      ->needs(rows);
  add("--order", order, "TEXT", "Of a batch: contiguous (the default) or interleaved")->needs(rows);
  add("--shared", shared, "TEXT", "The input that a batch shares: none (the default), a or b")
      ->needs(rows);
  add("--ranks", ranks, "INT", "Add over that many ranks, or with scan over 1, 2, 4 ... all")
      ->needs(rows);
  return rows;
}

CLI::Option* add_data_option(CLI::App& app, Data& data) {
  const auto take = [&data](const std::string& name) {
    // As from a variable that is not set, which must not pass for the default.
    if (name.empty()) throw CLI::ValidationError("--data", "the name is empty");
    try {
      data = parse_data(name);
    } catch (const std::invalid_argument& error) {
      throw CLI::ValidationError(std::string("--") + error.what());
    }
  };
  const std::string help =
      "The values of A and B: " + joined(data_names(), ", ") + "; uniform by default";
  return app.add_option_function<std::string>("--data", take, help)->type_name("NAME");
}

CLI::Option* add_sustained_option(CLI::App& app, double& seconds) {
  const auto take = [&seconds](const std::string& given) {
    seconds = number_in(given);
    const bool in_range = seconds > 0 && seconds <= 3600;
    if (!in_range)
      throw CLI::ValidationError("--sustained", given + " is no number above 0 and up to 3600");
  };
  const char* help = "Run each contender this long without a pause, and take the mean per call";
  return app.add_option_function<std::string>("--sustained", take, help)->type_name("SECONDS");
}

CLI::Option* add_budget_option(CLI::App& app, std::size_t& bytes) {
  constexpr const char* flag = "--workspace-budget";
  const auto take = [&bytes](const std::string& given) {
    const std::optional<std::size_t> size = detail::parse_byte_size(given);
    if (!size)
      throw CLI::ValidationError(flag, '"' + given + "\" is not " + detail::byte_size_forms);
    bytes = *size;
  };
  const char* help = "Run oblong with this Options::workspace_budget, such as 4G";
  return app.add_option_function<std::string>(flag, take, help)->type_name("SIZE");
}

}  // namespace

Arguments parse_arguments(int argc, char** argv, const Ranks& ranks) {
  Arguments arguments;
  arguments.for_kokkos = {argv[0]};
  std::vector<char*> ours{argv[0]};
  for (int i = 1; i < argc; ++i) {
    if (std::string_view(argv[i]).rfind("--kokkos-", 0) == 0) {
      arguments.for_kokkos.emplace_back(argv[i]);
    } else {
      ours.push_back(argv[i]);
    }
  }

  CLI::App app{"Checks and times oblong::gemm beside KokkosBlas::gemm, cuBLAS and OpenBLAS.",
               "oblong_bench"};
  app.footer(
      "Without a suite or a shape, the headline suite runs; on a host back end it is shrunk.\n"
      "Under mpiexec or srun, every rank takes a GPU and runs each shape.\n"
      "Arguments that start with --kokkos- go to Kokkos.\n"
      "Exit status: 0, 1 if a result from oblong is wrong, 3 for a regression, 2 for any other "
      "error.");
  app.set_version_flag("--version", OBLONG_VERSION_STRING);
  Sources sources;
  std::vector<std::string> peers{"kokkos_kernels", "cublas", "openblas"};
  ShapeCells cells;
  // An empty path, as from a variable that is not set, must not pass for no option.
  const auto add_file = [&](const char* flag, auto& path, const char* help) {
    return app.add_option(flag, path, help)->type_name("FILE")->check([](const std::string& given) {
      return given.empty() ? "the path is empty" : "";
    });
  };
  CLI::Option* suites =
      app.add_option("--suite", sources.suites, "Suites to run, such as headline,ragged")
          ->delimiter(',');
  CLI::Option* shapes = add_file("--shapes", sources.shape_paths,
                                 "Shape files, logs, result files, or the output of rocblas-bench, "
                                 "hipblaslt-bench or cutlass_profiler");
  CLI::Option* csv = add_file("--csv", arguments.csv_path, "Save the results here");
  CLI::Option* report = add_file("--report", arguments.report_path, "Save them as one web page");
  CLI::Option* chart = add_file("--chart", arguments.chart_path, "Save the speed-up bars as SVG");
  CLI::Option* compare =
      add_file("--compare", sources.old_path,
               "List regressions against this result file, whose shapes run by default");
  app.add_option_function<double>(
         "--tolerance", [&](double percent) { sources.tolerance = percent / 100; },
         "The least slowdown that is a regression: 10 on a GPU, 25 on a CPU")
      ->type_name("PERCENT")
      ->check([](const std::string& given) {
        const double percent = number_in(given);
        return percent >= 0 && percent <= 1000 ? "" : given + " is no number from 0 to 1000";
      })
      ->needs(compare);
  CLI::Option* peer_list =
      app.add_option("--peers", peers, "The peers to run; by default all that were built in")
          ->delimiter(',')
          ->check(CLI::IsMember({"kokkos_kernels", "cublas", "openblas", "none"}));
  CLI::Option* plain = app.add_flag_callback(
      "--no-tensor-cores", [&] { arguments.settings.tensor_cores = false; },
      "Run oblong with Options::tensor_cores = false");
  Conditions& conditions = arguments.settings.conditions;
  CLI::Option* exact = app.add_flag("--exact-inputs", conditions.exact_inputs,
                                    "Run oblong with Options::exact_inputs = true");
  CLI::Option* budget = add_budget_option(app, conditions.workspace_budget);
  CLI::Option* data = add_data_option(app, conditions.data);
  CLI::Option* sustained = add_sustained_option(app, conditions.sustained_seconds);
  CLI::Option* one_shape = add_shape_options(app, cells)->excludes(suites, shapes);
  CLI::Option* from =
      add_file("--from", sources.saved_path, "Measure nothing: take the results from this file")
          ->excludes(shapes, one_shape, csv, peer_list, plain, exact, budget, data, sustained);
  CLI::Option* overhead =
      app.add_flag("--overhead", arguments.overhead, "Only time what a small call costs the host")
          ->excludes(suites, shapes, one_shape, csv, report, chart, compare, from, data, sustained);
  CLI::Option* tune =
      add_file("--tune", arguments.tune_path,
               "Only fit the planner to this device, and save the profile for OBLONG_PROFILE")
          ->excludes(suites, shapes, one_shape, csv, report, chart, compare, from, overhead,
                     peer_list, plain, exact, budget, data, sustained);
  app.add_option("--tune-seconds", arguments.tune_seconds,
                 "About how long that takes; 180 by default")
      ->type_name("SECONDS")
      ->check([](const std::string& given) {
        const double seconds = number_in(given);
        return seconds >= 1 && seconds <= 3600 ? "" : given + " is no number from 1 to 3600";
      })
      ->needs(tune);
  try {
    app.parse(static_cast<int>(ours.size()), ours.data());
  } catch (const CLI::ParseError& error) {
    // Only rank 0's standard output is open.
    const int status = app.exit(error, std::cout, ranks.rank() == 0 ? std::cerr : std::cout);
    arguments.exit_status = status == 0 ? 0 : 2;
    return arguments;
  }

  arguments.settings.kokkos_kernels = std::count(peers.begin(), peers.end(), "kokkos_kernels") > 0;
  arguments.settings.cublas = std::count(peers.begin(), peers.end(), "cublas") > 0;
  arguments.settings.openblas = std::count(peers.begin(), peers.end(), "openblas") > 0;
  // The library would take the variable's budget, so the rows must record it.
  if (conditions.workspace_budget == 0 && !*from)
    conditions.workspace_budget = detail::environment_budget();
  if (*one_shape) sources.one_shape = cells;
  read_sources(arguments, sources, ranks);
  return arguments;
}

}  // namespace oblong::bench
