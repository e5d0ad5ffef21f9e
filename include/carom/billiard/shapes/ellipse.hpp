#pragma once

#include "carom/billiard/ray.hpp"
#include "carom/math/elementary.hpp"

namespace carom::billiard {

/// A whole ellipse with nobody behind it, for straight flights. Stretched to a unit circle, it is
/// hit as a Disk or a Rim is. Any other ellipse is made of patches.
template <class Scalar>
struct Ellipse {
  Vec2<Scalar> center;
  Vec2<Scalar> axis;     ///< The direction of the first semi-axis.
  Vec2<Scalar> inverse;  ///< Of each semi-axis.
  Scalar side;           ///< +1 seen from outside, and −1 from inside.

  template <class Real>
  CAROM_FN CurveHit<Real> hit(const Ray<Real>& ray) const {
    const Vec2<Real> offset = ray.origin - convert<Real>(center);
    const Vec2<Real> heading = stretched(ray.direction);
    const Real speed_squared = dot(heading, heading);
    const Real past = dot(stretched(offset), heading);
    const Real miss = cross(offset, ray.direction) * (inverse.x * inverse.y);
    const Real half_squared = fma(-miss, miss, speed_squared);
    if (side > 0) {
      return {half_squared > Real(0) && past < Real(0),
              not_negative((-past - sqrt(abs(half_squared))) / speed_squared)};
    }
    const Real least = speed_squared * (skin<Scalar>(0.5) * min(inverse.x, inverse.y));
    return {MaskOf<Real>(true),
            not_negative((sqrt(max(half_squared, least)) - past) / speed_squared)};
  }

  template <class Real>
  CAROM_FN WallPoint<Real> wall_at(const Vec2<Real>& point) const {
    const Vec2<Real> unit = stretched(point - convert<Real>(center));
    const Vec2<Real> gradient{unit.x * inverse.x, unit.y * inverse.y};
    const Real scale = Real(side) / length(gradient);
    const Scalar inverse_area = inverse.x * inverse.y;
    return {scale * rotate(convert<Real>(axis), gradient),
            scale * scale * scale * (inverse_area * inverse_area)};
  }

  /// Counter-clockwise from the end of the first semi-axis. It is an elliptic integral of the
  /// second kind, here by the arithmetic-geometric mean.
  CAROM_FN Scalar arc_length_at(const Vec2<Scalar>& point) const {
    Vec2<Scalar> phase = normalized(stretched(point - center));
    // The speed along the ellipse is √(a² cos² + b² sin²), with a the second semi-axis.
    Scalar a = Scalar(1) / inverse.y;
    Scalar b = Scalar(1) / inverse.x;
    Scalar mean_square = Scalar(0.5) * fma(a, a, b * b);
    Scalar wobble(0);
    // Each step about doubles the phase's angle. With its whole turns counted, one arc tangent will
    // do.
    Scalar turns(0);
    Scalar share(1);
    const auto is_past_half = [&phase]() CAROM_LAMBDA {
      return times_sign(Scalar(1), phase.y) < Scalar(0);
    };
    MaskOf<Scalar> converging(true);
    for (float weight = 1; any(converging); weight *= 2) {
      const Scalar gap = zero_unless(converging, Scalar(0.5) * (a - b));
      const Vec2<Scalar> squeezed{a * phase.x, b * phase.y};
      const Vec2<Scalar> doubled{fma(squeezed.x, phase.x, -squeezed.y * phase.y),
                                 (a + b) * phase.x * phase.y};
      turns = turns + zero_unless(converging, turns + zero_unless(is_past_half(), Scalar(1)));
      phase = select(converging, Scalar(1) / length(doubled) * doubled, phase);
      share = select(converging, Scalar(0.5F / weight), share);
      wobble = fma(gap, phase.y, wobble);
      mean_square = fma(Scalar(-weight) * gap, gap, mean_square);
      b = sqrt(a * b);
      a = a - gap;
      converging = abs(gap) > sqrt(skin<Scalar>(1.0 / 16)) * a;
    }
    const Scalar angle =
        fma(turns + zero_unless(is_past_half(), Scalar(1)), convert<Scalar>(2 * kPi),
            times_sign(atan2(abs(phase.y), phase.x), phase.y));
    return fma(mean_square / a, share * angle, wobble);
  }

 private:
  template <class Real>
  CAROM_FN Vec2<Real> stretched(const Vec2<Real>& vector) const {
    const Vec2<Real> along = seen_along(convert<Real>(axis), vector);
    return {along.x * inverse.x, along.y * inverse.y};
  }
};

}  // namespace carom::billiard
