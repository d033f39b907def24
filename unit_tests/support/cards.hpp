// The limits of the GPUs that Kokkos supports, from their makers' programming guides.
#pragma once

#include <array>

#include "plan/device.hpp"

namespace oblong::test {

struct Card {
  /// As OBLONG_TEST_CARD names it, and as the driver does.
  const char *key, *name;
  /// Ten times NVIDIA's compute capability, or 0 for another maker's card.
  int capability;
  int multiprocessors;
  /// Of a multiprocessor.
  int scratch_kib, threads, teams;

  /// Without asking for more, a CUDA team has 48 KiB. On other cards, Kokkos keeps under 9 KiB.
  [[nodiscard]] constexpr detail::Limits limits() const {
    const int team_kib = capability > 0 ? 48 : scratch_kib - 9;
    return {1024, team_kib * 1024, threads, scratch_kib * 1024, teams, (scratch_kib - 1) * 1024};
  }
};

constexpr detail::Capabilities without_fp64(detail::Capabilities all) {
  return all.without(detail::capability::fp64_mma | detail::capability::wide_fp64_mma);
}

inline constexpr std::array cards{
    Card{"V100", "Tesla V100-SXM2-32GB", 70, 80, 96, 2048, 32},
    Card{"T4", "Tesla T4", 75, 40, 64, 1024, 16},
    Card{"A100", "NVIDIA A100-SXM4-80GB", 80, 108, 164, 2048, 32},
    Card{"A10", "NVIDIA A10", 86, 72, 100, 1536, 16},
    Card{"L40S", "NVIDIA L40S", 89, 142, 100, 1536, 24},
    Card{"H100", "NVIDIA H100 80GB HBM3", 90, 132, 228, 2048, 32},
    Card{"H200", "NVIDIA H200", 90, 132, 228, 2048, 32},
    Card{"H800", "NVIDIA H800", 90, 132, 228, 2048, 32},
    Card{"H20", "NVIDIA H20", 90, 78, 228, 2048, 32},
    Card{"B200", "NVIDIA B200", 100, 148, 228, 2048, 32},
    Card{"RTX5090", "NVIDIA GeForce RTX 5090", 120, 170, 100, 1536, 24},
    Card{"MI250X", "AMD Instinct MI250X", 0, 110, 64, 2048, 32},
    Card{"MI300A", "AMD Instinct MI300A", 0, 228, 64, 2048, 32},
    Card{"PVC", "Intel Data Center GPU Max 1550", 0, 64, 128, 2048, 32}};

}  // namespace oblong::test
