#pragma once

#include "carom/math/vec2.hpp"

// No library's transcendentals give the same bits on every target. These are built from operations
// that do, and are good to a few ulps.

namespace carom {

constexpr double kPi = 3.141592653589793;

namespace detail {

/// first + x·(second + x·(...)).
template <class Real, class... Higher>
CAROM_FN Real polynomial(const Real& x, double first, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return convert<Real>(first);
  } else {
    return fma(polynomial(x, higher...), x, convert<Real>(first));
  }
}

/// (cos, sin) for |angle| ≤ π/4, by their Taylor series. A float takes the terms that it does not
/// need, since no hot loop calls this.
template <class Real>
CAROM_FN Vec2<Real> direction_near_zero(const Real& angle) {
  const Real x = angle * angle;
  const Real sine_series =
      polynomial(x, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
                 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000);
  return {polynomial(x, 1.0, -0.5, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800,
                     1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000),
          fma(sine_series, x * angle, angle)};
}

/// For |slope| ≤ tan(π/8), by a Chebyshev fit to (atan(s)/s − 1)/s².
template <class Real>
CAROM_FN Real atan_near_zero(const Real& slope) {
  const Real x = slope * slope;
  if constexpr (sizeof(ScalarOf<Real>) == sizeof(float)) {
    return fma(polynomial(x, -0.33333331760434554, 0.1999954031495797, -0.14263949753605723,
                          0.10743668324830098, -0.06451718869358958),
               x * slope, slope);
  } else {
    return fma(polynomial(x, -0.3333333333333333, 0.19999999999995516, -0.14285714284665682,
                          0.11111111015187018, -0.0909090457530649, 0.07692183125376892,
                          -0.06664510525508936, 0.05858140904866328, -0.050854078345894844,
                          0.03923044778479309, -0.019175404711104935),
               x * slope, slope);
  }
}

}  // namespace detail

/// (cos, sin). Its argument is reduced without loss up to about 1e15 in a double.
template <class Real>
CAROM_FN Vec2<Real> direction_at(const Real& angle) {
  using Scalar = ScalarOf<Real>;
  constexpr auto kQuarter = static_cast<Scalar>(kPi / 2);
  constexpr auto kQuarterRest =
      static_cast<Scalar>(kPi / 2 - double{kQuarter} + 6.123233995736766e-17);

  const Real quarters = floor(fma(angle, convert<Real>(2 / kPi), Real(0.5)));
  const Vec2<Real> near = detail::direction_near_zero(
      fma(-quarters, Real(kQuarterRest), fma(-quarters, Real(kQuarter), angle)));
  const Real quadrant = fma(Real(-4), floor(quarters * Real(0.25)), quarters);
  const Vec2<Real> upper = select(quadrant == Real(1) || quadrant == Real(3), left_of(near), near);
  return select(quadrant >= Real(2), -upper, upper);
}

/// The angle of (x, y), in (−π, π]. They may not both be zero.
template <class Real>
CAROM_FN Real atan2(const Real& y, const Real& x) {
  const Real small = min(abs(x), abs(y));
  const Real large = max(abs(x), abs(y));
  // Past π/8 the angle is measured from the diagonal, within the one division.
  const auto diagonal = small > convert<Real>(0.41421356237309503) * large;
  Real angle = detail::atan_near_zero(select(diagonal, small - large, small) /
                                      select(diagonal, small + large, large));
  angle = select(diagonal, angle + convert<Real>(kPi / 4), angle);
  angle = select(abs(y) > abs(x), convert<Real>(kPi / 2) - angle, angle);
  angle = select(x < Real(0), convert<Real>(double{kPi}) - angle, angle);
  return select(y < Real(0), -angle, angle);
}

/// atan(s)/s − 1 for s² ≤ 1, by a rational fit in s².
template <class Real>
CAROM_FN Real atan_shortfall(const Real& square) {
  using detail::polynomial;
  if constexpr (sizeof(ScalarOf<Real>) == sizeof(float)) {
    return square *
           polynomial(square, -0.33333331981945535, -0.29111046048136935, -0.042928095666675437) /
           polynomial(square, 1.0, 1.4733283826122567, 0.5842498144202014, 0.05223619029545024);
  } else {
    return square *
           polynomial(square, -0.33333333333333326, -0.7500692840051959, -0.5914362283345809,
                      -0.1941846217706708, -0.0243246905205966, -0.0007768017440535814) /
           polynomial(square, 1.0, 2.850207852015495, 3.055861967646992, 1.5278867282443436,
                      0.35739299235535216, 0.03401806328566968, 0.0008614245680665987);
  }
}

/// For positive normal numbers.
CAROM_FN double log(double x) {
  // x = 2^exponent · m with m in [√½, √2), and log m = 2 atanh((m − 1)/(m + 1)).
  const u64 bits = bit_cast<u64>(x);
  const auto exponent = static_cast<long long>(bits - bit_cast<u64>(0.7071067811865476)) >> 52;
  const auto m = bit_cast<double>(bits - (static_cast<u64>(exponent) << 52));
  const double s = (m - 1) / (m + 1);
  const double series = detail::polynomial(s * s, 2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11,
                                           2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21);
  return fma(static_cast<double>(exponent), 0.6931471805599453, s * series);
}

/// Zero below about e^-708, and infinite above e^709. It keeps NaN.
CAROM_FN double exp(double x) {
  if (x != x) return x;
  const double twos = floor(fma(clamp(x, -709.0, 710.0), 1.4426950408889634, 0.5));
  const double rest = fma(-twos, 2.3190468138462996e-17, fma(-twos, 0.6931471805599453, x));
  const double series =
      detail::polynomial(clamp(rest, -1.0, 1.0), 1.0, 1.0, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120,
                         1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800,
                         1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800);
  return series * bit_cast<double>(static_cast<u64>(twos + 1023) << 52);
}

}  // namespace carom
