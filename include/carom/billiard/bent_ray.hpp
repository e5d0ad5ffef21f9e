#pragma once

#include "carom/billiard/ray.hpp"
#include "carom/math/elementary.hpp"

// Circular flight. A path of curvature k that has turned by θ is at the parameter
// w = (2/k)·tan(θ/2). With q = kw/2 it has then moved by w·(1, q)/(1 + q²) in its own frame, so
// that hits on lines and circles are roots of quadratics in w. Nothing refers to the centre of the
// turn, and as k goes to 0, w becomes the time and each formula becomes that of straight flight.

namespace carom::billiard {

template <class Real>
struct BentRay {
  static constexpr bool kBends = true;

  Vec2<Real> origin;
  Vec2<Real> direction;
  Real bend;  ///< k. Positive turns counter-clockwise.

  /// At most a quarter turn.
  CAROM_FN Real reach() const { return Real(2) / max(abs(bend), Real(2.0 / kNever)); }

  /// The way travelled, in the frame of `direction`.
  CAROM_FN Vec2<Real> travel(const Real& parameter) const {
    const Real q = Real(0.5) * bend * parameter;
    const Real ahead = parameter / fma(q, q, Real(1));
    return {ahead, ahead * q};
  }
  CAROM_FN Vec2<Real> carry(const Vec2<Real>& start, const Real& parameter) const {
    return start + rotate(direction, travel(parameter));
  }
  CAROM_FN Vec2<Real> at(const Real& parameter) const { return carry(origin, parameter); }

  CAROM_FN BentRay after(const Real& parameter) const {
    const Vec2<Real> way = rotate(direction, travel(parameter));
    return {origin + way, renormalized(fma(bend, left_of(way), direction)), bend};
  }

  /// For parameters within the reach.
  CAROM_FN Real time_to(const Real& parameter) const {
    const Real q = Real(0.5) * bend * parameter;
    return fma(parameter, atan_shortfall(q * q), parameter);
  }

  /// For times within the reach.
  CAROM_FN Real parameter_after(const Real& time) const {
    const Real half_angle = Real(0.5) * bend * time;
    const Vec2<Real> turn = direction_at(half_angle);
    return select(abs(half_angle) < Real(kStraight), time, time * turn.y / (half_angle * turn.x));
  }

  /// Below this angle, its tangent rounds to it.
  static constexpr double kStraight = 0x1p-40;
};

template <class Real>
CAROM_FN BentRay<ScalarOf<Real>> lane(const BentRay<Real>& ray, int index) {
  return {lane(ray.origin, index), lane(ray.direction, index), lane(ray.bend, index)};
}

template <template <class> class Path, class Real>
CAROM_FN Path<Real> path_of(const Ray<Real>& ray, const Real& bend) {
  if constexpr (Path<Real>::kBends) {
    return {ray.origin, ray.direction, bend};
  } else {
    return ray;
  }
}

template <template <class> class Path, class Real>
CAROM_FN Ray<Real> ray_of(const Path<Real>& path) {
  return {path.origin, path.direction};
}

template <template <class> class Path, class Real>
CAROM_FN Real bend_of(const Path<Real>& path) {
  if constexpr (Path<Real>::kBends) {
    return path.bend;
  } else {
    return Real(0);
  }
}

/// A line or a circle, as seen from a ray's origin: free space is where
/// height + gradient·d + curvature·|d|²/2 is positive, at the displacement d.
template <class Real>
struct Quadric {
  Real height;
  Vec2<Real> gradient;
  Real curvature;
};

template <class Real>
struct Entry : LineHit<Real> {
  Real steepness;  ///< The rate at which the height falls there.

  CAROM_FN Real time() const { return not_negative(this->gap / this->approach); }
};

namespace detail {

/// A Quadric along a path, times 1 + q²: a·w²/2 + b·w + c.
template <class Real>
struct Approach {
  Real a, b, c;
  Real sideways;

  CAROM_FN Real discriminant() const { return fma(-(a + a), c, b * b); }

  CAROM_FN Entry<Real> entry(const Real& discriminant, const Real& skin) const {
    // A path that curves into the wall still gets a short hop where rounding put it just behind.
    const Real square = max(discriminant, a * (Real(-0.5) * skin));
    const Real root = sqrt(abs(square));
    const auto nears = b < Real(0);
    const Real divisor = select(nears, root - b, -a);
    return {{min(square, divisor) > Real(0), select(nears, c + c, root + b), divisor}, root};
  }
};

template <class Real>
CAROM_FN Approach<Real> approach(const BentRay<Real>& ray, const Quadric<Real>& wall) {
  const auto [ahead, sideways] = seen_along(ray.direction, wall.gradient);
  return {fma(ray.bend, fma(Real(0.5) * ray.bend, wall.height, sideways), wall.curvature), ahead,
          wall.height, sideways};
}

}  // namespace detail

/// Where a path passes from the free side of a line or circle to the other, within half a turn.
template <class Real>
CAROM_FN Entry<Real> enter(const BentRay<Real>& ray, const Quadric<Real>& wall, const Real& skin) {
  const detail::Approach<Real> course = detail::approach(ray, wall);
  return course.entry(course.discriminant(), skin);
}

}  // namespace carom::billiard
