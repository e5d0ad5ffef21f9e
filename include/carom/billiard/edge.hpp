#pragma once

#include "carom/billiard/ray.hpp"

namespace carom::billiard {

/// A stretch of wall that is monotone in x and y, with free space on its left. Closed loops of
/// edges tell inside from outside, and share nothing with the search for collisions.
template <class Scalar>
struct Edge {
  Vec2<Scalar> low, high;  ///< Its bounding box.
  Vec2<Scalar> point;      ///< On the edge.
  Vec2<Scalar> normal;     ///< At that point.
  Scalar half_curvature;

  /// Close to the edge, the distance in front of it.
  template <class Real>
  CAROM_FN Real height(const Vec2<Real>& p) const {
    const Vec2<Real> offset = p - convert<Real>(point);
    return dot(offset, fma(Real(half_curvature), offset, convert<Real>(normal)));
  }

  /// Whether a ray from `p` towards +x crosses the edge.
  template <class Real>
  CAROM_FN MaskOf<Real> is_right_of(const Vec2<Real>& p) const {
    const Real leftness = height(p) * Real(-normal.x);
    return p.y >= low.y && p.y < high.y && (p.x < low.x || (p.x <= high.x && leftness > Real(0)));
  }

  template <class Real>
  CAROM_FN MaskOf<Real> is_near(const Vec2<Real>& p, Scalar margin) const {
    return p.x >= low.x - margin && p.x <= high.x + margin && p.y >= low.y - margin &&
           p.y <= high.y + margin && abs(height(p)) <= margin;
  }
};

/// Whether `p` lies within the loops, by the parity of crossings.
template <class Scalar, class Real>
CAROM_FN MaskOf<Real> enclosed(const Edge<Scalar>* edges, int count, const Vec2<Real>& p) {
  MaskOf<Real> inside(false);
  CAROM_ROLLED
  for (int i = 0; i < count; ++i) inside = inside != edges[i].is_right_of(p);
  return inside;
}

template <class Scalar, class Real>
CAROM_FN MaskOf<Real> near(const Edge<Scalar>* edges, int count, const Vec2<Real>& p,
                           Scalar margin) {
  MaskOf<Real> found(false);
  CAROM_ROLLED
  for (int i = 0; i < count; ++i) found = found || edges[i].is_near(p, margin);
  return found;
}

}  // namespace carom::billiard
