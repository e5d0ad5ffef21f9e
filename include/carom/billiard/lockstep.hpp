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

/// The lanes that are still in a burst, and how the others have ended. The `stop` functions say
/// whether that leaves none.
template <class Real>
struct Finishers {
  MaskOf<Real> flying;
  Burst<Ray, Real> burst;

  CAROM_FN void put_aside(const MaskOf<Real>& lanes, const Stride<Real>& stride, int collisions,
                          const Real& flown = Real(0)) {
    burst.ray = select_ray(lanes, stride.ray, burst.ray);
    burst.clock = select(lanes, stride.clock, burst.clock);
    burst.corners = select(lanes, stride.corners, burst.corners);
    burst.collisions = select(lanes, CountOf<Real>(collisions), burst.collisions);
    burst.flown = select(lanes, flown, burst.flown);
    flying = flying && !lanes;
  }

  /// After some have stopped. That a single lane is all of them keeps this work out of a GPU's
  /// loop.
  CAROM_FN bool is_empty() const { return Plain<Real> || !any(flying); }

  /// Before a leg of this length.
  CAROM_FN bool stop_in_time(const Stride<Real>& now, int collisions, const Real& length,
                             const Real& path_budget) {
    const Real room = not_negative(path_budget - now.clock);
    const auto late = flying && length > room;
    if (!any(late)) [[likely]]
      return false;
    put_aside(late, {now.ray.after(room), now.clock + room, now.corners}, collisions, room);
    burst.out_of_time = burst.out_of_time || late;
    return is_empty();
  }

  /// On arrival at a face.
  template <class Scalar>
  CAROM_FN bool stop_at_doors(const Stride<Real>& now, int collisions, const Table<Scalar>& table,
                              const IndexOf<Real>& face) {
    const Vec2<Real>& point = now.ray.origin;
    if (!any(flying && is_in_a_doorway(table, point))) [[likely]]
      return false;
    const Real door = zero_unless(flying, table.door_at(point, table.face_at(point, face)));
    const auto leaves = door > Real(0);
    if (!any(leaves)) return false;
    put_aside(leaves, now, collisions);
    burst.door = burst.door + door;
    burst.escaped = burst.escaped || leaves;
    return is_empty();
  }
};

}  // namespace detail

/// Unless it is eventful, nothing stops a lane early, and all begin at a collision or as if at one.
template <Scope kScope, bool kIsEventful, class Scalar, class Real>
CAROM_FN Burst<Ray, Real> fly_in_lockstep(const Table<Scalar>& table, const Stops& stops,
                                          const Budget<Real>& budget, const Steps& steps,
                                          const Burst<Ray, Real>& start) {
  using Count = CountOf<Real>;
  detail::Finishers<Real> lanes{Count(0) < budget.collisions, start};
  detail::Stride<Real> now{start.ray, Real(0), Count(0)};
  for (int legs = 0; legs < steps.most; ++legs) {
    Leg<Real> leg = next_leg<kScope>(table, now.ray, lanes.flying);
    const Real& length = leg.hit.time;
    if (kIsEventful && stops.at_time && lanes.stop_in_time(now, legs, length, budget.path)) break;

    now = {now.ray.after(length), now.clock + length,
           now.corners + zero_unless(length < skin<Real>(), Count(1))};
    if (kIsEventful && legs == 0) [[unlikely]]
      now.corners = zero_unless(start.flown < skin<Real>(), now.corners);
    const Vec2<Real> out =
        reflect(now.ray.direction, detail::wall_ahead<kScope>(table, now.ray, leg.hit));
    if (kIsEventful && stops.at_doors && lanes.stop_at_doors(now, legs + 1, table, leg.hit.face))
      break;

    now.ray.direction = out;
    if (kIsEventful && !Plain<Real> && legs + 1 == steps.fewest) [[unlikely]]
      lanes.put_aside(lanes.flying && budget.collisions == Count(steps.fewest), now, steps.fewest);
  }
  lanes.put_aside(lanes.flying, now, steps.most);
  return lanes.burst;
}

}  // namespace carom::billiard
