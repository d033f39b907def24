#include "plan/gpu_rates.hpp"

#include <algorithm>

namespace oblong::detail {
namespace {

// In TFLOP/s, from NVIDIA's data sheets. Those of tensor cores are dense, and BF16's sums are
// float.
struct Rates {
  int capability;
  double float_fma, bf16, double_fma, double_tensor;
};

// Where cards of one capability differ, this is the one with the fastest tensor cores: a GeForce
// has half that BF16 rate.
constexpr Rates published[] = {
    {80, 19.5, 312, 9.7, 19.5},  // A100
    {86, 37.4, 150, 0.6, 0},     // A40
    {89, 91.6, 362, 1.4, 0},     // L40S
    {90, 67, 989, 34, 67},       // H100
    {100, 75, 2250, 37, 37},     // B200
    {103, 75, 2250, 1.2, 1.2},   // B300
    {120, 126, 504, 2, 0},       // RTX PRO 6000 Blackwell
};

constexpr int bf16_products = 6;  // for one of floats

}  // namespace

Hardware hardware_of(int capability, Hardware built) {
  Rates rates{};
  for (const Rates& row : published) {
    if (row.capability <= capability) rates = row;
  }
  if (rates.bf16 <= bf16_products * rates.float_fma) return Hardware::gpu;
  // The FP64 kernels take thin products of floats too, so they must not be far behind those.
  const bool fp64 = rates.double_tensor >= std::max(rates.double_fma, rates.float_fma / 4);
  // wgmma runs on compute capability 9.0 and on nothing later.
  const Hardware newest = capability == 90 ? Hardware::hopper : Hardware::ampere;
  return std::min(built, fp64 ? newest : Hardware::bf16);
}

}  // namespace oblong::detail
