// Compiled once for each instruction set; see arch/simd.hpp.
#include "measure/vector_streams.hpp"

#include "arch/simd.hpp"

namespace oblong::bench {
namespace {

namespace simd = detail::OBLONG_SIMD;
using Words = simd::Vector<std::uint64_t>;
constexpr int lanes = simd::lanes<std::uint64_t>;

template <bool Reads, bool Writes, bool Prefetch>
OBLONG_SIMD_INLINE void visit(CacheLine* line, Words& mixed) {
  if constexpr (Prefetch) simd::prefetch_far(line + lines_ahead);
  OBLONG_SIMD_UNROLL
  for (int word = 0; word < 8; word += lanes) {
    if constexpr (Reads) mixed += simd::load(line->words + word);
    if constexpr (Writes) simd::store(line->words + word, mixed);
  }
}

// A core looks only so many instructions ahead, so every branch in here would cost bandwidth.
template <Access How, bool Prefetch>
Words sweep_as(int streams, CacheLine* data, std::int64_t length) {
  constexpr bool updates = How == Access::update;
  Words mixed = Words{} + static_cast<std::uint64_t>(length);
  const std::int64_t end = streams * length;
  for (std::int64_t i = 0; i < length; ++i) {
    for (std::int64_t at = i; at < end; at += 2 * length) {
      visit<How != Access::write, How == Access::write || updates, Prefetch>(data + at, mixed);
      visit<How == Access::read || updates, How != Access::read, Prefetch>(data + at + length,
                                                                           mixed);
    }
  }
  return mixed;
}

template <Access How>
Words sweep_as(const Sweep& sweep, CacheLine* data, std::int64_t length) {
  return sweep.prefetch ? sweep_as<How, true>(sweep.streams, data, length)
                        : sweep_as<How, false>(sweep.streams, data, length);
}

}  // namespace

template <detail::Simd Vectors>
std::uint64_t sweep_lines(const Sweep& sweep, CacheLine* data, std::int64_t length) {
  Words mixed{};
  if (sweep.access == Access::read) mixed = sweep_as<Access::read>(sweep, data, length);
  if (sweep.access == Access::write) mixed = sweep_as<Access::write>(sweep, data, length);
  if (sweep.access == Access::copy) mixed = sweep_as<Access::copy>(sweep, data, length);
  if (sweep.access == Access::update) mixed = sweep_as<Access::update>(sweep, data, length);
  std::uint64_t all = 0;
  for (int lane = 0; lane < lanes; ++lane) all ^= mixed[lane];
  return all;
}

template std::uint64_t sweep_lines<detail::Simd::OBLONG_SIMD>(const Sweep&, CacheLine*,
                                                              std::int64_t);

}  // namespace oblong::bench
