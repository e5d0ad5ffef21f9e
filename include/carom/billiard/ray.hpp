#pragma once

#include "carom/math/vec2.hpp"

namespace carom::billiard {

using carom::lane;

/// Longer than any straight flight within a table.
constexpr int kNever = 4;

/// A particle in table units, in which every wall and every full circle lies within [-1, 1]²,
/// and time is path length. It is the simpler of two kinds of path: see BentRay for the other.
template <class Real>
struct Ray {
  static constexpr bool kBends = false;

  Vec2<Real> origin;
  Vec2<Real> direction;  ///< Of unit length.

  /// How far one search for a wall looks.
  CAROM_FN Real reach() const { return Real(kNever); }
  /// `start`, moved as the origin moves in that time.
  CAROM_FN Vec2<Real> carry(const Vec2<Real>& start, const Real& time) const {
    return fma(time, direction, start);
  }
  CAROM_FN Vec2<Real> at(const Real& time) const { return carry(origin, time); }
  CAROM_FN Ray after(const Real& time) const { return {at(time), direction}; }

  // Its parameter is the time itself.
  CAROM_FN Real time_to(const Real& parameter) const { return parameter; }
  CAROM_FN Real parameter_after(const Real& time) const { return time; }
};

template <class Real>
CAROM_FN Ray<ScalarOf<Real>> lane(const Ray<Real>& ray, int index) {
  return {lane(ray.origin, index), lane(ray.direction, index)};
}

template <class To, class From>
CAROM_FN Ray<To> convert_ray(const Ray<From>& ray) {
  return {convert<To>(ray.origin), convert<To>(ray.direction)};
}

template <class Real>
CAROM_FN Ray<Real> select_ray(const MaskOf<Real>& condition, const Ray<Real>& if_true,
                              const Ray<Real>& if_false) {
  return {select(condition, if_true.origin, if_false.origin),
          select(condition, if_true.direction, if_false.direction)};
}

/// τ, the depth to which rounding can put a particle behind a wall: 16 ulps of the table. With 4,
/// aimed shots leak. The wide types share one, as tables are built in long double.
template <class Scalar>
constexpr double kSkin = 0x1p-59;
template <>
inline constexpr double kSkin<double> = 0x1p-48;
template <>
inline constexpr double kSkin<float> = 0x1p-19;

template <class Real>
CAROM_FN Real skin(double multiple = 1) {
  return Real(static_cast<ScalarOf<Real>>(multiple * kSkin<ScalarOf<Real>>));
}

/// A hit on a straight wall at the parameter gap / approach. Fractions are compared by multiplying,
/// so that all walls share one division.
template <class Real>
struct LineHit {
  MaskOf<Real> happens;
  Real gap;
  Real approach;  ///< A Slab gives it a sign, which says which of its walls is hit.
};

/// A hit on a curved wall. Here and in every search, `time` is the path's parameter.
template <class Real>
struct CurveHit {
  MaskOf<Real> happens;
  Real time;
};

/// A wall at a point of impact.
template <class Real>
struct WallPoint {
  Vec2<Real> normal;  ///< Into free space.
  Real curvature;     ///< Positive on a scatterer.
};

}  // namespace carom::billiard
