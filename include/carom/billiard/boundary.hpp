#pragma once

#include "carom/billiard/table.hpp"
#include "carom/math/elementary.hpp"

// Birkhoff coordinates, both ways: arc length along the walls, and the sine of the angle between
// the outgoing direction and the normal.

namespace carom::billiard {

template <class Real>
CAROM_FN Real sine_of_angle(const Vec2<Real>& direction, const Vec2<Real>& normal) {
  return cross(direction, normal);
}

template <class Scalar, class Real>
CAROM_FN Real arc_length_at(const Table<Scalar>& table, const IndexOf<Real>& face,
                            const Vec2<Real>& point, const Contact<Real>& wall) {
  const Vec2<Real> axis{table.template get<Real>(Column::kAxisX, face),
                        table.template get<Real>(Column::kAxisY, face)};
  Real coordinate = cross(point, axis);
  const auto curved = wall.curvature != Real(0);
  if (any(curved)) {
    const Real angle = atan2(cross(axis, wall.normal), dot(axis, wall.normal));
    coordinate = select(curved, angle, coordinate);
  }
  return fma(table.template get<Real>(Column::kArcSlope, face), coordinate,
             table.template get<Real>(Column::kArcOffset, face));
}

template <class Real>
struct Departure {
  Ray<Real> ray;
  /// False in the tip of a cusp, which is cut off. The ray then starts at the cut.
  MaskOf<Real> exists;
};

/// The particle that leaves the wall at these coordinates.
template <class Scalar, class Real>
CAROM_FN Departure<Real> depart(const Table<Scalar>& table, const Real& arc_length,
                                const Real& sine) {
  IndexOf<Real> face(0);
  CAROM_ROLLED
  for (int i = 0; i < table.faces(); ++i) {
    const auto within =
        arc_length >= table.get(Column::kArcBegin, i) && arc_length < table.get(Column::kArcEnd, i);
    face = select(within, IndexOf<Real>(i), face);
  }
  const auto get = [&](Column column)
                       CAROM_LAMBDA { return table.template get<Real>(column, face); };

  const Real wanted = (arc_length - get(Column::kArcOffset)) / get(Column::kArcSlope);
  const Real coordinate = clamp(wanted, get(Column::kCoordinateLow), get(Column::kCoordinateHigh));
  const Real curvature = get(Column::kCurvature);
  const auto curved = curvature != Real(0);
  const Vec2<Real> axis{get(Column::kAxisX), get(Column::kAxisY)};
  const Vec2<Real> base{get(Column::kBaseX), get(Column::kBaseY)};

  const Vec2<Real> normal = select(curved, rotate(axis, direction_at(coordinate)), axis);
  const Vec2<Real> on_arc = (normal - base) / select(curved, curvature, Real(1));
  const Vec2<Real> on_line = rotate(axis, {get(Column::kLineLevel), -coordinate});
  const Real cosine = sqrt(fma(-sine, sine, Real(1)));
  return {{select(curved, on_arc, on_line), rotate(normal, {cosine, -sine})}, coordinate == wanted};
}

}  // namespace carom::billiard
