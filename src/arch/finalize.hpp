// Releases what the library keeps from call to call, when Kokkos ends.
#pragma once

namespace oblong::detail {

/// `release` runs in Kokkos::finalize. It must be a function of this library.
void at_finalize(void (*release)());

/// Whether those functions have run. A later hook of the user's may still make calls, and what
/// they take must not be kept.
bool is_finalizing();

}  // namespace oblong::detail
