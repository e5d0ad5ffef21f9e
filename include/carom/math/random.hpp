#pragma once

#include "carom/math/vec2.hpp"

namespace carom {

/// Every use of random numbers has a stream of its own.
enum class Purpose : unsigned char {
  kPosition,
  kDirection,
  kDensityPhase,
  kSurface,
  kBall,
  kSearch,
  kWind,
  kNode
};

struct PhiloxBlock {
  u32 word[4];
};

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (SC11).
CAROM_FN PhiloxBlock philox(PhiloxBlock counter, u64 key) {
  auto [a, b, c, d] = counter.word;
  auto key_low = static_cast<u32>(key);
  auto key_high = static_cast<u32>(key >> 32);
  CAROM_UNROLL
  for (int round = 0; round < 10; ++round) {
    const u64 first = u64{0xD2511F53} * a;
    const u64 second = u64{0xCD9E8D57} * c;
    a = static_cast<u32>(second >> 32) ^ b ^ key_low;
    b = static_cast<u32>(second);
    c = static_cast<u32>(first >> 32) ^ d ^ key_high;
    d = static_cast<u32>(first);
    key_low += 0x9E3779B9;
    key_high += 0xBB67AE85;
  }
  return {{a, b, c, d}};
}

namespace detail {

// Conversions through the mantissa: AVX2 has no others between 64-bit integers and doubles.

CAROM_FN u64 whole_number(double x) { return bit_cast<u64>(x + 0x1p52) & ((u64{1} << 52) - 1); }

CAROM_FN double unit_interval(u32 high, u32 low) {
  const u64 mantissa = (u64{high} << 20) | (low >> 12);
  return bit_cast<double>(bit_cast<u64>(1.0) | mantissa) - 1;
}

}  // namespace detail

/// Two numbers uniform in [0, 1): the `draw`-th pair of a member's stream. Both precisions round
/// the same doubles.
template <class Real>
CAROM_FN Vec2<Real> uniform_pair(u64 seed, const DoubleOf<Real>& member, Purpose purpose,
                                 const DoubleOf<Real>& draw) {
  Vec2<DoubleOf<Real>> pair;
  for (int i = 0; i < Lanes<Real>::kCount; ++i) {
    const u64 who = detail::whole_number(lane(member, i));
    const u64 which = detail::whole_number(lane(draw, i)) | (static_cast<u64>(purpose) << 56);
    const PhiloxBlock block = philox({{static_cast<u32>(who), static_cast<u32>(who >> 32),
                                       static_cast<u32>(which), static_cast<u32>(which >> 32)}},
                                     seed);
    set_lane(pair.x, i, detail::unit_interval(block.word[0], block.word[1]));
    set_lane(pair.y, i, detail::unit_interval(block.word[2], block.word[3]));
  }
  return convert<Real>(pair);
}

}  // namespace carom
