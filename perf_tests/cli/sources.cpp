#include "cli/sources.hpp"

#include <algorithm>

#include "cli/suites.hpp"
#include "io/files.hpp"
#include "io/result_file.hpp"
#include "io/shape_file.hpp"
#include "io/utf8.hpp"

namespace oblong::bench {
namespace {

using Paths = std::vector<std::string>;

bool is_one_of(const std::string& path, const Paths& others) {
  return std::any_of(others.begin(), others.end(),
                     [&](const std::string& other) { return is_same_file(path, other); });
}

// `renewed` may be replaced by the new results.
void check_outputs(const Arguments& arguments, const Sources& sources, const Paths& renewed) {
  Paths taken = sources.shape_paths;
  taken.insert(taken.end(), {sources.saved_path, sources.old_path});
  for (const std::string* path :
       {&arguments.csv_path, &arguments.report_path, &arguments.chart_path, &arguments.tune_path}) {
    const bool renews = path == &arguments.csv_path && is_one_of(*path, renewed);
    if (!renews && is_one_of(*path, taken))
      throw std::runtime_error(*path + " is named twice, and saving would lose what it holds");
    if (!path->empty()) check_can_save(*path);
    taken.push_back(*path);
  }
}

Run only_suites(Run run, const std::vector<std::string>& suites) {
  if (suites.empty()) return run;
  in_suites(shapes_of(run), suites);  // refuses an unknown one
  const auto unwanted = [&](const Result& result) {
    return std::count(suites.begin(), suites.end(), result.shape.suite) == 0;
  };
  run.results.erase(std::remove_if(run.results.begin(), run.results.end(), unwanted),
                    run.results.end());
  return run;
}

void check_some_peer_ran(const Run& run) {
  const auto ran = [&](const Peer& peer) { return !peer.rows_among(run.results).empty(); };
  if (std::none_of(all_peers.begin(), all_peers.end(), ran))
    throw std::runtime_error("--chart needs a peer, and none ran in these results");
}

void check_some_row_matches(const std::optional<Comparison>& comparison,
                            const std::vector<Result>& rows) {
  const auto is_known = [&](const Result& row) { return comparison->counterpart(row) != nullptr; };
  if (!comparison || std::any_of(rows.begin(), rows.end(), is_known)) return;
  const std::string mismatch = comparison->about_conditions(rows);
  throw SharedError("the file given to --compare has no time for any of these shapes" +
                    (mismatch.empty() ? "" : ". " + mismatch));
}

// Returns the result files all of whose rows will run again.
Paths read_inputs(Arguments& arguments, const Sources& sources, const Ranks& ranks) {
  const auto text_of = [&](const std::string& path) {
    std::string text;
    ranks.on_first([&] { text = read_file(path); });
    return ranks.gather(text).front();
  };
  std::vector<std::string> suites = sources.suites;
  std::transform(suites.begin(), suites.end(), suites.begin(), valid_utf8);
  Run old;
  if (const std::string& path = sources.old_path; !path.empty()) {
    old = parse_results(path, text_of(path));
    arguments.comparison.emplace(path, old, sources.tolerance);
  }
  if (const std::string& path = sources.saved_path; !path.empty()) {
    arguments.saved = only_suites(parse_results(path, text_of(path)), suites);
    check_some_row_matches(arguments.comparison, arguments.saved->results);
    if (!arguments.chart_path.empty()) check_some_peer_ran(*arguments.saved);
    return {};
  }

  Paths renewed;
  // A row that runs under other conditions is another measurement, and replaces none.
  const std::vector<Conditions> chosen{arguments.settings.conditions};
  if (sources.one_shape) {
    arguments.shapes = {parse_shape(*sources.one_shape)};
  } else if (!sources.shape_paths.empty()) {
    ShapeReader reader;
    for (const std::string& path : sources.shape_paths) {
      const std::string text = text_of(path);
      if (reader.read(path, text) != ShapeReader::Kind::results) continue;
      if (parse_conditions(path, text) == chosen) {
        renewed.push_back(path);
      } else {
        arguments.notes.push_back(path + ": it has rows of other conditions, and all run with " +
                                  description_of(chosen.front()));
      }
    }
    arguments.shapes = reader.shapes();
    for (const std::string& note : reader.notes()) arguments.notes.push_back(note);
  } else if (arguments.comparison) {
    arguments.shapes = shapes_of(old);
    if (conditions_of(old.results) == chosen) renewed = {sources.old_path};
  } else {
    arguments.shapes = standard_shapes();
    arguments.default_shapes = suites.empty();
    if (arguments.default_shapes) suites = {"headline"};
  }
  if (suites.empty()) return renewed;
  arguments.shapes = in_suites(arguments.shapes, suites);
  return {};
}

}  // namespace

void read_sources(Arguments& arguments, const Sources& sources, const Ranks& ranks) {
  Paths renewed;
  try {
    renewed = read_inputs(arguments, sources, ranks);
  } catch (const std::exception& error) {
    throw SharedError(error.what());
  }
  ranks.on_first([&] { check_outputs(arguments, sources, renewed); });
}

void check_comparable(const std::optional<Comparison>& comparison, const std::vector<Shape>& shapes,
                      const Conditions& conditions) {
  std::vector<Result> rows(shapes.size());
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    rows[i].shape = shapes[i];
    rows[i].conditions = conditions;
  }
  check_some_row_matches(comparison, rows);
}

}  // namespace oblong::bench
