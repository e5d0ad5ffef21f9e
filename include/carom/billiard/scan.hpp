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

/// While slabs are scanned, the face is the low one, and the sign of the approach tells the two
/// apart.
template <class Real>
struct FirstSlab : FirstLine<Real> {};

template <template <class> class First, class Real>
CAROM_FN void keep_earlier(First<Real>& first, const LineHit<Real>& hit,
                           const IndexOf<Real>& face) {
  const auto sooner = kSame<First<Real>, FirstSlab<Real>>
                          ? hit.gap * abs(first.approach) < first.gap * abs(hit.approach)
                          : hit.gap * first.approach < first.gap * hit.approach;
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
    constexpr int kFaces = kSame<First, FirstSlab<Real>> ? 2 : 1;
    for (int i = 0; i < section.count; ++i) {
      const Shape& shape = table.template hot_records<Shape>(section)[i];
      const IndexOf<Real> face(section.first_face + kFaces * i);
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
    hit = hit_patch(table.patch(patch).curve, ray);
  }
  const int face = section.first_face + patch;
  if (beats(hit, face, first, index))
    store(first, index, FreeHit<Scalar>{{hit.time, face}, hit.wall, hit.place});
}

/// Solves for the first candidate of every lane at once. It is struck from their bits, and
/// returned as a bit where that does not decide it.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN Real try_patches_together(const Table<Scalar>& table, int first_patch, Real& candidates,
                                   const Path<Real>& ray, FreeHit<Real>& first) {
  const auto [place, others] = lowest_bits(candidates);
  const IndexOf<Real> patch = row_at(place + Real(first_patch));
  const Polycurve<Real> curve =
      gather<Polycurve<Real>, Real>([&](int i) CAROM_LAMBDA -> const Polycurve<Scalar>& {
        return table.patch(lane(patch, i)).curve;
      });
  auto [hit, is_decided] = easy_hit(curve, ray);
  hit.happens = hit.happens && is_decided && candidates > Real(0);
  const Real unsolved = zero_unless(!is_decided && candidates > Real(0), candidates - others);
  candidates = others;

  const int first_face = table.template section_of<PatchHull<Scalar>>().first_face;
  const auto wins = keep_earlier(first, hit, row_at(place + Real(first_face + first_patch)));
  keep_wall(first, wins, hit.wall);
  first.place = select(wins, hit.place, first.place);
  return unsolved;
}

/// The hulls leave most lanes one candidate. Each lane notes its own as the bits of a number.
template <class Scalar, template <class> class Path, class Real>
CAROM_FN void scan_patches(const Table<Scalar>& table, const Path<Real>& ray,
                           FreeHit<Real>& first) {
  constexpr int kBitsInAFloat = 23;
  const ShapeSection& section = table.template section_of<PatchHull<Scalar>>();
  const auto* hulls = table.template hot_records<PatchHull<Scalar>>(section);
  CAROM_ROLLED
  for (int begin = 0; begin < section.count; begin += kBitsInAFloat) {
    CountOf<Real> candidates(0);
    for (int i = min(begin + kBitsInAFloat, section.count) - 1; i >= begin; --i) {
      candidates =
          candidates + candidates + zero_unless(hulls[i].may_be_hit(ray), CountOf<Real>(1));
    }
    if constexpr (!Plain<Real>) {
      Real unsolved(0);
      while (4 * count(candidates > Real(0)) > Lanes<Real>::kCount)
        unsolved = unsolved + try_patches_together(table, begin, candidates, ray, first);
      candidates = candidates + unsolved;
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
    if (table.template section_of<Wall<Scalar>>().first_face != 0) {
      detail::FirstSlab<Real> slab{line};
      detail::scan_kinds(SlabShapes<Scalar>{}, table, ray, slab);
      line = {slab.gap, abs(slab.approach), next_if(slab.approach > Real(0), slab.face)};
    }
    detail::scan_kinds(LineShapes<Scalar>{}, table, ray, line);
    // A particle in a wall's skin hits it at once. Going back in time would throw it far along a
    // wall that it grazes.
    hit = {not_negative(line.gap / line.approach), line.face};
  }
  detail::scan_kinds(CircleShapes<Scalar>{}, table, ray, hit);
  return hit;
}

/// Shapes that lanes test one by one, or nearly so.
template <class Scalar, template <class> class Path, class Real>
CAROM_APART FreeHit<Real> scan_customs_and_patches(const Table<Scalar>& table, Path<Real> ray,
                                                   FreeHit<Real> hit) {
  CAROM_ROLLED
  for (int custom = 0; custom < table.template section_of<Custom<Scalar>>().count; ++custom) {
    for (int i = 0; i < Lanes<Real>::kCount; ++i)
      detail::try_custom(table, custom, lane(ray, i), hit, i);
  }
  detail::scan_patches(table, ray, hit);
  return hit;
}

template <class Scalar, template <class> class Path, class Real>
CAROM_FN void scan_free_forms(const Table<Scalar>& table, const Path<Real>& ray,
                              FreeHit<Real>& hit) {
  detail::scan_kind<Ellipse<Scalar>>(table, ray, hit);
  if (table.template section_of<Custom<Scalar>>().count +
          table.template section_of<PatchHull<Scalar>>().count !=
      0)
    hit = scan_customs_and_patches(table, ray, hit);
}

}  // namespace carom::billiard
