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

std::string px(double value) { return formatted("%.1f", value); }

std::string text(double x, double y, const char* anchor, const std::string& words,
                 const char* weight = "normal") {
  return element("text",
                 {{"x", px(x)}, {"y", px(y)}, {"text-anchor", anchor}, {"font-weight", weight}},
                 escaped(words)) +
         '\n';
}

std::string line(double x1, double y1, double x2, double y2, const char* colour) {
  return element(
             "line",
             {{"x1", px(x1)}, {"y1", px(y1)}, {"x2", px(x2)}, {"y2", px(y2)}, {"stroke", colour}}) +
         '\n';
}

std::string box(double x, double y, double across, double down, const char* colour) {
  return element("rect", {{"x", px(x)},
                          {"y", px(y)},
                          {"width", px(across)},
                          {"height", px(down)},
                          {"fill", colour}}) +
         '\n';
}

struct Mark {
  const char* colour;
  /// A ring leaves the dot of a contender that is just as fast in sight.
  bool is_ring = false;
};

std::string dot(double x, double y, const Mark& mark, const std::string& hint) {
  return element("circle",
                 {{"cx", px(x)},
                  {"cy", px(y)},
                  {"r", mark.is_ring ? "6.5" : "4"},
                  {"fill", mark.is_ring ? "none" : mark.colour},
                  {"fill-opacity", "0.8"},
                  {"stroke", mark.is_ring ? mark.colour : "none"},
                  {"stroke-width", "2"}},
                 element("title", {}, escaped(hint))) +
         '\n';
}

// On white, so that it reads on a dark page too.
std::string picture(double height, const std::string& title, const std::string& content) {
  return element("svg",
                 {{"xmlns", "http://www.w3.org/2000/svg"},
                  {"viewBox", "0 0 " + px(width) + " " + px(height)},
                  {"width", px(width)},
                  {"role", "img"},
                  {"aria-label", title},
                  {"font-family", "sans-serif"},
                  {"font-size", "13"},
                  {"fill", ink}},
                 '\n' + box(0, 0, width, height, "#fff") + content) +
         '\n';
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

LogAxis range_of(const Peer& peer, const std::vector<Result>& rows) {
  LogAxis range{0, 0, 1, 2};
  for (const Result& row : rows)
    if (row.*peer.figures) range.include(peer.speedup(row));
  return range;
}

// Peers that are about as fast share a scale, so that their bars can be compared by length.
LogAxis axis_of(const Peer& peer, const std::vector<Peer>& peers, const std::vector<Result>& rows,
                double left, double right) {
  const LogAxis own = range_of(peer, rows);
  LogAxis axis{left, right - 64};
  for (const Peer& other : peers) {
    const LogAxis range = range_of(other, rows);
    if (range.most > 4 * own.most || own.most > 4 * range.most) continue;
    axis.include(range.least);
    axis.include(range.most);
  }
  return axis;
}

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
    content += box(start, y + 4, end - start, 16, speedup >= 1 ? blue : orange) +
               text(end + 6, y + 16, "start", formatted(speedup < 10 ? "%.2fx" : "%.0fx", speedup));
  }
  return content;
}

double intensity(const Shape& shape) { return operations(shape) / least_bytes(shape); }
double teraflops(const Shape& shape, const Figures& figures) {
  return operations(shape) / figures.seconds / 1e12;
}
Mark mark_of(const Peer& peer) {
  return peer.figures == kokkos_kernels_peer.figures ? Mark{grey, true} : Mark{orange};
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
  double left = 0;
  for (const Result& row : rows) {
    const int letters = count_characters(shortened(row.shape.name, 30));
    left = std::max(left, std::min(28 + 7.5 * letters, 280.0));
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    content += text(left - 12, bars_top + bar_pitch * static_cast<double>(i) + 16, "end",
                    shortened(rows[i].shape.name, 30));
  }
  const double panel = (width - left) / static_cast<double>(peers.size());
  for (const Peer& peer : peers) {
    content += text(left, 46, "start", "Over " + label_of(peer, run.machine), "bold") +
               bars(peer, rows, axis_of(peer, peers, rows, left, left + panel));
    left += panel;
  }
  return picture(bars_top + bar_pitch * static_cast<double>(rows.size()) + 12, title, content);
}

std::string roofline_chart(const Run& run) {
  const double terabytes = run.machine.bytes_per_second / 1e12;
  LogAxis x{76, width - 16};
  LogAxis y{430, 56};
  std::array<double, 2> peaks{};  // in single and in double precision, if a row has it
  for (const Result& row : run.results) {
    if (!row.skipped.empty()) continue;
    const double peak = peak_rate(row.shape, run.machine) / 1e12;
    peaks.at(is_double(row.shape) ? 1 : 0) = peak;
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
  const double ridge = std::max(peaks[0], peaks[1]);
  content += line(x.from, y.at(x.least * terabytes), x.at(ridge / terabytes), y.at(ridge), ink);
  std::string limits = formatted("Limits: %.4g GB/s", terabytes * 1e3);
  for (const int precision : {0, 1}) {
    const double peak = peaks.at(precision);
    if (peak == 0) continue;
    content += line(x.at(peak / terabytes), y.at(peak), x.to, y.at(peak), ink);
    limits += formatted(precision == 0 ? ", single %.3g TFLOP/s" : ", double %.3g TFLOP/s", peak);
  }
  content += text(x.to, 20, "end", limits);

  double legend = x.from + 16;
  const auto add_dots = [&](const std::string& name, const Mark& mark, const auto& figures_of) {
    std::string dots;
    for (const Result& row : run.results) {
      const std::optional<Figures> figures = figures_of(row);
      if (!row.skipped.empty() || !figures || figures->wrong) continue;
      const double rate = teraflops(row.shape, *figures);
      dots += dot(x.at(intensity(row.shape)), y.at(rate), mark,
                  row.shape.name + ", " + name + formatted(": %.3g TFLOP/s", rate));
    }
    if (dots.empty()) return;
    content += dots + dot(legend, 40, mark, name) + text(legend + 12, 44, "start", name);
    legend += 36 + 7 * static_cast<double>(name.size());
  };
  for (const Peer& peer : all_peers) {
    add_dots(label_of(peer, run.machine), mark_of(peer),
             [&](const Result& row) { return row.*peer.figures; });
  }
  add_dots("oblong", Mark{blue}, [](const Result& row) { return row.oblong; });

  // The table's numbers, as far as they find room.
  std::vector<std::pair<double, double>> taken;
  for (std::size_t i = 0; i < run.results.size() && run.results.size() <= 20; ++i) {
    const Result& row = run.results[i];
    if (!row.skipped.empty() || row.oblong.wrong) continue;
    const std::pair place(x.at(intensity(row.shape)), y.at(teraflops(row.shape, row.oblong)));
    const auto collides = [&](const std::pair<double, double>& other) {
      return std::abs(other.first - place.first) < 20 && std::abs(other.second - place.second) < 13;
    };
    if (std::any_of(taken.begin(), taken.end(), collides)) continue;
    taken.push_back(place);
    content += text(place.first + 6, place.second + 10, "start", std::to_string(i + 1));
  }
  return picture(484, "Roofline of " + run.machine.device, content);
}

}  // namespace oblong::bench
