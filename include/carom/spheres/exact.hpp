#pragma once

#include "carom/spheres/motion.hpp"

// Collisions at their exact times. Those at one instant are taken one by one, lowest ball first.
//
// For the derivatives, balls are moved on by the collision's delay, and afterwards moved back by
// it at their new velocities.

namespace carom::spheres {

/// The least change of speed that rounding cannot swallow.
template <class W>
CAROM_FN typename W::Scalar least_kick(const W& world) {
  return 16 * kEpsilon<typename W::Scalar> * world.status->burst.fastest;
}

template <class Real, int kDim>
CAROM_FN void shift_in_time(Ball<Real, kDim>& ball, const Real& delay) {
  if constexpr (!Plain<Real>) {
    if (ball.door == 0) ball.position = fma(delay, ball.velocity, ball.position);
  }
}

/// Balls that are pressed together would creep into each other, by the rounding of many impacts.
template <class Real, int kDim, class Scalar>
CAROM_FN void part_if_overlapping(Ball<Real, kDim>& a, Ball<Real, kDim>& b,
                                  const Vec<Scalar, kDim>& offset) {
  constexpr Scalar kDepth = 32 * kEpsilon<Scalar>;
  const Scalar reach = value_of(a.radius) + value_of(b.radius);
  if (dot(offset, offset) >= reach * (reach - 2 * kDepth)) [[likely]]
    return;
  const auto way = convert<Real>(kDepth / (2 * reach) * offset);
  a.position = a.position + way;
  b.position = b.position - way;
}

template <class W>
CAROM_FN void collide(const W& world, int i, int j) {
  using Real = typename W::Real;
  using Vector = typename W::Vector;
  auto& status = *world.status;
  auto& a = world.balls[i];
  auto& b = world.balls[j];
  const Vector relative = a.velocity - b.velocity;
  const Real reach = a.radius + b.radius;
  if constexpr (!Plain<Real>) {
    const Vector offset = world.image_of(a.position - b.position);
    status.delay = delay_of((dot(offset, offset) - reach * reach) / 2, -dot(offset, relative));
  }
  shift_in_time(a, status.delay);
  shift_in_time(b, status.delay);

  const Vector offset = world.image_of(a.position - b.position);
  const Real closing = -dot(offset, relative);
  // Inelastic collapse is an endless run of ever gentler impacts, so the gentlest are elastic.
  const Real restitution = closing < status.burst.calm * reach ? Real(1) : status.laws.restitution;
  const Real change = max(fma(restitution, closing, closing), least_kick(world) * reach);
  const Real push = change / (dot(offset, offset) * (a.mass + b.mass));
  transfer_colour(world, i, j);
  kick(world, i, push * b.mass * offset);
  kick(world, j, -(push * a.mass) * offset);
  status.ledger.virial +=
      static_cast<double>(value_of(push * a.mass * b.mass * dot(offset, offset)));
  ++status.ledger.pairs;
  part_if_overlapping(a, b, value_of(offset));

  shift_in_time(a, -status.delay);
  shift_in_time(b, -status.delay);
}

template <class W>
CAROM_FN void hit_wall(const W& world, int index, u32 code) {
  using Next = typename W::Next;
  auto& status = *world.status;
  auto& ball = world.balls[index];
  const auto touch_now = [&]() CAROM_LAMBDA {
    if constexpr (W::kMayHaveFaces) {
      if (code >= Next::kFace) {
        const auto center = world.image_of(ball.position, world.tracks[index].at(status.burst.now));
        return touch_of_face(world, center, ball.radius, code);
      }
    }
    const auto axis = static_cast<int>(code - Next::kWall);
    return touch_of_box(world, ball.position, ball.radius, axis, value_of(ball.velocity[axis]) > 0);
  };
  Touch<W> touch = touch_now();
  if constexpr (!Plain<typename W::Real>) {
    status.delay = delay_of(touch.gap, -dot(touch.normal, ball.velocity));
    shift_in_time(ball, status.delay);
    touch = touch_now();
  }
  if (touch.door != 0) return pocket(world, index, touch.door);
  if (code >= Next::kFace) ball.position = ball.position + touch.way_out();
  kick_by_wall(world, index, touch.rebound(ball.velocity, least_kick(world)));
  shift_in_time(ball, -status.delay);
}

/// Carries out a ball's event, unless its partner has turned since the forecast.
template <class W>
CAROM_APART void take_event(const W& world, int index) {
  auto& burst = world.status->burst;
  const auto& plan = world.plans[index];
  const bool is_pair = plan.code < W::Next::kWall;
  world.stale[0] = index;
  burst.stale = 1;
  if (is_pair && world.plans[plan.code].turns != plan.turns_of_partner) return;

  if (is_pair) world.stale[burst.stale++] = static_cast<int>(plan.code);
  for (int n = 0; n < burst.stale; ++n) move_to(world, world.stale[n], burst.now);
  if (is_pair) {
    collide(world, index, world.stale[1]);
  } else {
    hit_wall(world, index, plan.code);
  }
  for (int n = 0; n < burst.stale; ++n) retrack(world, world.stale[n]);
}

}  // namespace carom::spheres
