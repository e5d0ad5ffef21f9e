#pragma once

#include "carom/billiard/shapes/lines.hpp"

namespace carom::billiard {

/// Where a path leaves a lattice's cell, or else its reach.
template <class Real>
struct CellExit {
  Real time;
  Vec2<Real> step;  ///< To the next cell, in lattice vectors.
};

/// The cell of a periodic table. It needs no sealing: every wall near it is there in full, so a
/// particle finds the same walls whether it is moved to the next cell a little early or late.
template <class Scalar>
struct Lattice {
  Vec2<Scalar> first, second;
  Slab<Scalar, Axis::kOblique> across_first, across_second;

  template <template <class> class Path, class Real>
  CAROM_FN CellExit<Real> exit(const Path<Real>& ray) const {
    const LineHit<Real> a = side_of(across_first, ray);
    const LineHit<Real> b = side_of(across_second, ray);
    const auto by_first =
        a.happens && (!b.happens || a.gap * abs(b.approach) < b.gap * abs(a.approach));
    const Real approach = select(by_first, a.approach, b.approach);
    const Real step = times_sign(Real(1), approach);
    CellExit<Real> found{not_negative(select(by_first, a.gap, b.gap) / abs(approach)),
                         {zero_unless(by_first, step), zero_unless(!by_first, step)}};
    if constexpr (Path<Real>::kBends) {
      const auto leaves = (a.happens || b.happens) && found.time < ray.reach();
      found = {select(leaves, found.time, ray.reach()), zero_unless(leaves, found.step)};
    }
    return found;
  }

  /// The same place, as seen from the cell that lies `step` further on.
  template <class Real>
  CAROM_FN Vec2<Real> moved(const Vec2<Real>& point, const Vec2<Real>& step) const {
    return fma(-step.x, convert<Real>(first), fma(-step.y, convert<Real>(second), point));
  }

  /// The step to the cell that holds a point.
  template <class Real>
  CAROM_FN Vec2<Real> cell_of(const Vec2<Real>& point) const {
    const auto count = [&](const Slab<Scalar, Axis::kOblique>& slab) CAROM_LAMBDA {
      return floor(slab.place_of(point) / (2 * slab.half_width) + Real(0.5));
    };
    return {count(across_first), count(across_second)};
  }

 private:
  template <class Real>
  static CAROM_FN LineHit<Real> side_of(const Slab<Scalar, Axis::kOblique>& slab,
                                        const Ray<Real>& ray) {
    return slab.hit(ray);
  }

  template <class Real>
  static CAROM_FN LineHit<Real> side_of(const Slab<Scalar, Axis::kOblique>& slab,
                                        const BentRay<Real>& ray) {
    const LineHit<Real> low = Wall<Scalar>{slab.across, slab.half_width - slab.middle}.hit(ray);
    const LineHit<Real> high = Wall<Scalar>{-slab.across, slab.half_width + slab.middle}.hit(ray);
    const auto by_low =
        low.happens && (!high.happens || low.gap * high.approach < high.gap * low.approach);
    return {low.happens || high.happens, select(by_low, low.gap, high.gap),
            select(by_low, -low.approach, high.approach)};
  }
};

}  // namespace carom::billiard
