#include "report/charts.hpp"

#include <cmath>
#include <limits>

#include "io/text.hpp"
#include "io/utf8.hpp"
#include "measure/limit.hpp"
#include "report/markup.hpp"

namespace oblong::bench {
namespace {

// Okabe and Ito's, which people with any common colour blindness tell apart.
constexpr const char* blue = "#0072b2";
constexpr const char* orange = "#d55e00";
constexpr const char* grey = "#8a8f98";
constexpr const char* ink = "#1c2128";
constexpr const char* faint = "#dfe3e8";
constexpr double width = 880;

std::string text(double x, double y, const char* anchor, const std::string& words,
                 const char* weight = "normal") {
  return formatted(R"(<text x="%.1f" y="%.1f" text-anchor="%s" font-weight="%s">%s</text>)", x, y,
                   anchor, weight, escaped(words).c_str()) +
         '\n';
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return formatted(R"(<line x1="%.1f" y1="%.1f" x2="%.1f" y2="%.1f" stroke="%s"></line>)", x1, y1,
                   x2, y2, colour) +
         '\n';
}

std::string rectangle(double x, double y, double across, double down, const char* colour) {
  return formatted(R"(<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"></rect>)", x, y,
                   across, down, colour) +
         '\n';
}

std::string dot(double x, double y, double radius, const char* colour, const std::string& hint) {
  return formatted(R"(<circle cx="%.1f" cy="%.1f" r="%g" fill="%s"><title>%s</title></circle>)", x,
                   y, radius, colour, escaped(hint).c_str()) +
         '\n';
}

// On white, so that it reads on a dark page too.
std::string picture(double height, const std::string& title, const std::string& content) {
  return formatted(
             R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.1f %.1f" width="%.1f")"
             R"( role="img" aria-label="%s" font-family="sans-serif" font-size="13" fill="%s">)",
             width, height, width, escaped(title).c_str(), ink) +
         '\n' + rectangle(0, 0, width, height, "#fff") + content + "</svg>\n";
}

struct LogAxis {
  double from, to;  // in pixels
  double least = std::numeric_limits<double>::infinity(), most = 0;

  void include(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  [[nodiscard]] double at(double value) const {
    return from + (to - from) * std::log(value / least) / std::log(most / least);
  }
  /// Powers of ten, and over a short range their doubles and halves too.
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    const double decades = std::log10(most / least);
    for (int power = -30; power <= 30; ++power) {
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10, power);
        if (value >= least && value <= most && (factor == 1 || decades < 2))
          values.push_back(value);
      }
    }
    return values;
  }
};

std::string shortened(const std::string& name, int most) {
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (starts_character(name[i]) && most-- == 0) return name.substr(0, i) + "...";
  }
  return name;
}

constexpr double bars_top = 72, bar_pitch = 24;

std::string bars(const Peer& peer, const std::vector<Result>& rows, const LogAxis& axis) {
  const double bottom = bars_top + bar_pitch * static_cast<double>(rows.size());
  std::string content;
  for (const double tick : axis.ticks()) {
    const double x = axis.at(tick);
    content += line(x, bars_top - 2, x, bottom, tick == 1 ? ink : faint) +
               text(x, bars_top - 7, "middle", formatted("%gx", tick));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!(rows[i].*peer.figures)) continue;
    const double y = bars_top + bar_pitch * static_cast<double>(i);
    if (rows[i].oblong.wrong) {
      content += text(axis.at(1) + 6, y + 16, "start", "oblong is wrong", "bold");
      continue;
    }
    const double speedup = peer.speedup(rows[i]);
    const double start = axis.at(std::min(speedup, 1.0));
    const double end = axis.at(std::max(speedup, 1.0));
    content += rectangle(start, y + 4, end - start, 16, speedup >= 1 ? blue : orange) +
               text(end + 6, y + 16, "start", formatted(speedup < 10 ? "%.2fx" : "%.0fx", speedup));
  }
  return content;
}

double intensity(const Shape& shape) { return operations(shape) / least_bytes(shape); }
double teraflops(const Shape& shape, const Figures& figures) {
  return operations(shape) / figures.seconds / 1e12;
}

std::string grid(const LogAxis& x, const LogAxis& y) {
  std::string content;
  for (const double tick : x.ticks()) {
    content += line(x.at(tick), y.from, x.at(tick), y.to, faint) +
               text(x.at(tick), y.from + 18, "middle", formatted("%g", tick));
  }
  for (const double tick : y.ticks()) {
    content += line(x.from, y.at(tick), x.to, y.at(tick), faint) +
               text(x.from - 8, y.at(tick) + 4, "end", formatted("%g", tick));
  }
  return content + line(x.from, y.from, x.to, y.from, grey) +
         line(x.from, y.from, x.from, y.to, grey) + text(x.from - 8, y.to - 12, "end", "TFLOP/s") +
         text((x.from + x.to) / 2, y.from + 40, "middle", "Operations per byte");
}

}  // namespace

