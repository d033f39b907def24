#include "measure/measure.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "io/text.hpp"
#include "measure/clock.hpp"
#include "measure/distributed.hpp"
#include "measure/machine.hpp"
#include "measure/our_call.hpp"
#include "measure/over_ranks.hpp"
#include "measure/sustained.hpp"
#include "peers/peers.hpp"

namespace oblong::bench {
namespace {

double bytes_needed(const Shape& shape, Data data) {
  if (is_variable(shape)) return VariableOperands::bytes_needed(shape);
  return is_block_call(shape) ? BlockOperands::bytes_needed(shape)
                              : Operands::bytes_needed(shape, data);
}

std::string needs_memory(const Shape& shape, Data data) {
  return formatted("needs %.4g GB", bytes_needed(shape, data) / 1e9);
}

std::string reason_to_skip(const Shape& shape, const Settings& settings, int ranks) {
  if (is_distributed(shape) && OBLONG_HAS_MPI == 0) return "this build has no MPI";
  if (shape.ranks > ranks) return "this run has " + counted(ranks, "rank");
  if (shape.type == "other") return "the benchmark does not have these scalars";
  if (std::string obstacle = is_mixed(shape) ? obstacle_in_mix(shape) : ""; !obstacle.empty())
    return obstacle;
  if (shape.batch != 1 && (shape.call == "gram" || shape.call == "in_place"))
    return shape.call + " takes no batch";
  if (operations(shape) == 0) return "an empty product has nothing to time";
  const Data data = settings.conditions.data;
  if (has_16_bit_inputs(shape) && (data == Data::lognormal || data == Data::wide))
    return "such data would overflow 16 bits";
  // Each call's result is the next one's input, and only a few calls on uniform data keep its size.
  if (shape.call == "in_place" &&
      (data != Data::uniform || settings.conditions.sustained_seconds > 0))
    return "repeated in_place calls would overflow or underflow under these conditions";
  if (is_block_call(shape) && data != Data::uniform)
    return shape.call + " has an orthonormal basis for its data, so --data does not apply";
  if (shape.call == "orthonormalize" && shape.m < shape.k + shape.n)
    return "more columns than rows cannot be orthonormal";
  // The rest is for the contenders' workspaces.
  const double usable = 0.95 * free_bytes() / settings.memory_sharers;
  if (bytes_needed(shape, data) > usable) {
    return needs_memory(shape, data) +
           formatted(" of memory, and %.4g GB can be had", usable / 1e9);
  }
  return "";
}

template <class Given>
Errors check(const Given& operands, const Call& call) {
  operands.reset_c();
  call();
  return operands.errors_of_c();
}

Errors check(const BlockOperands& operands, const Call& call) {
  operands.reset();
  call();
  return operands.errors();
}

// Columns can be no nearer to orthonormal than the basis is.
double unit_roundoff(const Shape& shape) {
  const Kinds kinds = kinds_in(shape.type);
  return bench::unit_roundoff(shape.call == "orthonormalize" ? kinds.a : kinds.sum);
}

// Of a C of 16 bits, whose old value is rounded too.
double output_roundoff(const Shape& shape) {
  const ScalarKind c = kinds_in(shape.type).c;
  return is_16_bit(c) ? 2 * bench::unit_roundoff(c) : 0;
}

// The worst case is capped, since at millions of rows it would pass nearly anything in float.
double usual_block_bound(const Shape& shape) {
  const auto terms = static_cast<double>(shape.k + shape.n + shape.m);
  return std::min((100 + 4 * terms) * unit_roundoff(shape), 0.01);
}

// orthonormalize's promise holds up to a million rows. An update adds its rows in blocks, so their
// roundings grow no faster than the square root of their number.
double our_block_bound(const Shape& shape) {
  const auto rows = static_cast<double>(shape.m);
  const double roundings =
      shape.call == "orthonormalize"
          ? 100 * std::max(1.0, rows / 1e6)
          : 100 + 4 * (static_cast<double>(shape.k + shape.n) + std::sqrt(rows));
  return roundings * unit_roundoff(shape);
}

double terms(const Shape& shape) {
  return static_cast<double>(shape.k) * static_cast<double>(is_gram(shape) ? shape.batch : 1) +
         shape.ranks;
}

bool has_positive_terms(const Result& result) {
  const Data data = result.conditions.data;
  return data == Data::uniform || (data == Data::lognormal && !is_complex(result.shape));
}

std::vector<Timing> time_each(const std::vector<Call>& calls, const Clock& clock,
                              const Settings& settings) {
  const double seconds = settings.conditions.sustained_seconds;
  if (seconds == 0) return time_interleaved(calls, clock);
  std::vector<Timing> timings(calls.size());
  std::transform(calls.begin(), calls.end(), timings.begin(),
                 [&](const Call& call) { return time_sustained(call, clock, seconds); });
  return timings;
}

void enter(const Timing& timing, Figures& figures) {
  figures.seconds = timing.seconds;
  figures.noise = timing.noise;
}

template <class Given>
OurCall enter_our_call(Result& result, const Given& operands, const Settings& settings) {
  OurCall ours = our_call(operands, options_of(settings));
  result.variant = ours.variant;
  result.tensor_cores = ours.tensor_cores;
  return ours;
}

using PeerCalls = std::vector<std::pair<Peer, PeerCall>>;

PeerCalls peer_calls(const Operands& operands, const Settings& settings) {
  PeerCalls calls;
  if (has_16_bit_inputs(operands.shape)) {
    if (settings.cublas) calls.emplace_back(cublas_peer, cublas_half_call(operands));
    return calls;
  }
  const auto add = [&](const Peer& peer, const Call& call) {
    calls.emplace_back(peer, PeerCall{call, call, ""});
  };
  if (settings.cublas) add(cublas_peer, cublas_gemm(operands));
  if (settings.openblas) add(openblas_peer, openblas_gemm(operands));
  if (settings.kokkos_kernels) add(kokkos_kernels_peer, kokkos_kernels_gemm(operands));
  return calls;
}

PeerCalls peer_calls(const BlockOperands& operands, const Settings& settings) {
  PeerCalls calls;
  if (settings.cublas) calls.emplace_back(cublas_peer, cublas_block_call(operands));
  if (settings.openblas) calls.emplace_back(openblas_peer, openblas_block_call(operands));
  if (settings.kokkos_kernels) calls.emplace_back(kokkos_kernels_peer, kokkos_kernels_block_call());
  return calls;
}

PeerCalls peer_calls(const VariableOperands& operands, const Settings& settings) {
  PeerCalls calls;
  if (settings.cublas) calls.emplace_back(cublas_peer, cublas_variable_call(operands));
  if (settings.openblas) calls.emplace_back(openblas_peer, openblas_variable_call(operands));
  if (settings.kokkos_kernels) calls.emplace_back(kokkos_kernels_peer, kokkos_kernels_block_call());
  return calls;
}

// Every rank has the whole product, and all time it at once, as an application would load them.
template <class Given>
void measure_contenders(Result& result, const Given& operands, const Settings& settings,
                        const Ranks& ranks, const Progress& progress) {
  const OurCall ours = enter_our_call(result, operands, settings);
  progress("checking");
  std::vector<Call> calls{ours.timed};
  std::vector<Figures*> figures{&result.oblong};
  for (const auto& [peer, theirs] : peer_calls(operands, settings)) {
    if (!theirs.excuse.empty()) result.excuses[peer.column] = theirs.excuse;
    if (!theirs.timed) continue;
    const Errors errors = check(operands, theirs.checked);
    const Figures checked{0, errors.overall, breaks_usual_bound(result.shape, errors)};
    calls.push_back(theirs.timed);
    figures.push_back(&(result.*peer.figures).emplace(checked));
  }
  const Errors errors = check(operands, ours.checked);
  result.oblong = {0, errors.overall, breaks_promise(result, errors)};

  progress("timing");
  ranks.wait_for_all();
  const std::vector<Timing> timings = time_each(calls, device_clock(), settings);
  for (std::size_t i = 0; i < timings.size(); ++i) enter(timings[i], *figures[i]);
}

// Returns the seconds of this rank's product alone, since in a collective all wait for the slowest.
double measure_distributed(Result& result, const Operands& operands, const Settings& settings,
                           const Ranks& group, const Progress& progress) {
  const OurCall own = enter_our_call(result, operands, settings);
  const Call call = distributed_call(operands, group, options_of(settings));
  progress("checking");
  const Errors errors = check(operands, call);
  result.oblong = {0, errors.overall, breaks_promise(result, errors)};

  progress("timing");
  enter(time_each({call}, clock_of(group), settings).front(), result.oblong);
  own.timed();
  return time_each({own.timed}, device_clock(), settings).front().seconds;
}

}  // namespace

bool breaks_usual_bound(const Shape& shape, const Errors& errors) {
  if (is_block_call(shape)) return errors.worst > usual_block_bound(shape);
  // A complex sum has twice the terms, and in uniform data |A| |B| is up to 1.7 times |A B|.
  const double multiple = is_complex(shape) ? 8 : 2;
  return errors.worst >
         multiple * (terms(shape) + 2) * unit_roundoff(shape) + output_roundoff(shape);
}

bool breaks_promise(const Result& result, const Errors& errors) {
  if (is_block_call(result.shape)) return errors.worst > our_block_bound(result.shape);
  const double rounding = output_roundoff(result.shape);
  const double long_sum_bound = 2e-5 * std::max(1.0, terms(result.shape) / 1e6) + rounding;
  // Where many terms cancel, the usual bound exceeds the result itself and would pass even zeros.
  // The second condition spares a small C that happens to cancel almost wholly.
  const bool far_off = errors.overall > 1e-3 + rounding && errors.worst > 1e-6;
  const bool sums_badly = has_positive_terms(result) ? errors.worst > long_sum_bound : far_off;
  const bool worse_than_cublas = result.tensor_cores && result.cublas &&
                                 !has_16_bit_inputs(result.shape) &&
                                 errors.overall > std::max(result.cublas->error, 2.5e-7);
  return breaks_usual_bound(result.shape, errors) || sums_badly || worse_than_cublas;
}

Result measure(const Shape& shape, const Settings& settings, const Ranks& ranks,
               const Progress& progress) {
  Result result;
  result.shape = shape;
  result.conditions = settings.conditions;
  const bool takes_part = !is_distributed(shape) || ranks.rank() < shape.ranks;
  // Until all are here, another rank may hold the last shape's memory.
  ranks.wait_for_all();
  result.skipped =
      ranks.first_complaint(takes_part ? reason_to_skip(shape, settings, ranks.count()) : "");
  if (!result.skipped.empty()) return result;

  progress("multiplying exactly");
  std::optional<Operands> operands;
  std::optional<BlockOperands> block;
  std::optional<VariableOperands> variable;
  try {
    if (is_block_call(shape)) {
      block.emplace(shape);
    } else if (is_variable(shape)) {
      variable.emplace(shape, result.conditions.data);
    } else if (takes_part) {
      operands.emplace(shape, result.conditions.data);
    }
  } catch (const std::exception&) {
    result.skipped =
        needs_memory(shape, result.conditions.data) + " of memory, which could not be allocated";
  }
  result.skipped = ranks.first_complaint(result.skipped);
  if (!result.skipped.empty()) return result;

  if (!is_distributed(shape)) {
    if (block) measure_contenders(result, *block, settings, ranks, progress);
    if (variable) measure_contenders(result, *variable, settings, ranks, progress);
    if (operands) measure_contenders(result, *operands, settings, ranks, progress);
    return over_ranks(ranks, result, result.oblong.seconds);
  }
  const Ranks group = ranks.first(shape.ranks);
  const double own_seconds =
      takes_part ? measure_distributed(result, *operands, settings, group, progress) : 0;
  return over_ranks(ranks, result, own_seconds);
}

}  // namespace oblong::bench
