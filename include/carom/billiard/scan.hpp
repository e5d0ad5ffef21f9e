#pragma once

#include "carom/billiard/hit.hpp"

// The search in a small table: all lanes test each shape in turn.

namespace carom::billiard {
namespace detail {

template <class Real>
struct FirstLine {
  Real gap, approach;
  IndexOf<Real> face;
};

template <class Real>
CAROM_FN void keep_earlier(FirstLine<Real>& first, const LineHit<Real>& hit,
                           const IndexOf<Real>& face) {
  const auto sooner = hit.gap * first.approach < first.gap * hit.approach;
  const auto wins = hit.happens && sooner;
  first.gap = select(wins, hit.gap, first.gap);
  first.approach = select(wins, hit.approach, first.approach);
  first.face = select(wins, face, first.face);
}

template <class Real>
CAROM_FN MaskOf<Real> keep_earlier(Hit<Real>& first, const CurveHit<Real>& hit,
                                   const IndexOf<Real>& face) {
  const auto wins = hit.happens && hit.time < first.time;
  first.time = select(wins, hit.time, first.time);
  first.face = select(wins, face, first.face);
  return wins;
}

template <class Real>
CAROM_FN void keep_wall(FreeHit<Real>& first, const MaskOf<Real>& wins,
                        const WallPoint<Real>& wall) {
  first.wall = {select(wins, wall.normal, first.wall.normal),
                select(wins, wall.curvature, first.wall.curvature)};
}

/// For one lane, whose shapes come in any order. Ties go to the lowest face.
template <class Real, class Scalar>
CAROM_FN bool beats(const CurveHit<Scalar>& hit, int face, const Hit<Real>& first, int index) {
  const Scalar time = lane(first.time, index);
  return hit.happens && (hit.time < time || (hit.time == time && face < lane(first.face, index)));
}

template <class Real, class Scalar>
CAROM_FN void store(FreeHit<Real>& hits, int index, const FreeHit<Scalar>& hit) {
  set_lane(hits.time, index, hit.time);
  set_lane(hits.face, index, hit.face);
  set_lane(hits.wall.normal, index, hit.wall.normal);
  set_lane(hits.wall.curvature, index, hit.wall.curvature);
  set_lane(hits.place, index, hit.place);
}

template <class Shape, class Scalar, template <class> class Path, class Real, class First>
CAROM_FN void scan_kind(const Table<Scalar>& table, const Path<Real>& ray, First& first) {
  // A table for circular flights has none of the shapes that serve only straight ones.
  if constexpr (requires(const Shape& shape) { shape.hit(ray); }) {
    const ShapeSection& section = table.template section_of<Shape>();
    int next_face = section.first_face;
    for (int i = 0; i < section.count; ++i) {
      const Shape& shape = table.template hot_records<Shape>(section)[i];
      IndexOf<Real> face(next_face++);
      if constexpr (requires { shape.heads_high(ray); }) {
        face = select(shape.heads_high(ray), IndexOf<Real>(next_face++), face);
      }
      if constexpr (requires { shape.wall_at(ray.origin); }) {
        const auto wins = keep_earlier(first, shape.hit(ray), face);
        if (any(wins)) keep_wall(first, wins, shape.wall_at(ray.at(first.time)));
      } else {
        keep_earlier(first, shape.hit(ray), face);
      }
    }
  }
}

template <class... Shapes, class Scalar, template <class> class Path, class Real, class First>
CAROM_FN void scan_kinds(ShapeList<Shapes...> /*kinds*/, const Table<Scalar>& table,
                         const Path<Real>& ray, First& first) {
  (scan_kind<Shapes>(table, ray, first), ...);
}

/// Tests one lane against one Custom.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN void try_custom(const Table<Scalar>& table, int custom, const Path<Scalar>& ray,
                         FreeHit<Real>& first, int index) {
  const ShapeSection& section = table.template section_of<Custom<Scalar>>();
  const Custom<Scalar>& shape = table.template records<Custom<Scalar>>(section)[custom];
  const CurveHit<Scalar> hit = shape.hit(ray, table.oracle());
  const int face = section.first_face + custom;
  if (!beats(hit, face, first, index)) return;
  store(first, index,
        FreeHit<Scalar>{{hit.time, face}, shape.wall_at(ray.at(hit.time), table.oracle())});
}

/// Tests one lane against one patch whose hull it may hit.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN void try_patch(const Table<Scalar>& table, int patch, const Path<Scalar>& ray,
                        FreeHit<Real>& first, int index) {
  const ShapeSection& section = table.template section_of<PatchHull<Scalar>>();
  PatchHit<Scalar> hit;
  if constexpr (Path<Scalar>::kBends) {
    const PatchHull<Scalar>& hull = table.template records<PatchHull<Scalar>>(section)[patch];
    hit = hit_patch(table.patch(patch).curve, ray, hull.is_steep_to(ray));
  } else {
    hit = hit_patch(table.patch(patch).curve, ray, true);
  }
  const int face = section.first_face + patch;
  if (beats(hit, face, first, index))
    store(first, index, FreeHit<Scalar>{{hit.time, face}, hit.wall, hit.place});
}

