// What the planner knows of a device: what it can do and how large it is, not what it is called.
#pragma once

#include "plan/resources.hpp"
#include "plan/simd.hpp"

namespace oblong::detail {

/// A set of things that a device can do.
class Capabilities {
 public:
  constexpr Capabilities() = default;
  constexpr explicit Capabilities(unsigned bits) : bits_(bits) {}

  [[nodiscard]] constexpr unsigned bits() const { return bits_; }
  [[nodiscard]] constexpr bool has(Capabilities all) const { return (all.bits_ & ~bits_) == 0; }
  [[nodiscard]] constexpr bool has_any(Capabilities any) const { return (any.bits_ & bits_) != 0; }
  [[nodiscard]] constexpr Capabilities without(Capabilities others) const {
    return Capabilities(bits_ & ~others.bits_);
  }
  constexpr Capabilities operator|(Capabilities others) const {
    return Capabilities(bits_ | others.bits_);
  }
  constexpr Capabilities operator&(Capabilities others) const {
    return Capabilities(bits_ & others.bits_);
  }
  constexpr bool operator==(Capabilities other) const { return bits_ == other.bits_; }

 private:
  unsigned bits_ = 0;
};

/// A GPU counts as having an instruction only if its rate on that card pays.
namespace capability {
inline constexpr Capabilities cpu{1}, gpu{2};
/// `mma.sync` on BF16 and on FP64, with `cp.async`, from compute capability 8.0 on.
inline constexpr Capabilities bf16_mma{4}, fp64_mma{8};
/// Hopper's warpgroup instruction, and its FP64 `mma.sync` of 16 rows.
inline constexpr Capabilities wgmma{16}, wide_fp64_mma{32};

inline constexpr Capabilities ampere = gpu | bf16_mma | fp64_mma;
inline constexpr Capabilities hopper = ampere | wgmma | wide_fp64_mma;
/// All that Options::tensor_cores switches off.
inline constexpr Capabilities tensor_cores = hopper.without(gpu);
}  // namespace capability

struct Device {
  const char* name;
  /// Those that the device has and the library was built for.
  Capabilities capabilities;
  int multiprocessors;
  /// A host's widest vectors, and the threads that share its teams.
  Simd simd = Simd::none;
  int threads = 1;
  Limits limits = {};
};

constexpr bool is_cpu(const Device& device) { return device.capabilities.has(capability::cpu); }

/// A host is planned as this many processors whatever it has, so that the order of sums, and with
/// it the result, does not depend on the number of threads.
inline constexpr int host_multiprocessors = 64;

}  // namespace oblong::detail
