#pragma once

#include "carom/billiard/surface.hpp"

// Birkhoff coordinates, both ways: arc length along the walls, and the sine of the angle between
// the outgoing direction and the normal.

namespace carom::billiard {
namespace detail {

template <class Scalar, class Real>
CAROM_APART Real with_free_coordinates(const Table<Scalar>& table, FreeHit<Real> hit,
                                       Vec2<Real> point, MaskOf<Real> free, Real coordinate) {
  using Index = IndexOf<Real>;
  const ShapeSection& ellipses = table.template section_of<Ellipse<Scalar>>();
  const ShapeSection& customs = table.template section_of<Custom<Scalar>>();
  const int first_patch = table.template section_of<PatchHull<Scalar>>().first_face;
  const auto on_ellipse = free && hit.face < Index(customs.first_face);
  const auto on_patch = free && !(hit.face < Index(first_patch));

  if (ellipses.count != 0 && any(on_ellipse)) {
    const Index face = select(on_ellipse, hit.face, Index(ellipses.first_face));
    const auto* all = table.template records<Ellipse<Scalar>>(ellipses);
    const auto of_lane = [&](int i) CAROM_LAMBDA -> const Ellipse<Scalar>& {
      return all[lane(face, i) - ellipses.first_face];
    };
    coordinate =
        select(on_ellipse, gather<Ellipse<Real>, Real>(of_lane).arc_length_at(point), coordinate);
  }
  if (table.layout().patches.count != 0 && any(on_patch)) {
    const Index face = select(on_patch, hit.face, Index(first_patch));
    const auto of_lane = [&](int i) CAROM_LAMBDA -> const ArcLength<Scalar>& {
      return table.patch(lane(face, i) - first_patch).arc_length;
    };
    coordinate = select(on_patch, gather<ArcLength<Real>, Real>(of_lane).at(hit.place), coordinate);
  }
  if (customs.count == 0) return coordinate;
  for_each_lane(free && !on_ellipse && !on_patch, [&](int i) CAROM_LAMBDA {
    const Custom<Scalar>& shape =
        table.template records<Custom<Scalar>>(customs)[lane(hit.face, i) - customs.first_face];
    set_lane(coordinate, i, shape.arc_length_at(lane(point, i), table.oracle()));
  });
  return coordinate;
}

/// A face on the last stretch that begins at or before an arc length.
template <class Scalar, class Real>
CAROM_FN IndexOf<Real> face_along(const Table<Scalar>& table, const Real& arc_length) {
  const int last = table.layout().stretches - 1;
  Real stretch(0);
  CAROM_ROLLED
  for (int left = last + 1; left > 1; left -= left / 2) {
    const int half = left / 2;
    const Real probe = stretch + Real(half);
    const Real begin = table.template get<Real>(Column::kStretchBegin, row_at(probe));
    stretch = select(begin <= arc_length, probe, stretch);
  }
  return row_at(table.template get<Real>(Column::kStretchFace, row_at(stretch)));
}

}  // namespace detail

template <class Scalar, class Real>
CAROM_FN Real arc_length_at(const Table<Scalar>& table, const FreeHit<Real>& hit,
                            const Vec2<Real>& point, const Contact<Real>& wall) {
  const auto get = [&](Column column)
                       CAROM_LAMBDA { return table.template get<Real>(column, hit.face); };
  const bool has_free_forms = table.layout().has_free_forms;
  const auto free =
      has_free_forms ? is_free_form<Scalar, Real>(table, hit.face) : MaskOf<Real>(false);
  Real coordinate(0);
  if (!has_free_forms || !all(free)) {
    const Vec2<Real> axis{get(Column::kAxisX), get(Column::kAxisY)};
    coordinate = cross(point, axis);
    if (const auto curved = wall.curvature != Real(0); any(curved)) {
      const Vec2<Real> spoke = seen_along(axis, wall.normal);
      coordinate = select(curved, atan2(spoke.y, spoke.x), coordinate);
    }
  }
  if (kMayHave.free_forms && has_free_forms)
    coordinate = detail::with_free_coordinates(table, hit, point, free, coordinate);
  return fma(get(Column::kArcSlope), coordinate, get(Column::kArcOffset));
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
  const IndexOf<Real> face = detail::face_along(table, arc_length);
  const auto get = [&](Column column)
                       CAROM_LAMBDA { return table.template get<Real>(column, face); };

  const Real wanted = (arc_length - get(Column::kArcOffset)) / get(Column::kArcSlope);
  const Real coordinate = clamp(wanted, get(Column::kCoordinateLow), get(Column::kCoordinateHigh));
  const Real curvature = get(Column::kCurvature);
  const auto curved = curvature != Real(0);
  const Vec2<Real> axis{get(Column::kAxisX), get(Column::kAxisY)};
  const Vec2<Real> base{get(Column::kBaseX), get(Column::kBaseY)};

  Vec2<Real> normal = select(curved, rotate(axis, direction_at(coordinate)), axis);
  Vec2<Real> point = select(curved, (normal - base) / select(curved, curvature, Real(1)),
                            rotate(axis, {get(Column::kLineLevel), -coordinate}));
  if (kMayHave.free_forms && table.layout().has_free_forms) {
    const int first_patch = table.template section_of<PatchHull<Scalar>>().first_face;
    for_each_lane(is_free_form<Scalar, Real>(table, face), [&](int i) CAROM_LAMBDA {
      const Patch<Scalar>& patch = table.patch(lane(face, i) - first_patch);
      const Jet<Vec2<Scalar>> jet =
          patch.curve.jet_at(parameter_at_length(patch.arc_length, lane(coordinate, i)));
      set_lane(point, i, jet.value);
      set_lane(normal, i, wall_of(jet).normal);
    });
  }
  if (table.layout().is_periodic())
    point = table.lattice().moved(point, table.lattice().cell_of(point));
  const Real cosine = sqrt(fma(-sine, sine, Real(1)));
  return {{point, rotate(normal, {cosine, -sine})}, coordinate == wanted};
}

}  // namespace carom::billiard
