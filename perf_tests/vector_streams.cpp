// Compiled once for each instruction set; see arch/simd.hpp.
#include "vector_streams.hpp"

#include "arch/simd.hpp"

namespace oblong::bench {

template <detail::Simd Vectors>
std::uint64_t sweep_lines(const Sweep& sweep, CacheLine* data, std::int64_t length) {
  namespace simd = detail::OBLONG_SIMD;
  constexpr int lanes = simd::lanes<std::uint64_t>;
  constexpr int lines_ahead = 32;
  const auto [access, streams, prefetch] = sweep;
  simd::Vector<std::uint64_t> mixed{};
  for (std::int64_t i = 0; i < length; ++i) {
    for (int stream = 0; stream < streams; ++stream) {
      CacheLine* const line = data + stream * length + i;
      if (prefetch && i + lines_ahead < length) simd::prefetch_far(line + lines_ahead);
      const bool writes = access == Access::copy ? stream % 2 == 1 : access != Access::read;
      const bool reads = !writes || access == Access::update;
      OBLONG_SIMD_UNROLL
      for (int word = 0; word < 8; word += lanes) {
        if (reads) mixed ^= simd::load(line->words + word);
        if (writes) simd::store(line->words + word, mixed + static_cast<std::uint64_t>(i));
      }
    }
  }
  std::uint64_t all = 0;
  for (int lane = 0; lane < lanes; ++lane) all ^= mixed[lane];
  return all;
}

template std::uint64_t sweep_lines<detail::Simd::OBLONG_SIMD>(const Sweep&, CacheLine*,
                                                              std::int64_t);

}  // namespace oblong::bench
