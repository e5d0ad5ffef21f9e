#pragma once

#include "carom/math/vec2.hpp"

namespace carom::billiard {

/// A particle in table units, in which every wall and every full circle lies within [-1, 1]²,
/// and time is path length.
template <class Real>
struct Ray {
  Vec2<Real> origin;
  Vec2<Real> direction;  ///< Of unit length.

  CAROM_FN Vec2<Real> at(const Real& time) const { return fma(time, direction, origin); }
};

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

/// A hit on a straight wall at time gap / approach. Fractions are compared by multiplying, so
/// that all walls share one division.
template <class Real>
struct LineHit {
  MaskOf<Real> happens;
  Real gap;
  Real approach;
};

/// A hit on a curved wall.
template <class Real>
struct CurveHit {
  MaskOf<Real> happens;
  Real time;
};

}  // namespace carom::billiard
