#pragma once

#include "carom/math/vec2.hpp"

// A wind's period need not be a whole number of steps, so a strobe falls between two of them.

namespace carom::tree {

/// So many of the last steps are kept, and interpolated.
constexpr int kHistory = 8;

struct Interpolated {
  Vec2<double> value;
  double error;  ///< An estimate, which is zero at a step.
};

/// Newton's backward formula, at a `lag` of under one step. `past(i)` is the value i steps ago.
template <class Past>
CAROM_FN Interpolated interpolate(double lag, Past past) {
  if (lag == 0) return {past(0), 0};
  Vec2<double> differences[kHistory];
  CAROM_UNROLL
  for (int i = 0; i < kHistory; ++i) differences[i] = past(i);
  Vec2<double> sum = differences[0];
  double weight = 1;
  CAROM_UNROLL
  for (int order = 1; order < kHistory; ++order) {
    CAROM_UNROLL
    for (int i = 0; i < kHistory - order; ++i) differences[i] = differences[i] - differences[i + 1];
    weight *= (order - 1 - lag) / order;
    sum = fma(weight, differences[0], sum);
  }
  return {sum, 4 * abs(weight) * length(differences[0])};
}

/// The longest period that is found, in cycles of the wind.
constexpr int kLongestPeriod = 32;

/// A tree's signature at its last strobes.
class Cycles {
 public:
  CAROM_FN void clear() { count_ = 0; }
  CAROM_FN void add(const Interpolated& signature) { last_[count_++ % kKept] = signature; }

  /// The fewest cycles after which the end of the run repeats itself, or 0.
  CAROM_FN int period(double tolerance) const {
    CAROM_ROLLED
    for (int cycles = 1; cycles <= kLongestPeriod; ++cycles) {
      if (!repeats(cycles, tolerance)) continue;
      // A dying transient that alternates, or turns, repeats after several cycles first.
      CAROM_ROLLED
      for (int part = 1; part < cycles; ++part)
        if (cycles % part == 0 && repeats(part, kDistinct * tolerance, cycles)) return part;
      return cycles;
    }
    return 0;
  }

 private:
  static constexpr u64 kKept = 2 * kLongestPeriod + 2;
  /// Cycles count as different from so many tolerances on.
  static constexpr double kDistinct = 30;

  CAROM_FN const Interpolated& before(int cycles) const {
    return last_[(count_ - 1 - static_cast<u64>(cycles)) % kKept];
  }

  CAROM_FN double gap(int ago, int cycles) const {
    const Interpolated& later = before(ago);
    const Interpolated& earlier = before(ago + cycles);
    return length(later.value - earlier.value) - later.error - earlier.error;
  }

  /// Over a whole period and one cycle more, or over `span` cycles.
  CAROM_FN bool repeats(int cycles, double tolerance, int span = 0) const {
    const int compared = span != 0 ? span : cycles + 1;
    if (compared + cycles > static_cast<int>(min(count_, kKept))) return false;
    CAROM_ROLLED
    for (int ago = 0; ago < compared; ++ago)
      if (!(gap(ago, cycles) <= tolerance)) return false;
    return true;
  }

  u64 count_;
  Interpolated last_[kKept];
};

}  // namespace carom::tree
