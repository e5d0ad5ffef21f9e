#pragma once

#include "carom/billiard/surface.hpp"

namespace carom::billiard {

/// What observers are shown: one leg of a flight in each lane, and the collision that may end it.
template <template <class> class Path, class Real>
struct Flight {
  Path<Real> from;
  Real length;            ///< Zero in lanes that have stopped.
  MaskOf<Real> collides;  ///< False there, and where the leg ends before a wall.
  FreeHit<Real> hit;      ///< Its time is the path's parameter at the end of the leg.
  Contact<Real> wall;
  Ray<Real> arrival;
  Rebound<Real> to;  ///< The arrival again, at a door.
  Real flown;        ///< Since the last collision, with this leg.

  // Of this burst, before this leg.
  CountOf<Real> collisions;
  Real clock;
  Vec2<Real> cell;

  CAROM_FN BentRay<Real> bent_path() const { return path_of<BentRay>(ray_of(from), bend_of(from)); }

  /// Whether this leg takes the clock beyond a time.
  CAROM_FN MaskOf<Real> passes(const Real& time) const {
    return time < clock + length && length > Real(0);
  }

  /// sin φ on the side of the wall that was hit: as the particle leaves or, if it passes, arrives.
  CAROM_FN Real sine(const Layout& layout) const {
    Vec2<Real> direction = to.ray.direction;
    if (layout.scatters)
      direction = select(dot(direction, wall.normal) < Real(0), arrival.direction, direction);
    return sine_of_angle(direction, wall.normal);
  }
};

}  // namespace carom::billiard
