#pragma once

#include "carom/math/scalar.hpp"

// A sum of doubles in fixed point, kept in the bins of a histogram: one bin for each 32-bit digit
// of the positive terms, and one for each of the negative. Integer addition is associative, so the
// sum does not depend on the order of its terms, and adding one needs no lock and no carry.

namespace carom::fixed_sum {

constexpr u32 kDigits = 10;  ///< Least significant first.
constexpr u32 kBins = 2 * kDigits;
constexpr int kFractionBits = 128;
/// So many terms cannot overflow a 64-bit bin. Before any more, `carry` makes room.
constexpr u64 kMostTerms = u64{1} << 31;

/// Needs |x| < 2^180. Bits below 2^-128 are dropped.
template <class Counter>
CAROM_FN void add(Counter& counter, u32 first_bin, double x) {
  const u64 bits = bit_cast<u64>(x);
  const int lowest_bit = static_cast<int>((bits >> 52) & 0x7FF) - 1075 + kFractionBits;
  const u64 mantissa =
      ((bits & ((u64{1} << 52) - 1)) | (u64{1} << 52)) >> clamp(-lowest_bit, 0, 63);
  const auto place = static_cast<u32>(clamp<int>(lowest_bit, 0, 32 * (kDigits - 2) - 1));
  const u32 bin = first_bin + static_cast<u32>(bits >> 63) * kDigits + place / 32;
  const u64 upper = mantissa >> (32 - place % 32);
  counter.count(bin, static_cast<u32>(mantissa << (place % 32)));
  counter.count(bin + 1, static_cast<u32>(upper));
  counter.count(bin + 2, static_cast<u32>(upper >> 32));
}

CAROM_FN void carry(u64* bins) {
  for (u32 i = 0; i < kBins; ++i) {
    if (i % kDigits == kDigits - 1) continue;
    bins[i + 1] += bins[i] >> 32;
    bins[i] = static_cast<u32>(bins[i]);
  }
}

template <class Real>
CAROM_FN Real value(const u64* bins) {
  Real sum = 0;
  double unit = 0x1p-128;
  for (u32 i = 0; i < kDigits; ++i, unit *= 0x1p32) {
    if (bins[i] != bins[kDigits + i])
      sum += (static_cast<Real>(bins[i]) - static_cast<Real>(bins[kDigits + i])) * unit;
  }
  return sum;
}

}  // namespace carom::fixed_sum
