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

/// Tests one lane against the shape that an entry of the grid names, if it is of this kind.
template <class Shape, class Scalar, template <class> class Path, class Real>
CAROM_FN bool try_kind(const Table<Scalar>& table, u32 entry, const Path<Scalar>& ray,
                       FreeHit<Real>& first, int i) {
  const ShapeSection& section = table.template section_of<Shape>();
  if (entry % kEntryStride != kKindOf<Shape, Scalar> || section.count == 0) return false;
  const auto index = static_cast<int>(entry / kEntryStride);
  const Shape& shape = table.template records<Shape>(section)[index];
  if constexpr (!kMayHave.free_forms &&
                kKindOf<Shape, Scalar> >= kKindOf<Ellipse<Scalar>, Scalar>) {
    return false;
  } else if constexpr (kSame<Shape, Custom<Scalar>>) {
    try_custom(table, index, ray, first, i);
  } else if constexpr (kSame<Shape, PatchHull<Scalar>>) {
    if (shape.may_be_hit(ray)) try_patch(table, index, ray, first, i);
  } else if constexpr (requires { shape.hit(ray); }) {
    const CurveHit<Scalar> hit = timed(shape.hit(ray));
    if (!beats(hit, section.first_face + index, first, i)) return true;
    FreeHit<Scalar> found{{hit.time, section.first_face + index}};
    if constexpr (kSame<Shape, Ellipse<Scalar>>) found.wall = shape.wall_at(ray.at(hit.time));
    store(first, i, found);
  }
  return true;
}

/// A large table has no shapes that rely on the hull.
template <class S>
using OtherGridShapes =
    ShapeList<Segment<S>, DispersingArc<S>, FocusingArc<S>, PatchHull<S>, Ellipse<S>, Custom<S>>;

template <class... Shapes, class Scalar, template <class> class Path, class Real>
CAROM_APART void try_entry(ShapeList<Shapes...> /*kinds*/, const Table<Scalar>& table, u32 entry,
                           const Path<Real>& rays, FreeHit<Real>& first, int i) {
  (try_kind<Shapes>(table, entry, lane(rays, i), first, i) || ...);
}

/// Most large tables consist of disks. Tests of them wait here until they fill a pack, whichever
/// lanes they come from: one by one, they would mostly wait for mispredicted branches.
template <template <class> class Path, class Real>
class DiskTests {
 public:
  using Scalar = ScalarOf<Real>;

  CAROM_FN DiskTests(const Table<Scalar>& table, const Path<Real>& rays, FreeHit<Real>& hits)
      : disks_(table.template records<Disk<Scalar>>(table.template section_of<Disk<Scalar>>())),
        first_face_(table.template section_of<Disk<Scalar>>().first_face),
        hits_(hits) {
    CAROM_UNROLL
    for (int i = 0; i < kLanes; ++i) rays_[i] = lane(rays, i);
  }

  CAROM_FN void add(int ray, u32 disk) {
    tests_[kLanes == 1 ? 0 : count_] = {kLanes == 1 ? 0 : ray, static_cast<int>(disk)};
    if (++count_ == kLanes || kLanes == 1) run();
  }

  CAROM_FN void finish() {
    if (kLanes > 1 && count_ > 0) run();
  }

 private:
  static constexpr int kLanes = Lanes<Real>::kCount;

  struct Test {
    int ray, disk;
  };

  CAROM_FN void run() {
    const auto disk_of = [&](int k)
                             CAROM_LAMBDA -> const Disk<Scalar>& { return disks_[tests_[k].disk]; };
    const auto ray_of = [&](int k)
                            CAROM_LAMBDA -> const Path<Scalar>& { return rays_[tests_[k].ray]; };
    const CurveHit<Real> found =
        gather<Disk<Real>, Real>(disk_of).hit(gather<Path<Real>, Real>(ray_of));
    for_each_lane(found.happens && first_lanes<Real>(count_), [&](int k) CAROM_LAMBDA {
      const auto [i, disk] = tests_[k];
      const Scalar time = lane(found.time, k);
      if (!beats(CurveHit<Scalar>{true, time}, first_face_ + disk, hits_, i)) return;
      set_lane(hits_.time, i, time);
      set_lane(hits_.face, i, first_face_ + disk);
    });
    count_ = 0;
  }

  const Disk<Scalar>* disks_;
  int first_face_;
  FreeHit<Real>& hits_;
  Path<Scalar> rays_[kLanes];
  Test tests_[kLanes]{};
  int count_ = 0;
};

}  // namespace detail

template <class Scalar, template <class> class Path, class Real>
CAROM_APART FreeHit<Real> walk_grid(const Table<Scalar>& table, Path<Real> rays, Real limit,
                                    MaskOf<Real> wanted) {
  const Grid<Scalar> grid = table.grid(table.layout().shape_grid);
  const bool has_disks = table.template section_of<Disk<Scalar>>().count != 0;
  FreeHit<Real> hits{{limit}};
  detail::DiskTests<Path, Real> disk_tests(table, rays, hits);
  const auto visit = [&](int i, int cell) CAROM_LAMBDA {
    grid.visit_cell(cell, [&](u32 entry) CAROM_LAMBDA {
      if (has_disks && entry % kEntryStride == kKindOf<Disk<Scalar>, Scalar>) {
        disk_tests.add(i, entry / kEntryStride);
      } else {
        detail::try_entry(detail::OtherGridShapes<Scalar>{}, table, entry, rays, hits, i);
      }
    });
  };
  grid.walk(rays, wanted, visit, [&]() CAROM_LAMBDA {
    disk_tests.finish();
    return hits.time;
  });
  return hits;
}

}  // namespace carom::billiard
