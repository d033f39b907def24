#include "measure/bandwidth.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "arch/processor.hpp"
#include "measure/clock.hpp"
#include "measure/host.hpp"
#include "measure/limit.hpp"
#include "measure/vector_streams.hpp"

namespace oblong::bench {
namespace {

struct alignas(16) Words {
  std::uint64_t first, second;
};

struct Write {
  Words* data;
  KOKKOS_FUNCTION void operator()(int i) const {
    const std::uint64_t word = static_cast<std::uint64_t>(i) * 0x9e3779b97f4a7c15U;
    data[i] = {word, ~word};
  }
};

struct Read {
  static constexpr int streams = 4;
  Words* data;
  int stream_length;

  KOKKOS_FUNCTION void operator()(int i) const {
    std::uint64_t mixed = 0;
    for (int stream = 0; stream < streams; ++stream) {
      const Words words = data[i + stream * stream_length];
      mixed |= words.first ^ words.second;
    }
    // Never true of what Write stored, but the compiler must load to know.
    if (mixed == 0) data[i].first = 1;
  }
};

// The faster of reading and writing, over a buffer far larger than the caches.
double portable_bandwidth(double usable) {
  const double wanted = std::min(on_host ? 0x1p29 : 0x1p31, usable);
  const int stream_length = static_cast<int>(wanted / sizeof(Words) / Read::streams);
  const int count = stream_length * Read::streams;
  const Kokkos::View<Words*> buffer("bandwidth", count);
  const double write =
      time_alone([&] { Kokkos::parallel_for("oblong_bench::write", count, Write{buffer.data()}); });
  const double read = time_alone([&] {
    Kokkos::parallel_for("oblong_bench::read", stream_length, Read{buffer.data(), stream_length});
  });
  return static_cast<double>(count) * sizeof(Words) / std::min(read, write);
}

// Which is fastest differs between processors.
std::vector<Sweep> all_sweeps() {
  std::vector<Sweep> sweeps;
  for (const Access access : {Access::read, Access::write, Access::copy, Access::update}) {
    for (const int streams : {2, 8, 16}) {
      for (const bool prefetch : {false, true}) sweeps.push_back({access, streams, prefetch});
    }
  }
  return sweeps;
}

// Whatever else the host does only slows a sweep, so the best time counts. It is taken for chunks
// so short that some round gets through each without losing its core.
void measure_in_vectors(Machine& machine, detail::Simd simd, int threads, double bytes) {
  using Host = Kokkos::DefaultHostExecutionSpace;
  const int chunks = std::max(1, static_cast<int>(bytes / threads / 8e6));
  const auto lines = static_cast<std::int64_t>(bytes / sizeof(CacheLine) / threads / chunks);
  const Kokkos::View<CacheLine*, Host> buffer("bandwidth", lines * chunks * threads + lines_ahead);
  const Kokkos::View<std::uint64_t*, Host> results("bandwidth's results", threads);
  // Odd, so that the streams do not meet in the same sets of a cache.
  const auto length_of = [&](const Sweep& sweep) { return (lines / sweep.streams - 1) | 1; };
  const auto time_chunk = [&](const Sweep& sweep, int chunk) {
    const auto work = [&](int thread) {
      CacheLine* const data = buffer.data() + lines * chunks * thread + lines * chunk;
      detail::with_simd(simd, [&](auto vectors) {
        results(thread) = sweep_lines<decltype(vectors)::value>(sweep, data, length_of(sweep));
      });
    };
    const Kokkos::RangePolicy<Host> each_thread(0, threads);
    return time_by_wall([&] { Kokkos::parallel_for("oblong_bench::sweep", each_thread, work); }, 1);
  };

  const std::vector<Sweep> sweeps = all_sweeps();
  std::vector<std::vector<double>> best(
      sweeps.size(), std::vector<double>(chunks, std::numeric_limits<double>::infinity()));
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < sweeps.size(); ++i) {
      for (int chunk = 0; chunk < chunks; ++chunk)
        best[i][chunk] = std::min(best[i][chunk], time_chunk(sweeps[i], chunk));
    }
  }
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    const auto visited = static_cast<double>(length_of(sweeps[i]) * sweeps[i].streams);
    const double rate = visited * chunks * threads * sizeof(CacheLine) /
                        std::accumulate(best[i].begin(), best[i].end(), 0.0);
    machine.one_way_bytes_per_second = std::max(machine.one_way_bytes_per_second, rate);
    machine.bytes_per_second =
        std::max(machine.bytes_per_second, sweeps[i].access == Access::update ? 2 * rate : rate);
  }
}

}  // namespace

void measure_bandwidth(Machine& machine, int threads, double usable) {
  const detail::Simd simd = detail::widest_simd();
  if (on_host) machine.cache_bytes = cache_bytes_of(threads);
  if (!on_host || simd == detail::Simd::none) {
    machine.bytes_per_second = portable_bandwidth(usable);
    return;
  }
  const double wanted = machine.cache_bytes > 0 ? cache_reach * machine.cache_bytes : 0x1p29;
  const double least = 0x1p16 * threads;
  measure_in_vectors(machine, simd, threads, std::max(std::min(wanted, usable), least));
}

}  // namespace oblong::bench
