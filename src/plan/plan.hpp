// Chooses a kernel and its grid from the shape and the device.
#pragma once

#include <limits>
#include <oblong/detail/problem.hpp>
#include <oblong/options.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "plan/boxes.hpp"
#include "plan/simd.hpp"

namespace oblong::detail {

enum class Variant {
  none,
  scale,
  blocked,
  large_k,
  small_k,
  inner_product,
  update,
  vectors,
  small_batch,
  generic
};

/// The hardware that a kernel's main loop is written for.
enum class Engine { host_fma, gpu_fma, wgmma, dmma, hmma, simd };

constexpr bool splits_into_bf16(Engine engine) {
  return engine == Engine::wgmma || engine == Engine::hmma;
}
constexpr bool uses_tensor_cores(Engine engine) {
  return engine == Engine::dmma || splits_into_bf16(engine);
}

/// The kernels that a device takes. The two `bf16` lack those on FP64 tensor cores.
enum class Hardware { host, gpu, ampere_bf16, ampere, hopper_bf16, hopper };

constexpr bool takes_bf16(Hardware hardware) { return hardware > Hardware::gpu; }
constexpr bool takes_wgmma(Hardware hardware) { return hardware >= Hardware::hopper_bf16; }
constexpr bool takes_dmma(Hardware hardware) {
  return hardware == Hardware::ampere || hardware == Hardware::hopper;
}

struct Device {
  const char* name;
  /// The best that the device is and the library was built for.
  Hardware hardware;
  int multiprocessors;
  /// A host's widest vectors, and the threads that share its teams.
  Simd simd = Simd::none;
  int threads = 1;
  Limits limits = {};
};

/// A host is planned as this many processors whatever it has, so that the order of sums, and with
/// it the result, does not depend on the number of threads.
inline constexpr int host_multiprocessors = 64;

/// The most terms that one team sums into one result. Longer sums are cut into slices or passes,
/// which keeps a million positive terms within 2e-5.
inline constexpr int longest_run = 16384;

inline constexpr auto most_workspace_bytes = static_cast<Index>(max_workspace_bytes);

inline constexpr Index most_teams = std::numeric_limits<int>::max() / 2;

struct Request {
  Shape shape;
  ScalarKind scalar;
  bool tensor_cores = true;
  /// Whether neighbours along k are neighbours in memory.
  bool a_along_k = true, b_along_k = true;
  /// Whether C runs down its columns, and whether each line that it runs along starts a sector.
  bool c_down = false, c_aligned = true;
  /// Whether A's rows are B's columns, as in a Gram matrix.
  bool one_input = false;
  /// Whether C is the first columns of A.
  bool in_place = false;
  /// Whether neighbours in the batch are neighbours in memory.
  bool a_along_batch = false, b_along_batch = false, c_along_batch = false;
  /// Whether one matrix serves the whole batch.
  bool a_shared = false, b_shared = false;
  /// More than 1 if k is both levels of a product that adds its batch.
  Index runs = 1;
  /// Whether C mirrors, and the sums below its diagonal need not be right.
  bool upper_only = false;
  Index most_workspace = most_workspace_bytes;
};

inline bool is_interleaved(const Request& request) {
  return request.a_along_batch || request.b_along_batch || request.c_along_batch;
}

/// Of what the generic kernels need to know.
Request make_generic_request(const Lowered& product);
Request make_request(const Lowered& product, ScalarKind scalar, bool tensor_cores);

/// For a kernel that takes the product transposed.
inline Request as_swapped(Request request) {
  std::swap(request.shape.m, request.shape.n);
  std::swap(request.a_along_k, request.b_along_k);
  std::swap(request.a_along_batch, request.b_along_batch);
  std::swap(request.a_shared, request.b_shared);
  request.c_down = !request.c_down;
  return request;
}

/// Of one slice's partial sums.
inline Index slice_bytes(const Request& request) {
  const Shape& shape = request.shape;
  return shape.batch * shape.m * workspace_row_stride(shape.n) * bytes_of(request.scalar);
}

struct Plan {
  Variant variant = Variant::none;
  Engine engine = Engine::host_fma;
  Tile tile{};
  /// Which of the sizes that the kernel is compiled for.
  int size = 0;
  /// Whether the kernel takes the problem transposed. The tile is then of that.
  bool swapped = false;
  int teams = 0;
  /// Small k and update: the tiles, one below the other, that a team streams past its part of B.
  int tiles_per_panel = 1;
  /// Small k: the columns that neighbouring panels have in common; see Block.
  int seam = 0;
  /// Update: the teams that take turns at the strips of a block. Vectors: the threads that take
  /// turns along k.
  int crew = 1;
  /// Inner product: whether one strip serves as both A and B.
  bool one_input = false;
  /// Whether the kernel adds the batch, and takes all of k in one pass.
  bool in_runs = false;
  /// As in the request. With slices, their sum goes to both triangles.
  bool upper_only = false;
  /// As in the request.
  bool in_place = false;
  /// On a CPU: its vectors, and the columns of B that a team keeps at a time. The size is a
  /// SimdLoop.
  Simd simd = Simd::none;
  int block_n = 0;
  /// On a CPU: whether a pass is summed in scratch, and only then added to C.
  bool stages_c = false;
  /// On a CPU: the tiles and slices that a team takes, one after another.
  int parts_per_team = 1;
  /// Small batch: the matrices that a team takes, and the chunks of k in its ring.
  int matrices = 1, stages = 2;
  BoxOrder a_order{}, b_order{}, c_order{};
  /// Each pass sums up to `slices` runs of `slice_k` terms at once, and adds them into C.
  int slices = 1;
  int slice_k = 0;
  Index passes = 1;
  Index workspace_bytes = 0;
  /// Of the kernel that multiplies.
  Needs needs = {};
  /// By the planner's model, to rank plans.
  double nanoseconds = 0;
};

/// Empty if the tiles outnumber a league, if the device can launch no kernel that takes the
/// product, or if none can work in place on it.
std::optional<Plan> make_plan(const Request& request, const Device& device);

/// Every plan that make_plan chooses among, for a product that has terms.
std::vector<Plan> all_plans(const Request& request, const Device& device);

/// For the generic kernels, whose GenericWay is the plan's size. With a `sum_bytes` of 0, k is not
/// split.
Plan make_generic_plan(const Request& request, Index sum_bytes, const Device& device);

}  // namespace oblong::detail
