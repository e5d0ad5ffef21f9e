#pragma once

#include "carom/spheres/motion.hpp"

// The stepped rule of FURY's box demo, with its quirks. Balls that overlap turn straight back,
// which conserves energy but not momentum. Each pair is visited twice, and a wall flips every ball
// that touches it, whichever way that is going.

namespace carom::spheres {

/// For the balls that are awake. Each visit sees what those before it did, so one thread takes all.
template <class W>
CAROM_APART void step_by_reversal(const W& world) {
  using Real = typename W::Real;
  auto& status = *world.status;
  const int awake = status.burst.stale;
  const auto drift = [&](int index) CAROM_LAMBDA {
    const auto& ball = world.balls[index];
    carry(world, index, ball.position + status.laws.dt * ball.velocity);
  };

  for (int n = 0; n < awake; ++n) drift(world.stale[n]);
  for (int n = 0; n < awake; ++n) {
    for (int m = 0; m < awake; ++m) {
      auto& a = world.balls[world.stale[n]];
      auto& b = world.balls[world.stale[m]];
      const auto offset = world.image_of(value_of(a.position) - value_of(b.position));
      const auto reach = value_of(a.radius) + value_of(b.radius);
      if (n == m || dot(offset, offset) > reach * reach || a.door + b.door != 0) continue;
      a.velocity = -a.velocity;
      b.velocity = -b.velocity;
      transfer_colour(world, world.stale[n], world.stale[m]);
      drift(world.stale[n]);
      drift(world.stale[m]);
      ++status.ledger.pairs;
    }
  }
  for (int n = 0; n < awake && world.structure.boundary == Boundary::kWalls; ++n) {
    const auto& ball = world.balls[world.stale[n]];
    for (int k = 0; k < W::kDim && ball.door == 0; ++k) {
      if (abs(ball.position[k]) >= status.laws.box[k] / 2 - ball.radius &&
          ball.velocity[k] != Real(0))
        kick_by_wall(world, world.stale[n], W::Vector::along(k, -2 * ball.velocity[k]));
    }
  }
}

}  // namespace carom::spheres
