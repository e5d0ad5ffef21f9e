#pragma once

#include "carom/billiard/table.hpp"

namespace carom::billiard {

/// The direction after a mirror reflection.
template <class Real>
CAROM_FN Vec2<Real> reflect(const Vec2<Real>& direction, const Contact<Real>& wall) {
  const Real along_normal = dot(wall.normal, direction);
  // A grazing particle leaves at a least angle, or rounding would hold it at the wall.
  const Real change = max(-along_normal, wall.least_rebound) - along_normal;
  // 2 − |n|² is 1/|n|² to first order. Without it, angular momentum drifts in a circle.
  const Real impulse = change * dot_plus(-wall.normal, wall.normal, Real(2));
  const Vec2<Real> mirrored = fma(impulse, wall.normal, direction);
  // One Newton step back to unit speed: drift would leak at arcs.
  return fma(Real(-0.5), dot(mirrored, mirrored), Real(1.5)) * mirrored;
}

}  // namespace carom::billiard
