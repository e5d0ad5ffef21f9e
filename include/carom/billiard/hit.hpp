#pragma once

#include "carom/billiard/table.hpp"

namespace carom::billiard {

/// The first wall that a search has found so far. While there is none, `time` is its limit.
template <class Real>
struct Hit {
  Real time;
  IndexOf<Real> face{0};
};

/// What a hit on a free form adds. Its other fields mean nothing in lanes where `face` is no such.
template <class Real>
struct FreeHit : Hit<Real> {
  WallPoint<Real> wall{};
  Real place{};  ///< On a patch.
};

template <class Real>
struct Contact : WallPoint<Real> {
  Real least_rebound;
};

template <class Scalar, class Real>
CAROM_FN MaskOf<Real> is_free_form(const Table<Scalar>& table, const IndexOf<Real>& face) {
  using Index = IndexOf<Real>;
  const int first = table.template section_of<Ellipse<Scalar>>().first_face;
  const int first_patch = table.template section_of<PatchHull<Scalar>>().first_face;
  return !(face < Index(first)) && face < Index(first_patch + table.layout().patches.count);
}

/// For lines and circles.
template <class Scalar, class Real>
CAROM_FN Contact<Real> contact_at(const Table<Scalar>& table, const Vec2<Real>& point,
                                  const IndexOf<Real>& face) {
  const auto get = [&](Column column)
                       CAROM_LAMBDA { return table.template get<Real>(column, face); };
  const Real curvature = get(Column::kCurvature);
  return {{fma(curvature, point, {get(Column::kBaseX), get(Column::kBaseY)}), curvature},
          get(Column::kLeastRebound)};
}

/// The least angle at which a hop along a wall is deep enough to clear the skin. Any flatter, and
/// particles creep outwards.
template <class Real>
CAROM_FN Real clearing_angle(const Real& curvature) {
  // Past this, the deflection would change the speed by more than `renormalized` undoes.
  constexpr double kMostSquared = sizeof(ScalarOf<Real>) == sizeof(float) ? 0x1p-8 : 0x1p-18;
  return sqrt(
      min(fma(abs(curvature), skin<Real>(), skin<Real>() * skin<Real>()), Real(kMostSquared)));
}

template <class Scalar, class Real>
CAROM_FN Contact<Real> contact_at(const Table<Scalar>& table, const Vec2<Real>& point,
                                  const FreeHit<Real>& hit) {
  if (!table.layout().has_free_forms) return contact_at(table, point, hit.face);
  const auto free = is_free_form<Scalar, Real>(table, hit.face);
  const Real least_rebound = clearing_angle(hit.wall.curvature);
  if (all(free)) return {hit.wall, least_rebound};
  const Contact<Real> plain = contact_at(table, point, hit.face);
  return {{select(free, hit.wall.normal, plain.normal),
           select(free, hit.wall.curvature, plain.curvature)},
          select(free, least_rebound, plain.least_rebound)};
}

}  // namespace carom::billiard
