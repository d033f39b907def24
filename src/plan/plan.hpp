// Chooses a kernel and its grid from the shape and the device.
#pragma once

#include <optional>

#include "plan/tiles.hpp"
#include "problem/problem.hpp"

namespace oblong::detail {

enum class Variant { none, scale, blocked, large_k, small_k };

/// The hardware that a kernel's main loop is written for.
enum class Engine { host_fma, gpu_fma, wgmma };

struct Device {
  const char* name;
  /// The best engine that the device can run and the library was built with.
  Engine engine;
  int multiprocessors;
};

/// A host is planned as this many processors whatever it has, so that the order of sums, and with
/// it the result, does not depend on the number of threads.
inline constexpr int host_multiprocessors = 64;

/// The most terms that one team sums into one result. Longer sums are cut into slices or passes,
/// which keeps a million positive terms within 2e-5.
inline constexpr int longest_run = 16384;

inline constexpr Index most_workspace_bytes = Index{32} << 20;

struct Request {
  Shape shape;
  Index scalar_bytes;
  bool tensor_cores = true;
  /// For tests: consider this variant only.
  std::optional<Variant> forced = std::nullopt;
};

struct Plan {
  Variant variant = Variant::none;
  Engine engine = Engine::host_fma;
  Tile tile{};
  int teams = 0;
  /// Small k: the tiles, one below the other, that a team streams past its panel.
  int tiles_per_panel = 1;
  /// Each pass sums up to `slices` runs of `slice_k` terms at once, and adds them into C.
  int slices = 1;
  int slice_k = 0;
  Index passes = 1;
  Index workspace_bytes = 0;
};

/// Empty if no kernel can take the request: its tiles outnumber a league, or the forced variant
/// does not fit.
std::optional<Plan> make_plan(const Request& request, const Device& device);

}  // namespace oblong::detail
