// The compiled side of oblong::kokkos_kernels. Nothing here needs Kokkos Kernels.
#include <strings.h>

#include <cstdlib>
#include <oblong/detail/kokkos_blas_answer.hpp>
#include <string>

#include "problem/refuse.hpp"
#include "runtime/log.hpp"

namespace oblong::detail {
namespace {

thread_local int calls_being_passed_on = 0;

bool is_switched_off() {
  // A failure leaves this unset, so every call is refused.
  static const bool off = [] {
    const char* value = std::getenv("OBLONG_KOKKOS_KERNELS");
    if (value == nullptr || *value == '\0') return false;
    const auto is = [value](const char* word) { return strcasecmp(value, word) == 0; };
    if (is("on") || is("1")) return false;
    if (is("off") || is("0")) return true;
    throw Error(std::string("oblong: OBLONG_KOKKOS_KERNELS is \"") + value +
                "\", but must be on or off.");
  }();
  return off;
}

// Kokkos Kernels 3.4 to 4.7 fence in one case: their gemv fills y with zeros by a deep_copy, which
// fences every instance before and after. Their gemm calls gemv for a single column.
bool kokkos_kernels_fences(const KokkosBlasCall& given) {
  const Call& call = given.call;
  const bool has_terms = given.reads_inputs && call.a.extents[0] > 0 && call.a.extents[1] > 0;
  return !has_terms && !given.reads_output && call.c.extents[0] > 0 && call.c.extents[1] == 1;
}

// Nothing if the call was answered.
std::string reason_to_pass_on(const KokkosBlasCall& given, const std::function<void()>& multiply) {
  if (given.obstacle != nullptr) return given.obstacle;
  if (is_switched_off()) return "OBLONG_KOKKOS_KERNELS is off";
  if (!Kokkos::is_initialized()) return "Kokkos is not running";
  const bool fences = kokkos_kernels_fences(given);
  try {
    if (fences) Kokkos::fence();
    multiply();
    if (fences) Kokkos::fence();
  } catch (const Refusal& refusal) {
    // Nothing has been written, and Kokkos Kernels either takes the call or throws its own error.
    return refusal.cause();
  }
  return "";
}

}  // namespace

PassingOn::PassingOn() { ++calls_being_passed_on; }
PassingOn::~PassingOn() { --calls_being_passed_on; }

bool answer_or_log(const KokkosBlasCall& given, const std::function<void()>& multiply) {
  if (calls_being_passed_on > 0) return false;
  const std::string reason = reason_to_pass_on(given, multiply);
  if (reason.empty()) return true;
  log_passed_on(given.call, given.reads_inputs, given.reads_output, given.space, reason);
  return false;
}

}  // namespace oblong::detail
