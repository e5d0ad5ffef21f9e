#pragma once

#include "carom/spheres/impulse.hpp"
#include "carom/spheres/neighbours.hpp"
#include "carom/spheres/reverse.hpp"

// A step of all pairs, taken only for the balls that it can touch: those that are due, and all that
// a chain of neighbours joins to them. The others sleep, and catch up when they wake.

namespace carom::spheres {

/// How many of its own steps a rule can take a ball from its track, within one step.
CAROM_FN int steps_astray(const Structure& structure) {
  if (structure.method != Method::kReverse) return 0;
  return structure.faces != 0 ? 4 : 1;
}

/// Lists the balls that are awake and, if `only_new`, have not been searched around.
template <class W>
CAROM_FN void list_awake(const W& world, bool only_new) {
  int count = 0;
  for (int word = 0; word < world.words(); ++word) {
    u32 bits = world.awake[word] & (only_new ? ~world.searched[word] : ~0U);
    for (; bits != 0; bits &= bits - 1) world.stale[count++] = 32 * word + lowest_bit(bits);
    world.searched[word] = world.awake[word];
  }
  world.status->burst.stale = count;
}

/// Gives whether any may touch another. A pair would be the event of one of its balls.
template <class W>
CAROM_FN bool wake_those_due(const W& world) {
  using Next = typename W::Next;
  bool may_touch = world.structure.faces != 0;
  for (int word = 0; word < world.words(); ++word) world.awake[word] = world.searched[word] = 0;
  while (world.queue.first().time <= world.status->burst.now) {
    const int ball = world.queue.first().ball;
    world.queue.set(ball, Next::kNever);
    world.awake[ball / 32] |= 1U << (ball % 32);
    may_touch |= world.plans[ball].code < Next::kWall || world.plans[ball].code >= Next::kFace;
  }
  return may_touch && !world.structure.wakes_all;
}

template <class W>
CAROM_FN void wake_around(const W& world, int ball) {
  using Scalar = typename W::Scalar;
  const Scalar now = world.status->burst.now;
  const auto astray = static_cast<Scalar>(steps_astray(world.structure));
  const auto& own = world.tracks[ball];
  const Scalar reach = fma(astray, length(own.velocity), own.reach);
  const Scalar farthest =
      fma(astray * value_of(world.status->laws.dt), world.status->burst.fastest, reach);
  const auto wake = [&](int j, const typename W::Point& image) CAROM_LAMBDA {
    const auto& other = world.tracks[j];
    if (j != ball && is_within(other, image, now, fma(astray, length(other.velocity), reach)))
      world.team.set_bits(world.awake[j / 32], 1U << (j % 32));
  };
  for_each_near(
      world, world.team, world.plans[ball].cell, own.at(now),
      [&](const auto& other, const auto& image)
          CAROM_LAMBDA { return is_within(other, image, now, farthest); },
      wake);
}

/// Takes the step that ends now.
template <class W>
CAROM_APART void take_step(const W& world) {
  auto& burst = world.status->burst;
  alone(world.team, [&]() CAROM_LAMBDA {
    burst.stale = 0;
    if (wake_those_due(world)) list_awake(world, /*only_new=*/true);
  });
  while (burst.stale != 0) {
    for (int n = 0; n < burst.stale; ++n) wake_around(world, world.stale[n]);
    // Impulses all read the old state, so they pass nothing on.
    if (world.structure.method == Method::kImpulse) break;
    alone(world.team, [&]() CAROM_LAMBDA { list_awake(world, /*only_new=*/true); });
  }
  alone(world.team, [&]() CAROM_LAMBDA { list_awake(world, /*only_new=*/false); });
  each(world.team, burst.stale,
       [&](int n) CAROM_LAMBDA { move_to(world, world.stale[n], burst.now - 1); });

  if (kMayHave.impulse && world.structure.method == Method::kImpulse) step_by_impulses(world);
  alone(world.team, [&]() CAROM_LAMBDA {
    if (kMayHave.reverse && world.structure.method == Method::kReverse) step_by_reversal(world);
    burst.last_step = burst.now;
    for (int n = 0; n < burst.stale; ++n) {
      auto& ball = world.balls[world.stale[n]];
      ball.time = burst.now;
      retrack(world, world.stale[n]);
      // The slack allows for twice the fastest speed.
      const auto velocity = value_of(ball.velocity);
      if (!(dot(velocity, velocity) <= 4 * burst.fastest * burst.fastest)) burst.events_left = 0;
    }
  });
}

}  // namespace carom::spheres
