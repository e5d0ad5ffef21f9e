#pragma once

#include "carom/billiard/obstacle.hpp"

/// Half a circle, hit on its hollow side.
template <class Real>
struct HalfDisk {
  using Point = carom::Vec2<Real>;

  static constexpr const char* kType = "half-disk";
  static constexpr carom::Key kKeys[]{{.name = "radius", .positive = true}, {"facing", 2}};

  Real radius;
  Point facing;  ///< Towards the open side.

  // The outline, counter-clockwise so that the hollow side is on the left, and its inverse.

  CAROM_FN Real length() const { return Real(carom::kPi) * radius; }

  CAROM_FN Point point_at(Real arc_length) const {
    const Point first_end = left_of(normalized(facing));
    return radius * rotate(first_end, carom::direction_at(arc_length / radius));
  }

  CAROM_FN Real arc_length_at(Point point) const {
    const Point from_middle = seen_along(-facing, point);
    return length() / 2 + radius * carom::atan2(from_middle.y, from_middle.x);
  }

  /// The hits below work with the full circle, so it must fit.
  CAROM_FN carom::Bounds<Real> bounds() const { return {{-radius, -radius}, {radius, radius}}; }

  // The wall, for points next to it.

  CAROM_FN Real distance(Point point) const { return radius - carom::length(point); }
  CAROM_FN Point normal(Point point) const { return -point / radius; }
  CAROM_FN Real curvature(Point /*point*/) const { return -1 / radius; }

  // The hits. Rounding can put a particle up to `skin` behind a wall.

  CAROM_FN carom::CurveHit<Real> hit(const carom::Ray<Real>& ray, Real skin) const {
    const Real miss = cross(ray.origin, ray.direction);
    // A ray that grazes, just behind the wall, still gets a short chord.
    const Real half_chord =
        carom::sqrt(carom::max(radius * radius - miss * miss, skin * radius / 2));
    return landing(ray, half_chord - dot(ray.origin, ray.direction), half_chord, skin);
  }

  CAROM_FN carom::CurveHit<Real> hit(const carom::BentRay<Real>& ray, Real skin) const {
    // Free space is where (radius² − |origin + d|²) / 2 is positive.
    const carom::Quadric<Real> circle{(radius * radius - dot(ray.origin, ray.origin)) / 2,
                                      -ray.origin, -1};
    const carom::Entry<Real> entry = enter(ray, circle, skin * radius);
    if (!entry.happens) return {false, 0};
    return landing(ray, entry.time(), entry.steepness, skin);
  }

  /// Whether a path that leaves the full circle does so through this half.
  template <class Path>
  CAROM_FN carom::CurveHit<Real> landing(const Path& path, Real time, Real half_chord,
                                         Real skin) const {
    time = carom::max(time, Real(0));
    const Point point = path.at(time);
    // The flatter the hit, the further rounding moves it along the wall: the ends widen as much.
    const bool within_ends = dot(point, normalized(facing)) * half_chord <= skin * radius;
    return {within_ends && distance(point) > Real(-1.5) * skin, time};
  }
};

CAROM_OBSTACLE(HalfDisk);
