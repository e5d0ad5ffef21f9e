#pragma once

#include "carom/billiard/bent_ray.hpp"

// Circular walls. A ray that passes the centre at distance h, at time m, crosses the circle at
// m ± √(R² − h²). Unlike the textbook quadratic, this does not cancel for a far circle.

namespace carom::billiard {

namespace detail {

template <class Real>
struct Chord {
  Vec2<Real> offset;  ///< Of the ray's origin from the centre.
  Real past;          ///< The time since the closest approach.
  Real half_squared;  ///< Negative if the ray misses.
};

template <class Scalar, class Real>
CAROM_FN Chord<Real> chord(const Vec2<Scalar>& center, Scalar radius_squared,
                           const Ray<Real>& ray) {
  const Vec2<Real> offset = ray.origin - convert<Real>(center);
  const Real miss = cross(offset, ray.direction);
  return {offset, dot(offset, ray.direction), fma(-miss, miss, Real(radius_squared))};
}

}  // namespace detail

/// A hit on a full circle, with what an Arc needs to judge it.
template <class Real>
struct CircleHit : CurveHit<Real> {
  Vec2<Real> offset;
  Real half_chord;
};

/// `side` is +1 for a circle seen from outside, and −1 from inside.
template <class Circle, class Real>
CAROM_FN CircleHit<Real> bent_hit(const Circle& circle, const BentRay<Real>& ray, int side) {
  // Heights are in units of the radius: ±(|offset|² − R²) / 2.
  const Vec2<Real> offset = ray.origin - convert<Real>(circle.center);
  const Real excess = dot_plus(offset, offset, -circle.radius_squared);
  const Quadric<Real> wall{Real(0.5 * side) * excess, side > 0 ? offset : -offset, Real(side)};
  const detail::Approach<Real> course = detail::approach(ray, wall);
  // As for a straight ray, a circle far ahead takes its discriminant from the distance of the miss.
  const Real miss = fma(ray.bend, wall.height, course.sideways);
  const auto is_far_ahead =
      excess > circle.radius_squared && (side > 0 ? course.b < Real(0) : course.b > Real(0));
  const Real discriminant =
      select(is_far_ahead, fma(-miss, miss, Real(circle.radius_squared)), course.discriminant());
  const Entry<Real> entry = course.entry(discriminant, Real(circle.skin_radius));
  return {{entry.happens, entry.time()}, offset, entry.steepness};
}

/// A circle seen from outside.
template <class Scalar>
struct Disk {
  static constexpr bool kFocusing = false;

  Vec2<Scalar> center;
  Scalar radius_squared;
  Scalar skin_radius;  ///< τR.

  template <class Real>
  CAROM_FN CircleHit<Real> hit(const Ray<Real>& ray) const {
    const auto [offset, past, half_squared] = detail::chord(center, radius_squared, ray);
    // A GPU takes a slow path for the root of a negative number.
    const Real half = sqrt(abs(half_squared));
    return {{min(half_squared, -past) > Real(0), not_negative(-past - half)}, offset, half};
  }

  template <class Real>
  CAROM_FN CircleHit<Real> hit(const BentRay<Real>& ray) const {
    return bent_hit(*this, ray, 1);
  }
};

/// A circle with the whole table inside it. Like a Wall, it needs no test of its ends.
template <class Scalar>
struct Rim {
  static constexpr bool kFocusing = true;

  Vec2<Scalar> center;
  Scalar radius_squared;
  Scalar skin_radius;  ///< τR.

  template <class Real>
  CAROM_FN CircleHit<Real> hit(const Ray<Real>& ray) const {
    const auto [offset, past, half_squared] = detail::chord(center, radius_squared, ray);
    // A ray that grazes, or that rounding put just outside, still gets a short chord.
    const Real half = sqrt(max(half_squared, Real(skin_radius / 2)));
    return {{MaskOf<Real>(true), not_negative(half - past)}, offset, half};
  }

  template <class Real>
  CAROM_FN CircleHit<Real> hit(const BentRay<Real>& ray) const {
    return bent_hit(*this, ray, -1);
  }
};

/// A part of a Disk or a Rim. An arc on the table's convex hull has nobody behind it, and straight
/// flights skip the test of depth.
template <class Scalar, template <class> class Circle, bool kOnHull>
struct Arc {
  Circle<Scalar> circle;
  Vec2<Scalar> axis;   ///< From the centre towards the arc's middle.
  Scalar chord_level;  ///< Where the chord between its ends crosses the axis.

  template <template <class> class Path, class Real>
  CAROM_FN CurveHit<Real> hit(const Path<Real>& ray) const {
    const CircleHit<Real> full = circle.hit(ray);
    const Vec2<Real> spoke = ray.carry(full.offset, full.time);
    // Rounding moves a hit along the circle by τR / half_chord, so the ends widen by as much.
    // With less, joints between arcs leak.
    const Real beyond_chord = dot_plus(axis, spoke, -chord_level);
    MaskOf<Real> happens = full.happens && beyond_chord * full.half_chord >= -circle.skin_radius;
    if constexpr (!kOnHull || Path<Real>::kBends) {
      const Real excess = dot_plus(spoke, spoke, -circle.radius_squared);
      const Real depth = Circle<Scalar>::kFocusing ? excess : -excess;
      happens = happens && depth < (Path<Real>::kBends ? 3 : 2) * circle.skin_radius;
    }
    return {happens, full.time};
  }
};

}  // namespace carom::billiard
