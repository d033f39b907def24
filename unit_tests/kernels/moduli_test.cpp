// The INT8 kernels' arithmetic on the host, against integers of 128 bits.
#include "kernels/residues/moduli.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

namespace oblong::test {
namespace {

template <bool Complex>
void expect_moduli_that_hold_a_product() {
  const auto all = detail::moduli<Complex>();
  double bits = 0;
  for (const std::uint32_t p : all) {
    bits += std::log2(p);
    const auto shares_a_factor = [p](std::uint32_t other) { return std::gcd(p, other) > 1; };
    EXPECT_EQ(std::count_if(all.begin(), all.end(), shares_a_factor), 1) << p;
  }
  EXPECT_GT(bits, 2 * detail::line_norm_bits + 1.05);
}

TEST(Moduli, AreCoprimeAndHoldTheProductOfTwoLines) {
  expect_moduli_that_hold_a_product<false>();
  expect_moduli_that_hold_a_product<true>();
}

TEST(Moduli, ReduceAnySumOfOnePass) {
  constexpr std::uint32_t largest = 255 * 255 * detail::longest_accumulation;
  for (std::uint32_t p = 97; p <= 256; ++p) {
    for (std::uint32_t x = 0; x < 1000; ++x) {
      ASSERT_EQ(detail::Modulus{p}.of(x), x % p);
      ASSERT_EQ(detail::Modulus{p}.of(largest - x), (largest - x) % p);
    }
  }
}

using Parts = std::array<std::int64_t, 2>;

template <bool Complex>
void expect_product(const Parts& x, const Parts& y) {
  static constexpr detail::ToResidues<Complex> to;
  static constexpr detail::FromResidues<Complex> from;
  constexpr int parts = Complex ? 2 : 1;
  std::uint64_t biased[2][parts];
  for (int part = 0; part < parts; ++part) {
    biased[0][part] = x.at(part) + detail::integer_bias;
    biased[1][part] = y.at(part) + detail::integer_bias;
  }
  std::uint32_t words[detail::residue_planes(Complex)];
  for (int plane = 0; plane < detail::residue_planes(Complex); ++plane) {
    const detail::Modulus modulus{detail::moduli<Complex>().at(plane / parts)};
    words[plane] = modulus.of(to.residue(biased[0], plane) * to.residue(biased[1], plane)) << 16;
  }
  double values[parts][4];
  from.rebuild(words, values);

  using Wide = __int128_t;
  const Wide exact[] = {Wide{x[0]} * y[0] - (Complex ? Wide{x[1]} * y[1] : 0),
                        Wide{x[0]} * y[1] + Wide{x[1]} * y[0]};
  for (int part = 0; part < parts; ++part) {
    const auto rounded = static_cast<double>(exact[part]);
    const bool fits = static_cast<Wide>(rounded) == exact[part];
    ASSERT_NEAR(values[part][2], rounded, fits ? 0 : std::abs(rounded) * 0x1p-52);
    ASSERT_EQ(values[part][1], 0);
  }
}

// Few bits give products that a double holds, at any magnitude.
TEST(Moduli, GiveBackProductsOfAnySizeAndSign) {
  std::mt19937_64 random(18);
  const auto draw = [&] {
    const auto bits = static_cast<int>(random() % 58);
    const auto shift = static_cast<int>(random() % (58 - bits));
    const auto magnitude =
        static_cast<std::int64_t>(random() % (std::uint64_t{1} << bits) << shift);
    return random() % 2 == 0 ? magnitude : -magnitude;
  };
  for (int trial = 0; trial < 20000 && !HasFailure(); ++trial) {
    expect_product<false>({draw(), 0}, {draw(), 0});
    expect_product<true>({draw(), draw()}, {draw(), draw()});
  }
  const auto most = static_cast<std::int64_t>(std::exp2(detail::line_norm_bits));
  for (const std::int64_t other : {most, -most}) {
    expect_product<false>({most, 0}, {other, 0});
    expect_product<true>({most, 0}, {other, 0});
    expect_product<true>({most, 0}, {0, other});
  }
}

}  // namespace
}  // namespace oblong::test
