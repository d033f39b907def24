#include <algorithm>
#include <csignal>
#include <exception>
#include <iostream>
#include <sstream>

#include "cli/arguments.hpp"
#include "cli/run.hpp"
#include "io/files.hpp"
#include "io/result_file.hpp"
#include "io/utf8.hpp"
#include "measure/ranks.hpp"
#include "report/charts.hpp"
#include "report/report.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "runtime/launcher.hpp"

namespace oblong::bench {
namespace {

enum Status { fine, wrong_result, error, regression };

void say(const std::string& message) { std::cerr << "oblong_bench: " + valid_utf8(message) + '\n'; }

bool saves_files(const Arguments& arguments) {
  return !(arguments.csv_path + arguments.report_path + arguments.chart_path + arguments.tune_path)
              .empty();
}

void print_table(const Run& run) {
  Table table(std::cout, run.machine, shapes_of(run), conditions_of(run.results));
  for (const Result& result : run.results) table.add(result);
}

// One file that cannot be saved does not cost the others.
void save(const Arguments& arguments, const Run& run, const std::string& comparison) {
  std::string errors;
  const auto save_as = [&](const std::string& path, const std::function<std::string()>& text) {
    try {
      if (!path.empty()) save_file(path, text());
    } catch (const std::exception& thrown) {
      errors += (errors.empty() ? "" : "\n") + std::string(thrown.what());
    }
  };
  save_as(arguments.csv_path, [&] { return as_csv(run); });
  save_as(arguments.report_path, [&] { return as_html(run, comparison); });
  save_as(arguments.chart_path, [&] {
    std::string chart = speedup_chart(run);
    if (chart.empty()) throw std::runtime_error("no peer ran, so there is no chart to save");
    return chart;
  });
  if (!errors.empty()) throw std::runtime_error(errors);
}

Status conclude(const Arguments& arguments, const Run& run, const Ranks& ranks) {
  print_summary(std::cout, run.results, run.machine);
  std::ostringstream comparison;
  if (arguments.comparison) arguments.comparison->print(comparison, run);
  std::cout << comparison.str() << std::flush;
  ranks.on_first([&] { save(arguments, run, comparison.str()); });

  if (const auto wrong = count_wrong(run.results); wrong > 0) {
    if (ranks.rank() == 0) say("oblong's result is wrong in " + std::to_string(wrong) + " row(s)");
    return wrong_result;
  }
  const auto regressed = [&](const Result& result) {
    return arguments.comparison && arguments.comparison->is_regression(result);
  };
  return std::any_of(run.results.begin(), run.results.end(), regressed) ? regression : fine;
}

// Ranks that know nothing of each other can each print a table, but would save over one another.
void check_launcher(const Arguments& arguments, const Ranks& ranks) {
  const std::string rank = detail::launcher_rank();
  if (ranks.count() > 1 || rank.find_first_not_of('0') == std::string::npos) return;
  const std::string fault =
      "rank " + rank + " cannot reach the others, since " +
      (OBLONG_HAS_MPI != 0
           ? "the launcher does not suit this MPI; with srun, set SLURM_MPI_TYPE"
           : "this build has no MPI; it needs OBLONG_ENABLE_MPI=ON or Spack's +mpi");
  if (saves_files(arguments)) throw std::runtime_error(fault);
  say(fault);
}

// MPI is started only where it is needed, since on some login nodes it cannot be.
int obey(const Arguments& arguments, Ranks& ranks) {
  if (arguments.exit_status) return *arguments.exit_status;
  check_launcher(arguments, ranks);
  if (ranks.rank() == 0) std::for_each(arguments.notes.begin(), arguments.notes.end(), say);
  // A reader that leaves early, as head does, must not cost the files.
  if (saves_files(arguments)) std::signal(SIGPIPE, SIG_IGN);
  if (arguments.saved) {
    print_table(*arguments.saved);
    return conclude(arguments, *arguments.saved, ranks);
  }
  const std::vector<Shape>& shapes = arguments.shapes;
  if (ranks.count() == 1 && std::any_of(shapes.begin(), shapes.end(), is_distributed))
    ranks = Ranks::start();
  const std::optional<Run> run = run_benchmark(arguments, ranks);
  return run ? conclude(arguments, *run, ranks) : fine;
}

int run(int argc, char** argv) {
  Ranks ranks = detail::is_launched() ? Ranks::start() : Ranks();
  if (ranks.rank() > 0) std::cout.setstate(std::ios::failbit);
  try {
    const int status = obey(parse_arguments(argc, argv, ranks), ranks);
    if (ranks.rank() > 0 || std::cout.flush()) return status;
    say("cannot write to standard output, so what was printed is incomplete");
    if (status == wrong_result) return status;
  } catch (const SharedError& shared) {
    if (ranks.rank() == 0) say(shared.what());
  } catch (const std::exception& own) {
    say((ranks.count() > 1 ? "rank " + std::to_string(ranks.rank()) + ": " : "") + own.what());
    if (ranks.count() > 1) abort_other_ranks(error);
  }
  return error;
}

}  // namespace
}  // namespace oblong::bench

int main(int argc, char** argv) {
  const int status = oblong::bench::run(argc, argv);
  oblong::bench::end_mpi();
  return status;
}
