#pragma once

#include "carom/spheres/faces.hpp"
#include "carom/spheres/neighbours.hpp"

// What a ball meets next, if no other changes its track. In an exact world that is a collision. In
// a stepped one it is the first step at which the rule may touch the ball: never too late, so
// that the steps between can be left out.

namespace carom::spheres {

/// A gap under this is none, so that contacts which are meant to be at one instant are.
template <class Scalar>
constexpr Scalar kContact = 4 * kEpsilon<Scalar>;

/// When two balls on their way to each other first touch, or kNever. From their closest approach,
/// which does not cancel when they are far apart.
template <class Scalar, int kDim>
CAROM_FN Scalar time_to_touch(const Vec<Scalar, kDim>& offset, const Vec<Scalar, kDim>& velocity,
                              Scalar reach) {
  const Scalar per_speed_squared = 1 / dot(velocity, velocity);
  const Scalar closest = -dot(offset, velocity) * per_speed_squared;
  const Vec<Scalar, kDim> miss = fma(closest, velocity, offset);
  const Scalar half_squared = fma(reach, reach, -dot(miss, miss)) * per_speed_squared;
  return half_squared > 0 ? not_negative(closest - sqrt(half_squared)) : Event<Scalar>::kNever;
}

/// The time of an event that is due after a wait.
template <class W>
CAROM_FN typename W::Scalar time_after(const W& world, typename W::Scalar wait) {
  const auto& burst = world.status->burst;
  if (!world.structure.is_stepped()) return burst.now + wait;
  return max(-floor(-(burst.now + wait)), burst.last_step + 1);
}

/// Whether a stepped rule may act on two balls that are within reach, and not closing in.
template <class W, class Point>
CAROM_FN bool may_act_on(const W& world, const Point& offset, const Point& own,
                         const Point& other) {
  if (world.structure.method != Method::kImpulse) return world.structure.is_stepped();
  const auto parting = dot(offset, own - other);
  const auto slack = world.status->burst.slack;
  return parting * parting < 8 * slack * slack * (dot(own, own) + dot(other, other));
}

template <class W>
CAROM_FN void offer_partners(const W& world, int ball, const typename W::Point& here,
                             typename W::Next& first) {
  using Scalar = typename W::Scalar;
  using Point = typename W::Point;
  const Scalar now = world.status->burst.now;
  const auto own = world.tracks[ball];
  const Scalar patience = Scalar(2.01) * (first.time - now) + 8 * kEpsilon<Scalar> * now;
  // With room for its rounding. Balls that close at the rate c take at least gap / 2c to touch.
  const auto may_meet = [&]<class Real>(const Track<Real, W::kDim>& other,
                                        const Vec<Real, W::kDim>& image) CAROM_LAMBDA {
    const auto offset = other.at(now) - image;
    const auto velocity = convert<Real>(own.velocity) - other.velocity;
    const Real reach = other.reach + own.reach;
    const Real closing = max(dot(offset, velocity), Real(0));
    const Real gap = fma(dot(offset, offset), Real(1 - 16 * kEpsilon<Scalar>), -(reach * reach));
    return gap <= patience * closing && gap * dot(velocity, velocity) <= closing * closing;
  };
  const auto offer = [&](int j, const Point& image) CAROM_LAMBDA {
    if (j == ball) return;
    const auto& other = world.tracks[j];
    const Point offset = image - other.at(now);
    const Point velocity = own.velocity - other.velocity;
    if (dot(offset, velocity) < 0) {
      const Scalar reach = own.reach + other.reach;
      const bool touches = dot(offset, offset) <= reach * (reach + 2 * kContact<Scalar>);
      first.offer({time_after(world, touches ? 0 : time_to_touch(offset, velocity, reach)),
                   static_cast<u32>(j)});
    } else if (may_act_on(world, offset, own.velocity, other.velocity)) {
      first.offer({time_after(world, 0), static_cast<u32>(j)});
    }
  };
  for_each_near(world, world.team, world.plans[ball].cell, here, may_meet, offer);
}

/// The walls of the box, and the sides of the ball's cell.
template <class W>
CAROM_FN void offer_sides(const W& world, int ball, const typename W::Point& here,
                          typename W::Next& first) {
  using Scalar = typename W::Scalar;
  using Next = typename W::Next;
  const auto& track = world.tracks[ball];
  const auto& cells = world.status->cells;
  CAROM_UNROLL
  for (int k = 0; k < W::kDim; ++k) {
    const Scalar velocity = track.velocity[k];
    if (velocity == 0) continue;
    const auto axis = static_cast<u32>(k);
    if (world.structure.boundary == Boundary::kWalls) {
      const Scalar limit = world.side(k) / 2 - track.reach;
      const bool is_flipped = world.structure.method == Method::kReverse && abs(here[k]) >= limit;
      const Scalar gap = limit - times_sign(here[k], velocity);
      first.offer(
          {time_after(world, is_flipped || gap <= kContact<Scalar> ? 0 : gap / abs(velocity)),
           Next::kWall + axis});
    }
    if (world.has_no_cells()) continue;
    const int edge = world.plans[ball].cell[k] + static_cast<int>(velocity > 0);
    if (!world.is_periodic() && (edge == 0 || edge == cells.count[k])) continue;
    const Scalar wait = (fma(Scalar(edge), cells.side[k], cells.low[k]) - here[k]) / velocity;
    first.offer({world.status->burst.now + not_negative(wait), Next::kCrossing + axis});
  }
}

template <class W>
CAROM_APART void forecast(const W& world, int ball) {
  using Next = typename W::Next;
  const auto& burst = world.status->burst;
  const auto& track = world.tracks[ball];
  const typename W::Point here = track.at(burst.now);
  Next first;
  Next face;
  if (world.structure.wakes_all && world.balls[ball].door == 0) {
    first = {burst.last_step + 1, Next::kWall};
  } else if (world.balls[ball].door == 0) {
    offer_sides(world, ball, here, first);
    offer_partners(world, ball, here, first);
    if constexpr (W::kMayHaveFaces) {
      if (world.structure.faces != 0) {
        face = world.team.first_of(
            first_face(world, world.team, here, track.velocity, track.reach, burst.slack));
        face.time = time_after(world, face.time);
        if (world.structure.is_stepped()) face.offer(world.plans[ball].face);
        first.offer(face);
      }
    }
    first = world.team.first_of(first);
  }
  alone(world.team, [&]() CAROM_LAMBDA {
    auto& plan = world.plans[ball];
    plan.code = first.code;
    plan.face = face;
    plan.turns_of_partner = world.plans[first.code < Next::kWall ? first.code : 0].turns;
    world.queue.set(ball, first.time);
  });
}

}  // namespace carom::spheres
