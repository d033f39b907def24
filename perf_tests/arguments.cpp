#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string_view>

#include "shape_file.hpp"
#include "suites.hpp"

namespace oblong::bench {
namespace {

// Returns --m, which every other option of the one shape needs.
CLI::Option* add_shape_options(CLI::App& app, ShapeCells& cells) {
  auto& [name, suite, type, layout, op, m, n, k, batch, beta, tiny, calls, call, order, shared] =
      cells;
  const auto add = [&](const char* flag, std::string& cell, const char* kind, const char* help) {
    return app.add_option(flag, cell, help)->type_name(kind)->group("One shape");
  };
  CLI::Option* rows = add("--m", m, "INT", "Rows of C");
  rows->needs(add("--n", n, "INT", "Columns of C")->needs(rows));
  rows->needs(add("--k", k, "INT", "The inner dimension")->needs(rows));
  add("--type", type, "TEXT", "float (the default), double, cfloat or cdouble")->needs(rows);
  add("--layout", layout, "TEXT", "Of all three Views: right (the default) or left")->needs(rows);
  add("--op", op, "TEXT", "The two modes, such as TN; NN by default")->needs(rows);
  add("--beta", beta, "NUMBER", "0 by default")->needs(rows);
  add("--tiny", tiny, "NUMBER", "A value to put in every tile, such as 1e-36")->needs(rows);
  add("--call", call, "TEXT",
      "oblong's: gemm (the default), gram, in_place, mode_product, mode_gram or team")
      ->needs(rows);
  add("--batch", batch, "INT", "The number of products; 1 by default")->needs(rows);
  add("--order", order, "TEXT", "Of a batch: contiguous (the default) or interleaved")->needs(rows);
  add("--shared", shared, "TEXT", "The input that a batch shares: none (the default), a or b")
      ->needs(rows);
  return rows;
}

}  // namespace

Arguments parse_arguments(int argc, char** argv) {
  Arguments arguments;
  arguments.for_kokkos = {argv[0]};
  std::vector<char*> ours{argv[0]};
  for (int i = 1; i < argc; ++i) {
    const bool for_kokkos = std::string_view(argv[i]).rfind("--kokkos-", 0) == 0;
    (for_kokkos ? arguments.for_kokkos : ours).push_back(argv[i]);
  }

  CLI::App app{"Checks and times oblong::gemm beside KokkosBlas::gemm, cuBLAS and OpenBLAS.",
               "oblong_bench"};
  app.footer(
      "Without a suite or a shape, the headline suite runs; on a host back end it is shrunk.\n"
      "Arguments that start with --kokkos- go to Kokkos.\n"
      "Exit status: 0, 1 if a result from oblong is wrong, 2 for any other error.");
  app.set_version_flag("--version", OBLONG_VERSION);
  std::vector<std::string> suites;
  std::string path;
  std::vector<std::string> peers{"kokkos_kernels", "cublas", "openblas"};
  ShapeCells cells;
  CLI::Option* suite_option =
      app.add_option("--suite", suites, "Suites to run, such as headline,ragged")->delimiter(',');
  CLI::Option* file_option =
      app.add_option("--shapes", path, "A shape file or result file to run")->type_name("FILE");
  CLI::Option* csv_option =
      app.add_option("--csv", arguments.csv_path, "Save the results here")->type_name("FILE");
  app.add_option("--peers", peers, "The peers to run; by default all that were built in")
      ->delimiter(',')
      ->check(CLI::IsMember({"kokkos_kernels", "cublas", "openblas", "none"}));
  app.add_flag_callback(
      "--no-tensor-cores", [&] { arguments.settings.tensor_cores = false; },
      "Run oblong with Options::tensor_cores = false");
  CLI::Option* one_shape =
      add_shape_options(app, cells)->excludes(suite_option)->excludes(file_option);
  app.add_flag("--overhead", arguments.overhead, "Only time what a small call costs the host")
      ->excludes(suite_option, file_option, one_shape, csv_option);
  try {
    app.parse(static_cast<int>(ours.size()), ours.data());
  } catch (const CLI::ParseError& error) {
    arguments.exit_status = app.exit(error) == 0 ? 0 : 2;
    return arguments;
  }

  arguments.settings.kokkos_kernels = std::count(peers.begin(), peers.end(), "kokkos_kernels") > 0;
  arguments.settings.cublas = std::count(peers.begin(), peers.end(), "cublas") > 0;
  arguments.settings.openblas = std::count(peers.begin(), peers.end(), "openblas") > 0;
  if (*one_shape) {
    arguments.shapes = {parse_shape(cells)};
    return arguments;
  }
  arguments.shapes = *file_option ? read_shapes(path) : standard_shapes();
  arguments.default_shapes = !*file_option && suites.empty();
  if (arguments.default_shapes) suites = {"headline"};
  if (!suites.empty()) arguments.shapes = in_suites(arguments.shapes, suites);
  return arguments;
}

}  // namespace oblong::bench
