#pragma once

#include "carom/billiard/walk.hpp"

// A flight is made of legs. Each ends at a wall, at the side of a lattice's cell, or at the reach
// of the path, whichever comes first.

namespace carom::billiard {

template <class Real>
struct Leg {
  FreeHit<Real> hit;  ///< Its time is that of the leg's end, with or without a wall.
  MaskOf<Real> meets_wall;
  Vec2<Real> step;  ///< To the cell in which the next leg begins.
};

/// Lanes that are not `wanted` may get any result.
template <Scope kScope, class Scalar, template <class> class Path, class Real>
CAROM_FN Leg<Real> next_leg(const Table<Scalar>& table, const Path<Real>& ray,
                            const MaskOf<Real>& wanted) {
  const Layout& layout = table.layout();
  CellExit<Real> exit{ray.reach()};
  if (kScope != Scope::kSimple && layout.is_periodic()) exit = table.lattice().exit(ray);

  FreeHit<Real> hit{{exit.time}};
  if (kMayHave.grids && kScope == Scope::kGeneral && layout.shape_grid.columns != 0) {
    hit = walk_grid(table, ray, exit.time, wanted);
  } else {
    hit = {scan_lines_and_circles(table, ray, exit.time)};
    if (kMayHave.free_forms && kScope == Scope::kGeneral && layout.has_free_forms)
      scan_free_forms(table, ray, hit);
  }
  if constexpr (kScope == Scope::kSimple) return {hit, MaskOf<Real>(true)};
  const auto meets_wall = hit.time < exit.time || MaskOf<Real>(layout.is_closed_and_straight());
  return {hit, meets_wall, zero_unless(!meets_wall, exit.step)};
}

/// The same, for callers that are not in a hurry.
template <class Scalar, template <class> class Path, class Real>
CAROM_APART Leg<Real> look_ahead(const Table<Scalar>& table, const Path<Real>& ray,
                                 const MaskOf<Real>& wanted = MaskOf<Real>(true)) {
  return next_leg<Scope::kGeneral>(table, ray, wanted);
}

/// Whether a path that has met no wall on its way here has left an open table for good.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN MaskOf<Real> has_left(const Table<Scalar>& table, const Path<Real>& ray) {
  const auto& outdoors = *table.template hot_records<Outdoors<Scalar>>(table.layout().outdoors);
  return dot(ray.origin, ray.origin) > Real(2) && dot(ray.origin, ray.direction) > Real(0) &&
         abs(bend_of(ray)) < outdoors.least_bend;
}

template <class Real>
struct FreeFlight {
  Real length;
  MaskOf<Real> is_pinned;
};

/// The way to the next wall, if it is within `limit`. A circle that closes without one is pinned.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN FreeFlight<Real> free_flight(const Table<Scalar>& table, Path<Real> ray,
                                      const Real& limit) {
  FreeFlight<Real> flight{Real(0), MaskOf<Real>(false)};
  CAROM_ROLLED
  for (MaskOf<Real> flying(true); any(flying);) {
    const Leg<Real> leg = look_ahead(table, ray, flying);
    flight.length = flight.length + select(flying, ray.time_to(leg.hit.time), Real(0));
    ray = ray.after(leg.hit.time);
    flying = flying && !leg.meets_wall;
    if (table.layout().is_periodic()) ray.origin = table.lattice().moved(ray.origin, leg.step);
    if (table.layout().is_open()) flying = flying && !has_left(table, ray);
    const auto closes = flying && flight.length * abs(bend_of(ray)) > convert<Real>(2 * kPi);
    flight.is_pinned = flight.is_pinned || closes;
    flying = flying && !closes && flight.length < limit;
  }
  return flight;
}

}  // namespace carom::billiard
