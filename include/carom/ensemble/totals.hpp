#pragma once

#include "carom/math/fixed_sum.hpp"

namespace carom {

/// Every member ends in exactly one of the states after kRunning.
enum class Fate : unsigned char {
  kRunning,
  kCompleted,  ///< Reached the run's limit, in a scene with no way out.
  kEscaped,
  kCapped,   ///< Stopped by a limit before it could escape, or before its time was up.
  kPinned,   ///< Circles without ever meeting a wall.
  kEndless,  ///< Its flight down a corridor outlasted the longest that is followed.
  kLost,     ///< Found outside the scene.
  kFrozen,   ///< Its clock stopped.
};
constexpr int kFates = static_cast<int>(Fate::kFrozen) + 1;

/// One member's share in an estimate of Σx / Σy.
struct Sample {
  double x = 0, y = 0;
};
constexpr int kMaxRatios = 3;

/// All that is kept of a member, whatever its system.
struct Outcome {
  Fate fate = Fate::kRunning;
  u64 events = 0;
  u64 corners = 0;
  u64 hash = 0;
  Sample samples[kMaxRatios];
};

struct Counts {
  u64 by_fate[kFates]{};
  u64 events = 0;
  u64 corners = 0;
  u64 digest = 0;
  u64 events_in_flight = 0;  ///< Those of members that are still running.

  static CAROM_FN Counts of(const Outcome& outcome) {
    Counts counts;
    CAROM_UNROLL
    for (int i = 0; i < kFates; ++i)
      counts.by_fate[i] = static_cast<int>(outcome.fate) == i ? 1 : 0;
    if (outcome.fate == Fate::kRunning) {
      counts.events_in_flight = outcome.events;
    } else {
      counts.events = outcome.events;
      counts.corners = outcome.corners;
      counts.digest = outcome.hash;
    }
    return counts;
  }

  CAROM_FN Counts& operator+=(const Counts& other) {
    CAROM_UNROLL
    for (int i = 0; i < kFates; ++i) by_fate[i] += other.by_fate[i];
    events += other.events;
    corners += other.corners;
    digest += other.digest;
    events_in_flight += other.events_in_flight;
    return *this;
  }

  CAROM_FN u64 operator[](Fate fate) const { return by_fate[static_cast<int>(fate)]; }
  CAROM_FN u64& operator[](Fate fate) { return by_fate[static_cast<int>(fate)]; }

  CAROM_FN u64 finished() const {
    u64 sum = 0;
    for (int i = 1; i < kFates; ++i) sum += by_fate[i];
    return sum;
  }
};

/// The sums that give a ratio and its standard error.
struct Moments {
  FixedSum x, y, xx, xy, yy;

  static CAROM_FN Moments of(const Sample& s) {
    return {FixedSum::of(s.x), FixedSum::of(s.y), FixedSum::of(s.x * s.x), FixedSum::of(s.x * s.y),
            FixedSum::of(s.y * s.y)};
  }

  CAROM_FN Moments& operator+=(const Moments& other) {
    x += other.x;
    y += other.y;
    xx += other.xx;
    xy += other.xy;
    yy += other.yy;
    return *this;
  }
};

/// Sums over members. All are of integers, so any split of an ensemble gives the same bits.
struct Totals {
  Counts counts;
  Moments ratios[kMaxRatios];

  CAROM_FN void add(const Outcome& outcome, int ratios_in_use) {
    counts += Counts::of(outcome);
    for (int i = 0; i < ratios_in_use; ++i) ratios[i] += Moments::of(outcome.samples[i]);
  }

  CAROM_FN Totals& operator+=(const Totals& other) {
    counts += other.counts;
    for (int i = 0; i < kMaxRatios; ++i) ratios[i] += other.ratios[i];
    return *this;
  }
};

/// Stirs a number into a hash, so that each of its bits reaches every bit of the result.
CAROM_FN u64 stir(u64 hash, double number) {
  hash = (hash ^ bit_cast<u64>(number)) + 0x9E3779B97F4A7C15;
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
  return hash ^ (hash >> 31);
}

}  // namespace carom
