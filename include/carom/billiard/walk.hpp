#pragma once

#include "carom/billiard/scan.hpp"

// The search in a large table: each lane walks the grid by itself. Rounded times are compared, and
// ties go to the lowest face, so the result does not depend on the grid.

namespace carom::billiard {
namespace detail {

template <class Scalar>
CAROM_FN CurveHit<Scalar> timed(const LineHit<Scalar>& hit) {
  return {hit.happens, not_negative(hit.gap / hit.approach)};
}

template <class Scalar>
CAROM_FN CurveHit<Scalar> timed(const CurveHit<Scalar>& hit) {
  return hit;
}

/// Tests the shape that an entry of the grid names, if it is of this kind.
template <class Shape, class Scalar, template <class> class Path>
CAROM_FN bool try_entry(const Table<Scalar>& table, u32 entry, const Path<Scalar>& ray,
                        FreeHit<Scalar>& first) {
  const ShapeSection& section = table.template section_of<Shape>();
  if (entry % kEntryStride != kKindOf<Shape, Scalar> || section.count == 0) return false;
  const auto index = static_cast<int>(entry / kEntryStride);
  const Shape& shape = table.template records<Shape>(section)[index];
  if constexpr (kSame<Shape, Custom<Scalar>>) {
    try_custom(table, index, ray, first, 0);
  } else if constexpr (kSame<Shape, PatchHull<Scalar>>) {
    if (shape.may_be_hit(ray)) try_patch(table, index, ray, first, 0);
  } else if constexpr (requires { shape.hit(ray); }) {
    const CurveHit<Scalar> hit = timed(shape.hit(ray));
    if (!beats(hit, section.first_face + index, first, 0)) return true;
    first.time = hit.time;
    first.face = section.first_face + index;
    if constexpr (kSame<Shape, Ellipse<Scalar>>) first.wall = shape.wall_at(ray.at(hit.time));
  }
  return true;
}

/// A large table has no shapes that rely on the hull.
template <class S>
using GridShapes = ShapeList<Disk<S>, Segment<S>, DispersingArc<S>, FocusingArc<S>, PatchHull<S>,
                             Ellipse<S>, Custom<S>>;

template <class... Shapes, class Scalar, template <class> class Path>
CAROM_FN void try_entry(ShapeList<Shapes...> /*kinds*/, const Table<Scalar>& table, u32 entry,
                        const Path<Scalar>& ray, FreeHit<Scalar>& first) {
  (try_entry<Shapes>(table, entry, ray, first) || ...);
}

}  // namespace detail

template <class Scalar, template <class> class Path, class Real>
CAROM_APART void walk_grid(const Table<Scalar>& table, const Path<Real>& rays,
                           const MaskOf<Real>& wanted, FreeHit<Real>& hits) {
  const Grid<Scalar> grid = table.grid(table.layout().shape_grid);
  for_each_lane(wanted, [&](int i) CAROM_LAMBDA {
    const Path<Scalar> ray = lane(rays, i);
    FreeHit<Scalar> first{{lane(hits.time, i)}};
    grid.walk(ray, first.time, [&](u32 entry) CAROM_LAMBDA {
      detail::try_entry(detail::GridShapes<Scalar>{}, table, entry, ray, first);
    });
    detail::store(hits, i, first);
  });
}

}  // namespace carom::billiard
