#pragma once

#include "carom/billiard/observe/context.hpp"
#include "carom/math/elementary.hpp"

// When, where and in which direction members leave.

namespace carom::observe {

/// What a member's record holds where it has left by no door.
enum NoDoor : signed char { kPinnedInside = -2, kUndecided = -1, kIntoTheOpen = 0 };

CAROM_FN double exit_of(const billiard::Particle<double>& member) {
  const Fate fate = fate_of(member.fate);
  if (fate == Fate::kEscaped) return member.exit;
  return fate == Fate::kPinned ? kPinnedInside : kUndecided;
}

CAROM_FN double exit_angle_of(const billiard::Particle<double>& member) {
  if (fate_of(member.fate) != Fate::kEscaped) return not_a_number();
  return atan2(member.ray.direction.y, member.ray.direction.x);
}

/// Counts members by their entrance (rows, from 1 if they are injected) and their exit.
struct Exits {
  const ExitSettings& settings;

  CAROM_FN u32 columns() const { return settings.doors + u32{1 - kPinnedInside}; }
  CAROM_FN u32 bin_of(double entrance, double exit) const {
    return settings.first_bin + static_cast<u32>(fma(entrance, static_cast<double>(columns()),
                                                     exit - double{kPinnedInside}));
  }
};

/// Bins lifetimes, and ranks the longest.
struct Survival {
  enum Entry : unsigned char { kEscaped, kCapped, kTicks, kEntries };
  /// kTicks sums how far into their last bin members have lived, in these shares of its width.
  static constexpr double kTicksPerBin = 0x1p14;

  const SurvivalSettings& settings;

  template <class Sink>
  CAROM_FN void report(const double* numbers, const billiard::Particle<double>& member,
                       Sink& sink) const {
    const bool escaped = fate_of(member.fate) == Fate::kEscaped;
    const auto add = [&](const LadderBins& bins, double life) CAROM_LAMBDA {
      // A member that is capped at an edge has survived it, whichever way its time has rounded.
      const u32 below = bins.ladder.rungs_below(numbers, escaped ? life : life * (1 + 0x1p-50));
      const u32 bin = bins.first_bin + below * kEntries;
      sink.count(bin + (escaped ? kEscaped : kCapped), 1);
      if (below == 0 || below == bins.ladder.rungs) return;
      const double* edge = numbers + bins.ladder.first + below - 1;
      sink.count(bin + kTicks,
                 static_cast<u32>(fma((life - edge[0]) / (edge[1] - edge[0]), kTicksPerBin, 0.5)));
    };
    const double time = member.path / member.speed;
    add(settings.times, time);
    add(settings.collisions, member.collisions);
    sink.rank(key_of({static_cast<u64>(member.index), time, !escaped}));
  }

  struct Survivor {
    u64 member;
    double time;
    bool is_capped;
  };

  /// The last digits of the time give way to the rest. Of equal times, the first member wins.
  CAROM_FN u64 key_of(const Survivor& survivor) const {
    const u64 time = bit_cast<u64>(survivor.time) << 1;
    return (time & ~low_bits()) |
           (~(2 * survivor.member + (survivor.is_capped ? 1 : 0)) & low_bits());
  }

  CAROM_FN Survivor survivor_of(u64 key) const {
    const u64 rest = ~key & low_bits();
    return {rest / 2, bit_cast<double>((key & ~low_bits()) >> 1), rest % 2 != 0};
  }

  CAROM_FN u64 low_bits() const { return (u64{2} << settings.member_bits) - 1; }
};

/// Bins the directions in which members leave an open table (columns), by their time (rows).
template <class Sink>
CAROM_FN void count_emission(const FarFieldSettings& settings, const double* numbers,
                             const billiard::Particle<double>& member, Sink& sink) {
  if (exit_of(member) != double{kIntoTheOpen}) return;
  const u32 row = settings.times.ladder.rungs_below(numbers, member.path / member.speed);
  const double bin = Binner<double>(settings.angles)(exit_angle_of(member), row);
  sink.count(settings.times.first_bin + static_cast<u32>(bin), 1);
  settings.direction.add(sink, member.ray.direction.x, member.ray.direction.y);
}

}  // namespace carom::observe
