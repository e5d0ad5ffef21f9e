#pragma once

#include "carom/math/scalar.hpp"

namespace carom::spheres {

/// What comes next for a ball. Of two at one time, that with the lower code is first.
template <class Scalar>
struct Event {
  // A code is the index of another ball, or one of these plus an axis or a face.
  static constexpr u32 kWall = 1U << 20, kFace = 2U << 20, kCrossing = 3U << 20;
  static constexpr u32 kNothing = 4U << 20;
  static constexpr float kNever = 1e30F;

  Scalar time = kNever;
  u32 code = kNothing;

  CAROM_FN void offer(const Event& other) {
    // In arithmetic, as in Queue::set.
    const u32 wins = static_cast<u32>(other.time <= time) &
                     (static_cast<u32>(other.time != time) | static_cast<u32>(other.code < code));
    code ^= (code ^ other.code) & (0 - wins);
    time = min(other.time, time);
  }
};

/// Lists are padded by so many, so that a pack may read beyond their ends.
constexpr int kMostLanes = 8;

struct OneLane {
  template <class Scalar>
  using Pack = Scalar;
};

/// A team is the threads of one world. All of them run the same code on the same memory, which
/// they change only within `alone` and `each`. This is the team of one thread. `Target` gives its
/// packs, and keeps the code of each instruction set apart.
template <class Target>
struct Solo : Target {
  using Alone = Solo;

  static CAROM_FN int rank() { return 0; }
  static CAROM_FN int size() { return 1; }
  static CAROM_FN void wait() {}
  static CAROM_FN void set_bits(u32& word, u32 bits) { word |= bits; }
  /// The first of the events that its threads have found.
  template <class Scalar>
  static CAROM_FN Event<Scalar> first_of(const Event<Scalar>& own) {
    return own;
  }
};

template <class Team, class Work>
CAROM_FN void alone(Team /*team*/, Work work) {
  Team::wait();
  if (Team::rank() == 0) work();
  Team::wait();
}

template <class Team, class Work>
CAROM_FN void each(Team /*team*/, int count, Work work) {
  Team::wait();
  for (int i = Team::rank(); i < count; i += Team::size()) work(i);
  Team::wait();
}

}  // namespace carom::spheres
