// The model of the variants for thin products. A team's steps follow one another, and only the
// other teams on its multiprocessor hide its waiting.
#include <algorithm>
#include <cmath>

#include "plan/model.hpp"

namespace oblong::detail {
namespace {

// A fit to the times of all plans on an H100; see docs/design.md. Times are in nanoseconds, and
// rates in bytes per nanosecond.
constexpr double instruction = 6.75;  // of a multiprocessor's tensor cores
constexpr double plain_copy = 117;    // of one element by one thread
constexpr double last_wave = 0.265;   // the share of a team's time in which the GPU drains

struct Demands {
  /// Of one team, and of all teams' traffic.
  double team, memory;
  /// For one product of the batch.
  double instructions;
};

Demands of_update(const Plan& plan, const StripTeam& team, const Request& request) {
  constexpr double memory_rate = 5440;
  constexpr double start = 1030;
  constexpr double resident_load = 467;
  constexpr double strip = 649;
  constexpr double copy = 8.38;
  constexpr double store = 7.02;  // in copies
  constexpr double turn = 139;
  constexpr double step = 32.9;
  constexpr double multiply_add = 53.7;
  constexpr double widening = 0.82;
  // A sector that two teams write counts so many times more, but less if it has just been read.
  constexpr double shared_sector = 9.57;
  constexpr double just_read = 0.541;
  // Teams that live longer drift apart, which matters less if A is many streams anyway.
  constexpr double drift = 0.204;
  constexpr double many_streams = 0.745;
  constexpr double cache_rate = 62700;
  // Unaligned copies pass through the first-level cache, which a fifth team's scratch takes away.
  constexpr double crowding = 1.42;

  const double m = real(request.shape.m);
  const double n = real(request.shape.n);
  const double k = real(request.shape.k);
  const double bytes = bytes_of(request.scalar);
  const double parts = is_complex_kind(request.scalar) ? 2 : 1;
  const double down = turns(m, plan.tile.m);
  const double across = turns(n, plan.tile.n);
  const double rows = m / down;
  const double cols = n / across;
  const double elements =
      rows * (k + cols * (plan.engine == Engine::dmma ? store : 1)) / team.threads;
  const double strips = std::min<double>(plan.tiles_per_panel, down);

  const double run = bytes * (request.c_down ? rows : across > 1 ? cols : rows * cols);
  const double writes =
      1 + (request.c_aligned
               ? 0
               : shared_sector * (request.in_place ? just_read : 1) * sector_bytes / run);
  const double memory =
      (input_elements(request) + output_elements(request) * writes) * bytes / memory_rate *
          (1 + drift * (request.a_along_k ? 1 : many_streams) * std::log2(plan.tiles_per_panel)) +
      real(request.shape.batch) * (across - 1) * m * k * bytes / cache_rate;
  if (plan.engine != Engine::dmma) {
    const double sums = turns(rows * turns(cols, 2) / 4, team.threads) * (k + 4) * parts * parts;
    return {start + resident_load * k * cols / team.threads / 2 +
                strips * (strip + plain_copy * elements + multiply_add * sums),
            memory, 0};
  }
  const double groups = turns(plan.tile.n * parts, 16);
  const double steps = turns(k * parts, 8);
  const double products = turns(turns(rows, 16), team.threads / 32.0 / (groups > 2 ? 4 : groups)) *
                          (turn + steps * step) * (is_single_kind(request.scalar) ? widening : 1);
  return {(start + resident_load * steps + strips * (strip + copy * elements + products)) *
              (team.per_multiprocessor > 4 && !request.c_aligned ? crowding : 1),
          memory, down * across * turns(rows, 16) * 2 * groups * steps};
}

Demands of_inner_product(const Plan& plan, const StripTeam& team, const Request& request) {
  constexpr double memory_rate = 4600;
  constexpr double start = 2710;
  constexpr double finish = 177;
  constexpr double strip = 3970;
  constexpr double copy = 2.31;
  constexpr double turn = 211;
  constexpr double product = 9.24;
  constexpr double multiply_add = 1.92;
  constexpr double single = 0.252;
  constexpr double signs = 1.67;
  // Each run of neighbours in memory costs so many bytes more.
  constexpr double per_run = 30.1;

  const double m = real(request.shape.m);
  const double n = real(request.shape.n);
  const double k = real(request.shape.k);
  const double bytes = bytes_of(request.scalar);
  const double parts = is_complex_kind(request.scalar) ? 2 : 1;
  const double down = turns(m, plan.tile.m);
  const double rows = m / down;
  const double across = turns(n, plan.tile.n);
  const double cols = n / across;
  const double strips = turns(plan.slice_k, plan.tile.k);
  const double length = plan.slice_k / strips;
  const double other_lines = plan.one_input ? 0 : cols;
  const double elements = (rows + other_lines) * length / team.threads;
  const double fixed = start + finish * rows * cols / team.threads;
  const double side = team.size;

  const double run = bytes * (request.a_along_k ? length : down > 1 ? rows : rows * length);
  const double memory = real(request.shape.batch) *
                        ((m + other_lines) * across * k / real(plan.passes) + m * n) * bytes /
                        memory_rate * (1 + per_run / run);
  if (plan.engine != Engine::dmma) {
    const double squares = turns(plan.tile.m, side) * turns(cols, side);
    const double sums =
        turns(length, std::floor(team.threads / squares)) * side * side * parts * parts;
    return {fixed + strips * (strip + plain_copy * elements + multiply_add * sums), memory, 0};
  }
  const int widest = std::max(plan.tile.m, plan.tile.n);
  const double folds = widest > 4 ? 1 : widest > 2 ? 2 : 8.0 / widest;
  const double steps =
      length * parts / 8 / folds * turns(plan.tile.m * parts, side) * turns(cols, side);
  const double per_step = side / 16 * turns(std::min(cols, side), 8);
  const double products = turns(steps, team.threads / 32.0) * (turn + per_step * product) *
                          (parts > 1 ? signs : 1) * (is_single_kind(request.scalar) ? single : 1);
  return {fixed + strips * (strip + copy * elements + products), memory,
          down * across * plan.slices * strips * steps * per_step};
}

Demands of_triangle(const Plan& plan, const StripTeam& team, const Request& request) {
  constexpr double memory_rate = 3530;
  constexpr double start = 3800;
  constexpr double step = 1570;

  const double steps = turns(real(triangle_steps(request)), plan.slices * (team.threads / 32.0));
  const double bytes = real(request.shape.m) * real(request.shape.k) * bytes_of(request.scalar);
  return {start + steps * step * team.size / 64, bytes / memory_rate, 0};
}

Demands of_vectors(const Plan& plan, const Request& request, const Device& device) {
  constexpr double memory_rate = 4770;
  constexpr double load_rate = 61.7;  // of one multiprocessor
  constexpr double start = 1390;
  constexpr double finish = 19;
  constexpr double round = 120;
  constexpr double column = 413;
  constexpr double per_run = 56.5;

  const double bytes = bytes_of(request.scalar);
  const double rows = real(request.shape.m) / turns(real(request.shape.m), plan.tile.m);
  const double across = turns(real(request.shape.n), plan.tile.n);
  const double sums = plan.tile.n * (is_complex_kind(request.scalar) ? 2 : 1);
  const double run = bytes * (request.a_along_k ? std::min(plan.crew, plan.slice_k) : rows);
  const double memory =
      (across * input_elements(request) / real(plan.passes) + output_elements(request)) * bytes /
      memory_rate * (1 + per_run / run);
  const double loading =
      turns(plan.teams, device.multiprocessors) * rows * plan.slice_k * bytes / load_rate;
  return {start + finish * plan.crew * plan.tile.n +
              turns(plan.slice_k, plan.tile.k) * (round + column * sums),
          overlapped(memory, loading), 0};
}

Demands demands_of(const Plan& plan, const StripTeam& team, const Request& request,
                   const Device& device) {
  if (plan.variant == Variant::vectors) return of_vectors(plan, request, device);
  if (plan.variant == Variant::update) return of_update(plan, team, request);
  const bool triangle = plan.engine == Engine::dmma && plan.size >= first_triangle;
  return (triangle ? of_triangle : of_inner_product)(plan, team, request);
}

// A host thread does one thing after another, and has no neighbours to wait for.
double on_host(const Plan& plan, const StripTeam& team, const Request& request,
               const Device& device) {
  const Tile& tile = plan.tile;
  const bool update = plan.variant == Variant::update;
  const double side = update ? 2 : team.size;
  const double terms = (update ? tile.m : turns(tile.m, side) * side) * turns(tile.n, side) * side *
                       (is_complex_kind(request.scalar) ? 4 : 1);
  const double each = update
                          ? plan.tiles_per_panel * (tile.m * (tile.k + tile.n) + terms * tile.k / 2)
                          : plan.slice_k * (tile.m + tile.n + terms / 2);
  const double start = update ? 300 : 6000;
  // The processors may be fewer than planned for, so only a long k is worth splitting.
  const double adding = 20000 + 160 * real(request.shape.m) * real(request.shape.n);
  return real(plan.passes) * (turns(plan.teams, device.multiprocessors) * (start + each) +
                              (plan.slices > 1 ? adding : 0));
}

}  // namespace

double modelled_nanoseconds(const Plan& plan, const StripTeam& team, const Request& request,
                            const Device& device) {
  const double scatter = scatter_nanoseconds(request, device);
  if (plan.engine == Engine::host_fma) return on_host(plan, team, request, device) + scatter;
  const Demands demands = demands_of(plan, team, request, device);
  const double batch = real(request.shape.batch);
  const double waves = real(plan.teams) / device.multiprocessors / team.per_multiprocessor;
  const double tensor_cores = batch * demands.instructions * instruction /
                              dmma_speed(device.hardware) / device.multiprocessors;
  const double busy =
      overlapped(overlapped(std::max(1.0, waves) * demands.team, tensor_cores), demands.memory);
  return real(plan.passes) * (busy + (waves > 1 ? last_wave * demands.team : 0) +
                              adding_nanoseconds(plan, Costs().adding, request)) +
         scatter;
}

}  // namespace oblong::detail
