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

// Returns the result files all of whose rows will run again.
Paths read_inputs(Arguments& arguments, const Sources& sources, const Ranks& ranks) {
  const auto text_of = [&](const std::string& path) {
    std::string text;
    ranks.on_first([&] { text = read_file(path); });
    return ranks.gather(text).front();
  };
  std::vector<std::string> suites = sources.suites;
  std::transform(suites.begin(), suites.end(), suites.begin(), valid_utf8);
  std::vector<Shape> old_shapes;
  if (const std::string& path = sources.old_path; !path.empty()) {
    const Run old = parse_results(path, text_of(path));
    old_shapes = shapes_of(old);
    arguments.comparison.emplace(path, old, sources.tolerance);
  }
  if (const std::string& path = sources.saved_path; !path.empty()) {
    arguments.saved = only_suites(parse_results(path, text_of(path)), suites);
    check_comparable(arguments.comparison, shapes_of(*arguments.saved));
    if (!arguments.chart_path.empty()) check_some_peer_ran(*arguments.saved);
    return {};
  }

  Paths renewed;
  if (sources.one_shape) {
    arguments.shapes = {parse_shape(*sources.one_shape)};
  } else if (!sources.shape_paths.empty()) {
    ShapeReader reader;
    for (const std::string& path : sources.shape_paths) {
      if (reader.read(path, text_of(path)) == ShapeReader::Kind::results) renewed.push_back(path);
    }
    arguments.shapes = reader.shapes();
    arguments.notes = reader.notes();
  } else if (arguments.comparison) {
    arguments.shapes = old_shapes;
    renewed = {sources.old_path};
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

void check_comparable(const std::optional<Comparison>& comparison,
                      const std::vector<Shape>& shapes) {
  const auto is_known = [&](const Shape& shape) {
    return comparison->counterpart(shape) != nullptr;
  };
  if (comparison && std::none_of(shapes.begin(), shapes.end(), is_known))
    throw SharedError("the file given to --compare has no time for any of these shapes");
}

}  // namespace oblong::bench