/// Solves for the first candidate of every lane at once, and strikes it from the lane's bits.
template <class Scalar, class Real>
CAROM_FN void try_patches_together(const Table<Scalar>& table, int first_patch, Real& candidates,
                                   const Ray<Real>& ray, FreeHit<Real>& first) {
  const auto wanted = candidates > Real(0);
  const int first_face = table.template section_of<PatchHull<Scalar>>().first_face;
  int patches[Lanes<Real>::kCount];
  IndexOf<Real> face;
  for (int i = 0; i < Lanes<Real>::kCount; ++i) {
    const auto bits = static_cast<u32>(row_at(lane(candidates, i)));
    patches[i] = first_patch + (bits == 0 ? 0 : lowest_bit(bits));
    set_lane(face, i, first_face + patches[i]);
    set_lane(candidates, i, static_cast<Scalar>(static_cast<int>(bits & (bits - 1))));
  }
  PatchHit<Real> hit =
      hit_patch(gather<Polycurve<Real>, Real>([&](int i) CAROM_LAMBDA -> const Polycurve<Scalar>& {
                  return table.patch(patches[i]).curve;
                }),
                ray, wanted);
  hit.happens = hit.happens && wanted;
  const auto wins = keep_earlier(first, hit, face);
  keep_wall(first, wins, hit.wall);
  first.place = select(wins, hit.place, first.place);
}

/// The hulls leave most lanes one candidate. Each lane notes its own as the bits of a number.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN void scan_patches(const Table<Scalar>& table, const Path<Real>& ray,
                           FreeHit<Real>& first) {
  constexpr int kBitsInAFloat = 24;
  const ShapeSection& section = table.template section_of<PatchHull<Scalar>>();
  const auto* hulls = table.template hot_records<PatchHull<Scalar>>(section);
  CAROM_ROLLED
  for (int begin = 0; begin < section.count; begin += kBitsInAFloat) {
    CountOf<Real> candidates(0);
    for (int i = min(begin + kBitsInAFloat, section.count) - 1; i >= begin; --i) {
      candidates = candidates + candidates +
                   select(hulls[i].may_be_hit(ray), CountOf<Real>(1), CountOf<Real>(0));
    }
    if constexpr (!Plain<Real> && !Path<Real>::kBends) {
      while (4 * count(candidates > Real(0)) > Lanes<Real>::kCount)
        try_patches_together(table, begin, candidates, ray, first);
    }
    for_each_lane(candidates > CountOf<Real>(0), [&](int i) CAROM_LAMBDA {
      CAROM_ROLLED
      for (auto bits = static_cast<u32>(row_at(lane(candidates, i))); bits != 0; bits &= bits - 1)
        try_patch(table, begin + lowest_bit(bits), lane(ray, i), first, i);
    });
  }
}

}  // namespace detail

template <class Scalar, template <class> class Path, class Real>
CAROM_FN Hit<Real> scan_lines_and_circles(const Table<Scalar>& table, const Path<Real>& ray,
                                          const Real& limit) {
  Hit<Real> hit{limit};
  if (table.template section_of<Disk<Scalar>>().first_face != 0) {
    detail::FirstLine<Real> line{limit, Real(1), IndexOf<Real>(0)};
    detail::scan_kinds(LineShapes<Scalar>{}, table, ray, line);
    // A particle in a wall's skin hits it at once. Going back in time would throw it far along a
    // wall that it grazes.
    hit = {not_negative(line.gap / line.approach), line.face};
  }
  detail::scan_kinds(CircleShapes<Scalar>{}, table, ray, hit);
  return hit;
}

template <class Scalar, template <class> class Path, class Real>
CAROM_APART void scan_free_forms(const Table<Scalar>& table, const Path<Real>& ray,
                                 FreeHit<Real>& hit) {
  detail::scan_kind<Ellipse<Scalar>>(table, ray, hit);
  CAROM_ROLLED
  for (int custom = 0; custom < table.template section_of<Custom<Scalar>>().count; ++custom) {
    for (int i = 0; i < Lanes<Real>::kCount; ++i)
      detail::try_custom(table, custom, lane(ray, i), hit, i);
  }
  detail::scan_patches(table, ray, hit);
}

}  // namespace carom::billiard
