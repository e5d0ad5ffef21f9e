#pragma once

#include "carom/billiard/bent_ray.hpp"

// Straight walls. Each has one face: a particle hits it only while moving against its normal, which
// points into free space. That, and no threshold on time, keeps it from hitting the wall it left.

namespace carom::billiard {

/// A wall with the whole table in front of it. A particle cannot cross its line anywhere else
/// without hitting something sooner, so its ends need no test.
template <class Scalar>
struct Wall {
  Vec2<Scalar> normal;
  Scalar offset;  ///< The distance of the origin.

  template <class Real>
  CAROM_FN LineHit<Real> hit(const Ray<Real>& ray) const {
    const Real approach = dot(-normal, ray.direction);
    return {approach > Real(0), dot_plus(normal, ray.origin, offset), approach};
  }

  template <class Real>
  CAROM_FN LineHit<Real> hit(const BentRay<Real>& ray) const {
    return enter(ray, {dot_plus(normal, ray.origin, offset), convert<Real>(normal), Real(0)},
                 skin<Real>());
  }
};

enum class Axis : unsigned char { kX, kY, kOblique };

/// Two parallel Walls, of which a straight flight can only be approaching one.
template <class Scalar, Axis kAxis>
struct Slab {
  Vec2<Scalar> across;  ///< From the low wall to the high one.
  Scalar middle, half_width;

  /// The approach is positive towards the high wall.
  template <class Real>
  CAROM_FN LineHit<Real> hit(const Ray<Real>& ray) const {
    const Real heading = component(ray.direction);
    return {abs(heading) > Real(0), Real(half_width) - times_sign(place_of(ray.origin), heading),
            heading};
  }

  template <class Real>
  CAROM_FN Real place_of(const Vec2<Real>& point) const {
    if constexpr (kAxis == Axis::kOblique) return dot_plus(across, point, -middle);
    return component(point) - middle;
  }

 private:
  template <class Real>
  CAROM_FN Real component(const Vec2<Real>& vector) const {
    if constexpr (kAxis == Axis::kX) return vector.x;
    if constexpr (kAxis == Axis::kY) return vector.y;
    return dot(across, vector);
  }
};

/// Any other straight wall.
template <class Scalar>
struct Segment {
  Vec2<Scalar> normal;
  Vec2<Scalar> middle;
  Scalar half_length;

  template <class Real>
  CAROM_FN LineHit<Real> hit(const Ray<Real>& ray) const {
    const Vec2<Real> offset = ray.origin - convert<Real>(middle);
    const Real approach = dot(-normal, ray.direction);
    const Real gap = dot(normal, offset);
    // The ends are widened across the ray. Widened along the wall, they leak at corners.
    const Real miss = abs(cross(ray.direction, offset));
    const Real reach = fma(Real(half_length), approach, skin<Real>());
    return {approach > Real(0) && gap > skin<Real>(-1) && miss <= reach, gap, approach};
  }

  template <class Real>
  CAROM_FN LineHit<Real> hit(const BentRay<Real>& ray) const {
    const Vec2<Real> offset = ray.origin - convert<Real>(middle);
    const Entry<Real> entry =
        enter(ray, {dot(normal, offset), convert<Real>(normal), Real(0)}, skin<Real>());
    const Real time = entry.time();
    const Vec2<Real> landing = seen_along(convert<Real>(normal), ray.carry(offset, time));
    const auto within = (abs(landing.y) - half_length) * entry.steepness <= skin<Real>();
    return {entry.happens && within && landing.x > skin<Real>(-1.5), time, Real(1)};
  }
};

}  // namespace carom::billiard
