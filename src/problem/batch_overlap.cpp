#include "problem/batch_overlap.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "problem/overlap.hpp"

namespace oblong::detail {
namespace {

using Clash = std::optional<std::pair<Member, Member>>;
using Iterator = std::vector<Member>::iterator;

// Some matrices whose address ranges hang together, with the outputs first.
class Cluster {
 public:
  Cluster(Iterator first, Iterator last, std::uintptr_t end, Index element_bytes)
      : begin_(reinterpret_cast<std::uintptr_t>(first->data)),
        end_(end),
        element_bytes_(element_bytes),
        first_(first),
        inputs_(std::partition(first, last, [](const Member& x) { return x.role == 'C'; })),
        last_(last) {}

  [[nodiscard]] Clash find_clash() const {
    // Matrices that interleave by the thousand are too many to compare in pairs.
    constexpr int few = 64;
    if (inputs_ - first_ > few) return by_marking();
    for (auto other = first_; other != last_; ++other) {
      if (const Clash clash = clash_with(other)) return clash;
    }
    return {};
  }

 private:
  [[nodiscard]] Grid grid_of(const Member& x) const {
    return {x.data, {x.rows, x.cols}, element_bytes_};
  }

  [[nodiscard]] Clash clash_with(Iterator other) const {
    for (auto output = first_; output != std::min(inputs_, other); ++output) {
      if (overlap(grid_of(*output), grid_of(*other))) return std::pair(*output, *other);
    }
    return {};
  }

  // One bit for each unit of memory, which is an element unless some lie askew.
  [[nodiscard]] Clash by_marking() const {
    Index unit = element_bytes_;
    for (auto x = first_; x != last_; ++x) unit = std::gcd(unit, offset_of(*x));
    const Index units = element_bytes_ / unit;
    std::vector<bool> written((end_ - begin_) / unit);
    for (auto x = first_; x != last_; ++x) {
      const auto [fast, slow] = std::minmax(
          x->rows, x->cols, [](const Axis& p, const Axis& q) { return p.stride < q.stride; });
      for (Index line = 0; line < slow.extent; ++line) {
        const Index start = offset_of(*x) / unit + line * slow.stride * units;
        for (Index i = 0; i < fast.extent; ++i) {
          for (Index part = 0; part < units; ++part) {
            auto bit = written[start + i * fast.stride * units + part];
            if (bit) return clash_with(x);
            if (x < inputs_) bit = true;
          }
        }
      }
    }
    return {};
  }

  [[nodiscard]] Index offset_of(const Member& x) const {
    return static_cast<Index>(reinterpret_cast<std::uintptr_t>(x.data) - begin_);
  }

  std::uintptr_t begin_, end_;
  Index element_bytes_;
  Iterator first_, inputs_, last_;
};

}  // namespace

Clash find_clash(std::vector<Member> members, Index element_bytes) {
  std::stable_sort(members.begin(), members.end(),
                   [](const Member& x, const Member& y) { return std::less()(x.data, y.data); });
  for (auto first = members.begin(); first != members.end();) {
    auto last = first;
    std::uintptr_t end = 0;
    do {
      end = std::max(end, end_of({last->data, {last->rows, last->cols}, element_bytes}));
    } while (++last != members.end() && reinterpret_cast<std::uintptr_t>(last->data) < end);
    if (const Clash clash = Cluster(first, last, end, element_bytes).find_clash()) return clash;
    first = last;
  }
  return {};
}

}  // namespace oblong::detail
