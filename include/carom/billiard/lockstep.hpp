#pragma once

#include "carom/billiard/burst.hpp"

// The hot loop where each leg ends at a mirror or a door, and nothing observes it. It gives the
// bits of `fly`, but holds no lane still: where a lane ends, its state is put aside, and it flies
// on unseen.

namespace carom::billiard {

/// The budgets of collisions that running lanes have. Members that start at different times are in
/// a whole burst, or in their last.
struct Steps {
  int fewest = 0, most = 0;

  /// None, if the lanes cannot keep step.
  template <class Real>
  static CAROM_FN Steps of(const Budget<Real>& budget, const Stops& stops) {
    using Count = CountOf<Real>;
    Steps steps{budget.legs, 0};
    for (int i = 0; i < Lanes<Real>::kCount; ++i) {
      const int own = row_at(lane(budget.collisions, i));
      steps = {min(steps.fewest, own == 0 ? budget.legs : own), max(steps.most, own)};
    }
    const Count other(stops.any() ? steps.fewest : 0);
    const Count& own = budget.collisions;
    return all(own == Count(steps.most) || own == other || own == Count(0)) ? steps : Steps{};
  }
};

namespace detail {

template <class Scalar, class Real>
CAROM_FN MaskOf<Real> is_in_a_doorway(const Table<Scalar>& table, const Vec2<Real>& point) {
  const Section& section = table.layout().doorways;
  const auto* doorways = table.template hot_records<Doorway<Scalar>>(section);
  MaskOf<Real> found(false);
  for (int i = 0; i < section.count; ++i) {
    const Vec2<Real> offset = point - convert<Real>(doorways[i].center);
    found = found || dot(offset, offset) < doorways[i].radius_squared;
  }
  return found;
}

/// How far a burst has come.
template <class Real>
struct Stride {
  Ray<Real> ray;
  Real clock;
  CountOf<Real> corners;
};

template <class Real>
CAROM_FN void put_aside(const MaskOf<Real>& lanes, const Stride<Real>& stride, int collisions,
                        const Real& flown, Burst<Ray, Real>& burst) {
  burst.ray = select_ray(lanes, stride.ray, burst.ray);
  burst.clock = select(lanes, stride.clock, burst.clock);
  burst.corners = select(lanes, stride.corners, burst.corners);
  burst.collisions = select(lanes, CountOf<Real>(collisions), burst.collisions);
  burst.flown = select(lanes, flown, burst.flown);
}

}  // namespace detail

/// Unless it is eventful, nothing stops a lane early, and all begin at a collision or as if at one.
template <Scope kScope, bool kIsEventful, class Scalar, class Real>
CAROM_FN Burst<Ray, Real> fly_in_lockstep(const Table<Scalar>& table, const Stops& stops,
                                          const Budget<Real>& budget, const Steps& steps,
                                          Burst<Ray, Real> burst) {
  using Count = CountOf<Real>;
  MaskOf<Real> flying = Count(0) < budget.collisions;
  detail::Stride<Real> now{burst.ray, Real(0), Count(0)};

  for (int legs = 0; legs < steps.most; ++legs) {
    Leg<Real> leg = next_leg<kScope>(table, now.ray, flying);
    const FreeHit<Real>& hit = leg.hit;
    if (kIsEventful && stops.at_time) {
      const Real room = not_negative(budget.path - now.clock);
      if (const auto late = flying && hit.time > room; any(late)) [[unlikely]] {
        detail::put_aside(late, {now.ray.after(room), now.clock + room, now.corners}, legs, room,
                          burst);
        burst.out_of_time = burst.out_of_time || late;
        flying = flying && !late;
        if (!any(flying)) break;
      }
    }

    now = {now.ray.after(hit.time), now.clock + hit.time,
           now.corners + zero_unless(hit.time < skin<Real>(), Count(1))};
    if (kIsEventful && legs == 0) [[unlikely]]
      now.corners = zero_unless(burst.flown < skin<Real>(), now.corners);
    const Vec2<Real> out =
        reflect(now.ray.direction, detail::wall_ahead<kScope>(table, now.ray, hit));
    if (kIsEventful && stops.at_doors &&
        any(flying && detail::is_in_a_doorway(table, now.ray.origin))) [[unlikely]] {
      const Real door = zero_unless(
          flying, table.door_at(now.ray.origin, table.face_at(now.ray.origin, hit.face)));
      const auto leaves = door > Real(0);
      detail::put_aside(leaves, now, legs + 1, Real(0), burst);
      burst.door = burst.door + door;
      burst.escaped = burst.escaped || leaves;
      flying = flying && !leaves;
      if (!any(flying)) break;
    }
    now.ray.direction = out;
    if (kIsEventful && !Plain<Real> && legs + 1 == steps.fewest) [[unlikely]] {
      const auto is_spent = flying && budget.collisions == Count(steps.fewest);
      detail::put_aside(is_spent, now, steps.fewest, Real(0), burst);
      flying = flying && !is_spent;
    }
  }
  detail::put_aside(flying, now, steps.most, Real(0), burst);
  return burst;
}

}  // namespace carom::billiard
