#include "report/report.hpp"

#include <sstream>

#include "io/text.hpp"
#include "report/charts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"

namespace oblong::bench {
namespace {

constexpr const char* head = R"(<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; background: #fff;
       max-width: 84rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; overflow-wrap: anywhere; }
h2 { font-size: 1.15rem; margin-top: 2.2rem; }
p, dl { max-width: 55rem; }
svg { max-width: 100%; height: auto; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .2rem 1.2rem; }
dt { color: #57606a; }
dd { margin: 0; overflow-wrap: anywhere; }
pre, .table { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .55rem; text-align: right; white-space: nowrap;
         border-bottom: 1px solid #dfe3e8; }
th { border-bottom-color: #1c2128; }
.words { text-align: left; }
.wrong { color: #b3261e; font-weight: bold; }
.figures { display: flex; flex-wrap: wrap; gap: 1rem; }
.figures div { background: #f3f5f7; padding: .7rem 1.1rem; border-radius: 6px; }
.figures b { display: block; font-size: 1.7rem; }
@media print { @page { size: landscape; } table { font-size: 9px; } }
</style>
)";

std::string paragraph(const std::string& words) { return element("p", {}, escaped(words)) + '\n'; }

std::string section(const std::string& title, const std::string& content) {
  return element("h2", {}, escaped(title)) + '\n' + content + '\n';
}

std::string printed(const std::string& text) {
  return element("pre", {}, escaped(text.substr(text.find_first_not_of('\n'))));
}

std::string key_figures(const Run& run) {
  const std::vector<Result>& results = run.results;
  const auto figure = [](const std::string& value, const std::string& words, const char* kind) {
    return element("div", {{"class", kind}}, element("b", {}, escaped(value)) + escaped(words));
  };
  std::string content;
  const std::vector<Conditions> all = conditions_of(results);
  for (const Conditions& conditions : all) {
    const std::string with = has_only_default(all) ? "" : " with " + description_of(conditions);
    for (const Peer& peer : all_peers) {
      const std::vector<Result> rows = peer.rows_among(rows_under(conditions, results));
      if (rows.empty()) continue;
      content += figure(formatted("%.2fx", mean_speedup(peer, rows)),
                        "over " + label_of(peer, run.machine) + ", geometric mean of " +
                            counted(static_cast<int>(rows.size()), "row") + with,
                        "mean");
    }
  }
  const auto ran = std::count_if(results.begin(), results.end(),
                                 [](const Result& result) { return result.skipped.empty(); });
  const auto wrong = count_wrong(results);
  content += figure(std::to_string(wrong > 0 ? wrong : ran) + " of " + std::to_string(ran),
                    wrong > 0 ? "results of oblong's are WRONG" : "results checked and right",
                    wrong > 0 ? "wrong" : "right");
  return element("div", {{"class", "figures"}}, content) + '\n';
}

std::string machine_list(const Machine& machine, const std::vector<Conditions>& conditions) {
  const std::string kokkos_kernels =
      machine.kokkos_kernels_version.empty()
          ? ""
          : label_of(kokkos_kernels_peer, machine) + ", version " + machine.kokkos_kernels_version;
  std::string content;
  for (const auto& [name, value] :
       {std::pair<const char*, std::string>("Device", machine.device),
        {"Conditions", has_only_default(conditions) ? "" : descriptions_of(conditions)},
        {"Limit", limit_of(machine)},
        {"Cache", machine.cache_bytes > 0 ? about_cache(machine) : ""},
        {"Ranks", job_of(machine)},
        {"oblong", machine.oblong_build.empty() ? machine.oblong_version : machine.oblong_build},
        {"Kokkos", machine.kokkos_version + " (" + machine.back_end + ")"},
        {"KK", kokkos_kernels},
        {"cuBLAS", machine.cublas_version},
        {"OpenBLAS", machine.openblas_version},
        {"Date", machine.date}}) {
    if (!value.empty()) content += element("dt", {}, name) + element("dd", {}, escaped(value));
  }
  return element("dl", {}, content);
}

std::string table(const Run& run) {
  const std::vector<Column> columns = columns_of(run.machine);
  const auto cells = [&](const char* tag, const std::vector<std::string>& texts) {
    std::string content;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      content +=
          element(tag, {{"class", columns[i].is_text ? "words" : "number"}}, escaped(texts[i]));
    }
    return content;
  };
  std::string rows;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    const Result& result = run.results[i];
    const std::vector<std::string> texts = cells_of(std::to_string(i + 1), result, run.machine);
    const std::string rest = std::to_string(columns.size() - texts.size() + 1);
    rows += element("tr", {{"class", result.oblong.wrong ? "wrong" : "right"}},
                    cells("td", texts) + element("td", {{"class", "words"}, {"colspan", rest}},
                                                 escaped(remark_on(result, run.machine)))) +
            '\n';
  }
  const std::string heading =
      element("tr", {}, cells("th", titles_of(columns)) + element("th", {}));
  return element("div", {{"class", "table"}},
                 element("table", {}, element("thead", {}, heading) + element("tbody", {}, rows)));
}

}  // namespace

std::string as_html(const Run& run, const std::string& comparison) {
  const std::string title =
      escaped("oblong " + run.machine.oblong_version + " on " + run.machine.device);
  std::string body = element("h1", {}, title) + '\n' + key_figures(run);
  if (!comparison.empty()) body += section("Against an earlier run", printed(comparison));
  body += section("Machine and versions", machine_list(run.machine, conditions_of(run.results)));

  const std::string bars = speedup_chart(run);
  body += section("Speed-up", bars.empty() ? paragraph("No peer ran.") : bars);
  if (const std::string roofline = roofline_chart(run); !roofline.empty()) {
    body += section("Roofline",
                    paragraph("The lines are the limits of memory and of arithmetic. A dot names "
                              "its row when you point at it. "
                              "Operands that fit a cache can lie above the slope, and with a "
                              "workspace budget double precision can lie above its peak.") +
                        roofline);
  }
  body +=
      section("Results", paragraph("A time is the median of up to nine samples, or in a sustained "
                                   "row the mean of all calls. An error is relative, in the "
                                   "Frobenius norm, against a product in twice the precision. " +
                                   (run.machine.ranks > 1 ? std::string(about_spread) : "")) +
                             table(run));
  std::ostringstream summary;
  print_summary(summary, run.results, run.machine);
  if (!summary.str().empty()) body += section("Summary", printed(summary.str()));
  return "<!DOCTYPE html>\n" +
         element("html", {{"lang", "en"}},
                 element("head", {}, head + element("title", {}, title)) + '\n' +
                     element("body", {}, body)) +
         '\n';
}

}  // namespace oblong::bench