std::string speedup_chart(const Run& run) {
  std::vector<Peer> peers;
  for (const Peer& peer : all_peers)
    if (!peer.rows_among(run.results).empty()) peers.push_back(peer);
  if (peers.empty()) return "";
  std::vector<Result> rows;
  for (const Result& result : run.results) {
    const auto ran = [&](const Peer& peer) { return (result.*peer.figures).has_value(); };
    if (std::any_of(peers.begin(), peers.end(), ran)) rows.push_back(result);
  }

  const std::string title = "Speed-up of oblong on " + run.machine.device;
  std::string content = text(12, 22, "start", title + ", on a logarithmic scale");
  const std::vector<Conditions> all = conditions_of(rows);
  // Conditions are too long for a label, so a mark points to a line below the bars.
  const auto mark_of = [&](const Conditions& conditions) {
    const auto number = std::find(all.begin(), all.end(), conditions) - all.begin() + 1;
    return all.size() == 1 ? "" : " [" + std::to_string(number) + "]";
  };
  const auto label = [&](const Result& row) {
    return shortened(row.shape.name, 30) + mark_of(row.conditions);
  };
  double left = 0;
  for (const Result& row : rows) {
    const int letters = count_characters(label(row));
    left = std::max(left, 28 + 7.5 * letters);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    content +=
        text(left - 12, bars_top + bar_pitch * static_cast<double>(i) + 16, "end", label(rows[i]));
  }
  // All peers share one scale, so that their bars can be compared by length.
  LogAxis axis{0, 0, 1, 2};
  for (const Peer& peer : peers) {
    for (const Result& row : rows)
      if (row.*peer.figures) axis.include(peer.speedup(row));
  }
  const double panel = (width - left) / static_cast<double>(peers.size());
  for (const Peer& peer : peers) {
    axis.from = left;
    axis.to = left + panel - 64;
    content += text(left, 46, "start", "Over " + label_of(peer, run.machine), "bold") +
               bars(peer, rows, axis);
    left += panel;
  }
  double bottom = bars_top + bar_pitch * static_cast<double>(rows.size());
  if (!has_only_default(all)) {
    for (const Conditions& conditions : all) {
      bottom += bar_pitch;
      content += text(12, bottom, "start",
                      "Conditions" + mark_of(conditions) + ": " + description_of(conditions));
    }
  }
  return picture(bottom + 12, title, content);
}

std::string roofline_chart(const Run& run) {
  const double terabytes = run.machine.bytes_per_second / 1e12;
  LogAxis x{76, width - 16};
  LogAxis y{430, 56};
  constexpr std::array precisions{"single", "double", "half"};
  std::array<double, precisions.size()> peaks{};  // if a row has it
  for (const Result& row : run.results) {
    if (!row.skipped.empty()) continue;
    const double peak = peak_rate(row.shape, run.machine) / 1e12;
    peaks.at(is_double(row.shape) ? 1 : has_16_bit_inputs(row.shape) ? 2 : 0) = peak;
    for (const double value : {intensity(row.shape), peak / terabytes}) {
      x.include(value / 2);
      x.include(value * 2);
    }
    y.include(peak);
    y.include(teraflops(row.shape, row.oblong));
    for (const Peer& peer : all_peers)
      if (row.*peer.figures) y.include(teraflops(row.shape, *(row.*peer.figures)));
  }
  if (x.most == 0) return "";
  y.least = std::min(y.least / 1.5, x.least * terabytes);
  y.most *= 1.6;

  std::string content = grid(x, y);
  const double ridge = *std::max_element(peaks.begin(), peaks.end());
  content += line(x.from, y.at(x.least * terabytes), x.at(ridge / terabytes), y.at(ridge), ink);
  std::string limits = formatted("Limits: %.4g GB/s", terabytes * 1e3);
  for (const int precision : {0, 1, 2}) {
    const double peak = peaks.at(precision);
    if (peak == 0) continue;
    content += line(x.at(peak / terabytes), y.at(peak), x.to, y.at(peak), ink);
    limits += formatted(", %s %.3g TFLOP/s", precisions.at(precision), peak);
  }
  content += text(x.to, 20, "end", limits);

  double legend = x.from + 16;
  // Each contender's dots are smaller than the last one's, so that equal rates all stay in sight.
  double radius = 7;
  const auto add_dots = [&](const std::string& name, const char* colour, const auto& figures_of) {
    std::string dots;
    for (const Result& row : run.results) {
      const std::optional<Figures> figures = figures_of(row);
      if (!row.skipped.empty() || !figures || figures->wrong) continue;
      const double rate = teraflops(row.shape, *figures);
      dots += dot(x.at(intensity(row.shape)), y.at(rate), radius, colour,
                  row.shape.name + ", " + name + formatted(": %.3g TFLOP/s", rate) +
                      (is_default(row.conditions) ? "" : ", " + description_of(row.conditions)));
    }
    if (dots.empty()) return;
    content += dots + dot(legend, 40, radius, colour, name) + text(legend + 12, 44, "start", name);
    legend += 36 + 7 * static_cast<double>(name.size());
    radius -= 1.5;
  };
  for (const Peer& peer : all_peers) {
    add_dots(label_of(peer, run.machine),
             peer.figures == kokkos_kernels_peer.figures ? grey : orange,
             [&](const Result& row) { return row.*peer.figures; });
  }
  add_dots("oblong", blue, [](const Result& row) { return row.oblong; });
  return picture(484, "Roofline of " + run.machine.device, content);
}

}  // namespace oblong::bench
