#pragma once

#include "carom/math/vec.hpp"

namespace carom {

/// Whether two numbers have one sign and exponent, and so the same spacing.
template <Plain Scalar>
CAROM_FN bool share_a_binade(Scalar a, Scalar b) {
  if constexpr (sizeof(Scalar) == sizeof(u32)) {
    return (bit_cast<u32>(a) ^ bit_cast<u32>(b)) >> 23 == 0;
  } else if constexpr (sizeof(Scalar) == sizeof(u64)) {
    return (bit_cast<u64>(a) ^ bit_cast<u64>(b)) >> 52 == 0;
  } else {
    return false;
  }
}

/// The bits that adding `step` so many times gives.
///
/// Within a binade, each addition after the first rounds to the same increment: the first settles
/// any tie. So a stretch within one takes a single product.
template <Plain Scalar, int kSize>
CAROM_FN Vec<Scalar, kSize> repeated_sum(Vec<Scalar, kSize> sum, const Vec<Scalar, kSize>& step,
                                         int count) {
  constexpr int kShortestLeap = 16;
  for (int stretch = count; count >= kShortestLeap;) {
    const Vec<Scalar, kSize> first = sum + step;
    const Vec<Scalar, kSize> last =
        fma(static_cast<Scalar>(stretch - 1), first + step - first, first);
    bool stays = true;
    CAROM_UNROLL
    for (int k = 0; k < kSize; ++k) stays &= share_a_binade(sum[k], last[k] + step[k]);
    if (stays) {
      sum = last;
    } else if (stretch >= 4 * kShortestLeap) {
      stretch /= 2;
      continue;
    } else {
      for (int i = 0; i < stretch; ++i) sum = sum + step;
    }
    stretch = count -= stretch;
  }
  for (int i = 0; i < count; ++i) sum = sum + step;
  return sum;
}

}  // namespace carom
