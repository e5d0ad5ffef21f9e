#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

/// A sum of doubles in 256-bit fixed point, with 128 bits on each side of the point. Integer
/// addition is associative, so the sum does not depend on the order of its terms.
struct FixedSum {
  static constexpr int kWords = 4;
  static constexpr int kFractionBits = 128;

  u64 word[kWords]{};  ///< Two's complement, least significant first.

  /// Needs |x| < 2^127. Bits below 2^-128 are dropped.
  static CAROM_FN FixedSum of(double x) {
    const u64 bits = bit_cast<u64>(x);
    const int lowest_bit = static_cast<int>((bits >> 52) & 0x7FF) - 1075 + kFractionBits;
    const u64 mantissa = (bits & ((u64{1} << 52) - 1)) | (u64{1} << 52);
    FixedSum magnitude;
    CAROM_UNROLL
    for (int i = 0; i < kWords; ++i) magnitude.word[i] = shifted(mantissa, lowest_bit - 64 * i);
    return x < 0 ? -magnitude : magnitude;
  }

  CAROM_FN FixedSum& operator+=(const FixedSum& other) {
    u64 carry = 0;
    CAROM_UNROLL
    for (int i = 0; i < kWords; ++i) {
      const u64 partial = word[i] + other.word[i];
      word[i] = partial + carry;
      carry = static_cast<u64>(partial < other.word[i]) | static_cast<u64>(word[i] < partial);
    }
    return *this;
  }

  CAROM_FN FixedSum operator-() const {
    FixedSum negated{{~word[0], ~word[1], ~word[2], ~word[3]}};
    return negated += FixedSum{{1}};
  }

  template <class Real>
  CAROM_FN Real value() const {
    const bool negative = (word[kWords - 1] >> 63) != 0;
    const FixedSum magnitude = negative ? -*this : *this;
    Real sum = 0;
    for (const u64 digit : magnitude.word) sum = sum * Real(0x1p-64) + static_cast<Real>(digit);
    return sum * Real(negative ? -0x1p64 : 0x1p64);
  }

 private:
  static CAROM_FN u64 shifted(u64 bits, int left) {
    if (left <= -64 || left >= 64) return 0;
    return left >= 0 ? bits << left : bits >> -left;
  }
};

}  // namespace carom
