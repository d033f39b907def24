#include "plan/gpu_rates.hpp"

#include <algorithm>
#include <cctype>

namespace oblong::detail {
namespace {

// In TFLOP/s, from published specifications. Those of tensor cores are dense, and BF16's sums are
// float.
struct Rates {
  int capability;
  /// A word of the card's name, or nothing for all other cards of that capability.
  std::string_view card;
  double float_fma, bf16, double_fma, double_tensor;
};

// A row without a card is that of the one with the fastest tensor cores: a GeForce has half that
// BF16 rate.
constexpr Rates published[] = {
    {80, "", 19.5, 312, 9.7, 19.5},  // A100
    {86, "", 37.4, 150, 0.6, 0},     // A40
    {89, "", 91.6, 362, 1.4, 0},     // L40S
    {90, "", 67, 989, 34, 67},       // H100
    {90, "H800", 67, 989, 1, 1},    {90, "H20", 44, 148, 1, 1},
    {100, "", 75, 2250, 37, 37},    // B200
    {103, "", 75, 2250, 1.2, 1.2},  // B300
    {120, "", 126, 504, 2, 0},      // RTX PRO 6000 Blackwell
};

constexpr int bf16_products = 6;  // for one of floats
// The FP64 kernels take thin products of floats too, so they must not be far behind those.
constexpr int most_float_over_double = 4;

Rates rates_of(const GpuModel& model) {
  Rates rates{};
  for (const Rates& row : published) {
    if (row.card.empty() ? row.capability <= model.capability
                         : row.capability == model.capability && is_named(model.name, row.card))
      rates = row;
  }
  return rates;
}

}  // namespace

bool is_named(std::string_view name, std::string_view card) {
  const std::size_t start = name.find(card);
  if (start == std::string_view::npos) return false;
  const std::size_t end = start + card.size();
  return end == name.size() || std::isalnum(static_cast<unsigned char>(name[end])) == 0;
}

Capabilities capabilities_of(const GpuModel& model, Capabilities built) {
  const Rates rates = rates_of(model);
  if (rates.bf16 <= bf16_products * rates.float_fma) return capability::gpu;
  // The driver's word covers cards that the table does not know.
  const bool fp64 =
      model.float_over_double <= most_float_over_double &&
      rates.double_tensor >= std::max(rates.double_fma, rates.float_fma / most_float_over_double);
  // wgmma runs on compute capability 9.0 and on nothing later.
  const Capabilities present = model.capability == 90 ? built : built & capability::ampere;
  return fp64 ? present : present.without(capability::fp64_mma | capability::wide_fp64_mma);
}

}  // namespace oblong::detail
