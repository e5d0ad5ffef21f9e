#pragma once

#include "carom/math/fixed_sum.hpp"

// Whatever is summed over members is summed in integer bins, so any split of an ensemble gives the
// same bits.

namespace carom {

/// Every member ends in exactly one of the states after kRunning.
enum class Fate : unsigned char {
  kRunning,
  kCompleted,  ///< Reached the run's limit, in a scene with no way out.
  kEscaped,
  kCapped,    ///< Stopped by a limit before it could escape, or before its time was up.
  kPinned,    ///< Circles without ever meeting a wall.
  kEndless,   ///< Its flight down a corridor outlasted the longest that is followed.
  kSettled,   ///< Stopped bouncing, and rests or slides on a wall.
  kSingular,  ///< Came where its force or a wall has no finite value.
  kLost,      ///< Found outside the scene.
  kFrozen,    ///< Its clock stopped.
};
constexpr int kFates = static_cast<int>(Fate::kFrozen) + 1;

/// A fate as members store it.
CAROM_FN constexpr double code_of(Fate fate) { return static_cast<int>(fate); }
CAROM_FN constexpr Fate fate_of(double code) { return static_cast<Fate>(static_cast<int>(code)); }

/// Whether a member took part to the end, so that its samples count.
CAROM_FN constexpr bool is_sound(Fate fate) {
  return fate == Fate::kCompleted || fate == Fate::kEscaped || fate == Fate::kCapped ||
         fate == Fate::kSettled;
}

/// What is counted of a member, whatever its system.
struct Outcome {
  Fate fate = Fate::kRunning;
  u64 events = 0;
  u64 corners = 0;
  u64 hash = 0;
};

/// The sums of outcomes, which take the first bins of a run.
struct Counts {
  static constexpr u32 kBins = kFates + 6;

  u64 by_fate[kFates]{};
  u64 events = 0;
  u64 corners = 0;
  u64 digest = 0;

  template <class Counter>
  static CAROM_FN void add(Counter& counter, const Outcome& outcome) {
    const auto add_halves = [&counter](u32 bin, u64 number) CAROM_LAMBDA {
      counter.count(bin, static_cast<u32>(number));
      counter.count(bin + 1, static_cast<u32>(number >> 32));
    };
    counter.count(static_cast<u32>(outcome.fate), 1);
    add_halves(kFates, outcome.events);
    add_halves(kFates + 2, outcome.corners);
    add_halves(kFates + 4, outcome.hash);
  }

  static CAROM_FN Counts in(const u64* bins) {
    const auto whole = [bins](u32 bin) CAROM_LAMBDA { return bins[bin] + (bins[bin + 1] << 32); };
    Counts counts{
        .events = whole(kFates), .corners = whole(kFates + 2), .digest = whole(kFates + 4)};
    for (int i = 0; i < kFates; ++i) counts.by_fate[i] = bins[i];
    return counts;
  }

  CAROM_FN u64 operator[](Fate fate) const { return by_fate[static_cast<int>(fate)]; }
  CAROM_FN u64 failed() const { return (*this)[Fate::kLost] + (*this)[Fate::kFrozen]; }
  CAROM_FN u64 sound() const {
    u64 sum = 0;
    for (int i = 0; i < kFates; ++i) sum += is_sound(static_cast<Fate>(i)) ? by_fate[i] : 0;
    return sum;
  }
  CAROM_FN u64 finished() const {
    u64 sum = 0;
    for (const u64 count : by_fate) sum += count;
    return sum;
  }
};

/// Where a run keeps Σx, Σy, Σx², Σxy and Σy², and the number of their terms. They give the means
/// of x and y, or their ratio, with standard errors.
struct Moments {
  static constexpr u32 kSums = 5;
  static constexpr u32 kBins = kSums * fixed_sum::kBins + 1;

  u32 first_bin = 0;

  CAROM_FN u32 sum_at(u32 index) const { return first_bin + index * fixed_sum::kBins; }
  CAROM_FN u32 terms_at() const { return sum_at(kSums); }
  /// Of several in a row.
  CAROM_FN Moments operator[](u32 index) const { return {first_bin + index * kBins}; }

  template <class Counter>
  CAROM_FN void add(Counter& counter, double x, double y) const {
    fixed_sum::add(counter, sum_at(0), x);
    fixed_sum::add(counter, sum_at(1), y);
    fixed_sum::add(counter, sum_at(2), x * x);
    fixed_sum::add(counter, sum_at(3), x * y);
    fixed_sum::add(counter, sum_at(4), y * y);
    counter.count(terms_at(), 1);
  }
};

/// Counts in bins that no other thread touches.
struct OwnBins {
  u64* bins;

  CAROM_FN void count(u32 bin, u32 amount) const { bins[bin] += amount; }
};

/// Stirs a number into a hash, so that each of its bits reaches every bit of the result.
CAROM_FN u64 stir(u64 hash, double number) {
  hash = (hash ^ bit_cast<u64>(number)) + 0x9E3779B97F4A7C15;
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
  return hash ^ (hash >> 31);
}

}  // namespace carom
