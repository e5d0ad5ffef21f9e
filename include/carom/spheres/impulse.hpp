#pragma once

#include "carom/spheres/motion.hpp"

// The stepped rule of the PhiFlow and DiffTaichi billiards, with masses and walls. All balls drift
// for a step. Each contact that then overlaps and closes gives an impulse, and moves the ball as if
// that had come at the time of impact. Every contact reads the old state, and their effects add up.

namespace carom::spheres {

template <class Real, int kDim>
CAROM_FN void add_contact(Change<Real, kDim>& change, const Vec<Real, kDim>& impulse,
                          const Real& gap, const Real& parting, const Real& dt) {
  change.kick = change.kick + impulse;
  change.shift = change.shift + min(gap / parting - dt, Real(0)) * impulse;
}

template <class W>
CAROM_FN auto change_of(const W& world, int index) {
  using Real = typename W::Real;
  using Vector = typename W::Vector;
  const auto& laws = world.status->laws;
  const auto& ball = world.balls[index];
  const auto drifted = [&](const auto& any)
                           CAROM_LAMBDA { return any.position + laws.dt * any.velocity; };
  const Vector here = drifted(ball);
  Change<Real, W::kDim> change{.colour = ball.colour};
  auto fastest = value_of(dot(ball.velocity, ball.velocity));

  for (int n = 0; n < world.status->burst.stale; ++n) {
    const auto& other = world.balls[world.stale[n]];
    const Vector offset = world.image_of(here - drifted(other));
    const Real reach = ball.radius + other.radius;
    const Real squared = dot(offset, offset);
    if (value_of(squared) > 2 * value_of(reach * reach) || &other == &ball || other.door != 0)
      continue;
    // The original's floor keeps the normal finite. It shrinks with balls smaller than the
    // original's.
    const Real least = min(convert<Real>(0.01 / world.settings.units.length), reach / 6);
    const Real distance = sqrt(max(squared, least * least));
    const Vector normal = offset / distance;
    const Real parting = dot(normal, ball.velocity - other.velocity);
    if (parting >= Real(0) || distance >= reach) continue;

    const Real share = other.mass / (ball.mass + other.mass);
    const Vector impulse = -(share * (1 + laws.restitution) * parting) * normal;
    add_contact(change, impulse, distance - reach, parting, laws.dt);
    change.virial += static_cast<double>(value_of(ball.mass * dot(impulse, offset))) / 2;
    change.pairs += static_cast<int>(index < world.stale[n]);
    if (const auto speed = value_of(dot(other.velocity, other.velocity)); speed > fastest) {
      fastest = speed;
      change.colour = other.colour;
    }
  }

  for (int k = 0; k < W::kDim && world.structure.boundary == Boundary::kWalls; ++k) {
    const Touch<W> wall = touch_of_box(world, here, ball.radius, k, ball.velocity[k] > Real(0));
    if (wall.gap >= Real(0) || ball.velocity[k] == Real(0)) continue;
    const Vector impulse = wall.rebound(ball.velocity, 0);
    add_contact(change, impulse, wall.gap, -abs(ball.velocity[k]), laws.dt);
    change.from_walls = change.from_walls + momentum_of(ball.mass, impulse);
    ++change.walls;
  }
  return change;
}

/// For the balls that are awake.
template <class W>
CAROM_APART void step_by_impulses(const W& world) {
  const int awake = world.status->burst.stale;
  each(world.team, awake,
       [&](int n) CAROM_LAMBDA { world.changes[n] = change_of(world, world.stale[n]); });
  alone(world.team, [&]() CAROM_LAMBDA {
    auto& ledger = world.status->ledger;
    for (int n = 0; n < awake; ++n) {
      const int index = world.stale[n];
      const auto& ball = world.balls[index];
      const auto& change = world.changes[n];
      kick(world, index, change.kick);
      paint(world, index, change.colour);
      carry(world, index, ball.position + change.shift + world.status->laws.dt * ball.velocity);
      ledger.momentum = ledger.momentum + change.from_walls;
      ledger.virial += change.virial;
      ledger.pairs += change.pairs;
      ledger.walls += change.walls;
    }
  });
}

}  // namespace carom::spheres
