#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/reflect.hpp"

// The hot loop.

namespace carom::billiard {

/// What, besides their number, can end a run of collisions.
struct Stops {
  bool at_doors = false;
  bool at_time = false;
};

/// How far each lane may go in this burst.
template <class Real>
struct Budget {
  CountOf<Real> collisions;
  Real path;
};

template <class Real>
struct Burst {
  Ray<Real> ray;
  Real clock{};
  CountOf<Real> collisions{};
  CountOf<Real> corners{};
  MaskOf<Real> escaped{false};
  MaskOf<Real> out_of_time{false};
};

/// Takes each lane from collision to collision until its budget is spent or it finds a door.
/// `kLockstep` promises that all lanes stop together, after `steps` collisions, which saves the
/// masks that hold finished lanes still.
template <bool kLockstep, class Scalar, class Real, class Observer>
CAROM_FN Burst<Real> fly(const Table<Scalar>& table, const Stops& stops, const Ray<Real>& start,
                         const Budget<Real>& budget, int steps, Observer&& observe) {
  using Mask = MaskOf<Real>;
  using Count = CountOf<Real>;

  Burst<Real> burst{start};
  Mask flying = Count(0) < budget.collisions;
  for (int step = 0; kLockstep ? step < steps : any(flying); ++step) {
    const Ray<Real> from = burst.ray;
    const Hit<Real> hit = table.first_hit(from);
    Real length = hit.time;
    Mask collides(true);
    if constexpr (!kLockstep) {
      collides = flying;
      if (stops.at_time) {
        const Real room = not_negative(budget.path - burst.clock);
        collides = flying && length <= room;
        burst.out_of_time = burst.out_of_time || (flying && !collides);
        length = min(length, room);
      }
      length = select(flying, length, Real(0));
    }

    const Vec2<Real> point = from.at(length);
    const IndexOf<Real> face = kLockstep ? hit.face : table.face_at(point, hit.face);
    const Contact<Real> wall = table.contact(point, face);
    burst.ray = {point, reflect(from.direction, wall)};
    if constexpr (!kLockstep) {
      Mask reflects = collides;
      if (stops.at_doors) {
        reflects = collides && table.template get<Real>(Column::kIsDoor, face) == Real(0);
        burst.escaped = burst.escaped || (collides && !reflects);
      }
      burst.ray.direction = select(reflects, burst.ray.direction, from.direction);
      burst.collisions = select(collides, burst.collisions + Count(1), burst.collisions);
      flying = reflects && burst.collisions < budget.collisions;
    }

    observe(Flight<Real>{from, length, collides, burst.ray, face, wall, step, burst.clock});
    burst.clock = burst.clock + length;
    const Mask in_corner = collides && length < skin<Real>();
    burst.corners = select(in_corner, burst.corners + Count(1), burst.corners);
  }
  if constexpr (kLockstep) burst.collisions = Count(steps);
  return burst;
}

}  // namespace carom::billiard
