#pragma once

#include "carom/billiard/hit.hpp"

namespace carom::billiard {

/// The direction after a mirror reflection.
template <class Real>
CAROM_FN Vec2<Real> reflect(const Vec2<Real>& direction, const Contact<Real>& wall) {
  const Real along_normal = dot(wall.normal, direction);
  // A grazing particle leaves at a least angle, or rounding would hold it at the wall.
  const Real change = max(-along_normal, wall.least_rebound) - along_normal;
  // 2 − |n|² is 1/|n|² to first order. Without it, angular momentum drifts in a circle.
  const Real impulse = fma(change, dot_plus(-wall.normal, wall.normal, Real(1)), change);
  // Drift in the speed would leak at arcs.
  return renormalized(fma(impulse, wall.normal, direction));
}

}  // namespace carom::billiard
