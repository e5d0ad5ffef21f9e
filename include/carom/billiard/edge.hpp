#pragma once

#include "carom/billiard/features.hpp"
#include "carom/billiard/grid.hpp"
#include "carom/billiard/shapes/patch.hpp"

// Inside or outside, by the parity of crossings. This is independent of the search for collisions,
// which it checks.

namespace carom::billiard {

/// A stretch of wall that is monotone in x and y, with free space on its left.
template <class Scalar>
struct Edge {
  Vec2<Scalar> low, high;  ///< Its bounding box.
  Scalar right_y;          ///< Of its end at high.x.
  Vec2<Scalar> point;      ///< On the edge.
  Vec2<Scalar> normal;     ///< At that point.
  Scalar half_curvature;
  Scalar curve = -1;  ///< The index of its polynomial, unless it is straight or circular.
};

/// Closed loops of edges.
template <class Scalar>
struct Loops {
  const Edge<Scalar>* edges;
  const Polycurve<Scalar>* curves;
  int count;
  bool has_curves;
  /// Without columns, every edge is tested. An entry is 4·edge, plus kReachesOn if the edge goes on
  /// to the right of the cell. The entry kOddBelow says that an odd number of edges do so below it.
  /// Those two facts give the parity of all the edges further right, which are not listed.
  Grid<Scalar> grid;
  static constexpr u32 kReachesOn = 1, kOddBelow = 2;

  template <class Real>
  CAROM_FN MaskOf<Real> enclose(const Vec2<Real>& p) const {
    MaskOf<Real> inside(false);
    if (kMayHave.grids && grid.columns != 0) {
      return by_lanes(p, [&](bool odd, u32 entry, const Vec2<Scalar>& q) CAROM_LAMBDA {
        if (entry == kOddBelow) return !odd;
        const Edge<Scalar>& edge = edges[entry / 4];
        return (odd != is_right_of(edge, q)) != (entry % 4 == kReachesOn && q.y >= edge.right_y);
      });
    }
    CAROM_ROLLED
    for (int i = 0; i < count; ++i) inside = inside != is_right_of(edges[i], p);
    return inside;
  }

  template <class Real>
  CAROM_FN MaskOf<Real> come_near(const Vec2<Real>& p, Scalar margin) const {
    MaskOf<Real> found(false);
    if (kMayHave.grids && grid.columns != 0) {
      return by_lanes(p, [&](bool near, u32 entry, const Vec2<Scalar>& q) CAROM_LAMBDA {
        return near || (entry != kOddBelow && is_near(edges[entry / 4], q, margin));
      });
    }
    CAROM_ROLLED
    for (int i = 0; i < count; ++i) found = found || is_near(edges[i], p, margin);
    return found;
  }

 private:
  template <class Real, class Fold>
  CAROM_FN MaskOf<Real> by_lanes(const Vec2<Real>& p, Fold fold) const {
    Real results(0);
    for (int i = 0; i < Lanes<Real>::kCount; ++i) {
      const Vec2<Scalar> q = lane(p, i);
      bool result = false;
      grid.visit_cell(grid.row_of(q.y) * grid.columns + grid.column_of(q.x),
                      [&](u32 entry) CAROM_LAMBDA { result = fold(result, entry, q); });
      set_lane(results, i, Scalar(result));
    }
    return results > Real(0);
  }

  /// Close to the edge, the distance in front of it. Within its box, the sign is right.
  template <class Real>
  CAROM_FN Real height(const Edge<Scalar>& edge, const Vec2<Real>& p,
                       const MaskOf<Real>& wanted) const {
    const Vec2<Real> offset = p - convert<Real>(edge.point);
    Real result = dot(offset, fma(Real(edge.half_curvature), offset, convert<Real>(edge.normal)));
    if (!kMayHave.free_forms || !has_curves || edge.curve < 0) return result;
    for_each_lane(wanted, [&](int i) CAROM_LAMBDA {
      const Polycurve<Scalar>& curve = curves[row_at(edge.curve)];
      const Jet<Vec2<Scalar>> foot = curve.jet_at(foot_on(curve, lane(p, i)));
      set_lane(result, i, cross(normalized(foot.slope), lane(p, i) - foot.value));
    });
    return result;
  }

  /// Whether a ray from `p` towards +x crosses the edge.
  template <class Real>
  CAROM_FN MaskOf<Real> is_right_of(const Edge<Scalar>& edge, const Vec2<Real>& p) const {
    const auto level = p.y >= edge.low.y && p.y < edge.high.y;
    const auto in_box = level && p.x >= edge.low.x && p.x <= edge.high.x;
    const Real leftness = height(edge, p, in_box) * Real(-edge.normal.x);
    return (level && p.x < edge.low.x) || (in_box && leftness > Real(0));
  }

  template <class Real>
  CAROM_FN MaskOf<Real> is_near(const Edge<Scalar>& edge, const Vec2<Real>& p,
                                Scalar margin) const {
    const auto in_box = p.x >= edge.low.x - margin && p.x <= edge.high.x + margin &&
                        p.y >= edge.low.y - margin && p.y <= edge.high.y + margin;
    return in_box && abs(height(edge, p, in_box)) <= margin;
  }
};

}  // namespace carom::billiard
