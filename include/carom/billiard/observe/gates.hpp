#pragma once

#include "carom/billiard/bent_ray.hpp"
#include "carom/billiard/observe/context.hpp"

namespace carom::observe {

/// A curve that particles pass unhindered, and are seen to cross in one direction: a segment from
/// its right to its left, or a circle inwards.
struct Gate {
  Vec2<double> point;  ///< The first end of a segment, or the centre.
  Vec2<double> along;
  double length;
  double radius;  ///< Zero for a segment.
};

template <class Real>
struct Crossing {
  MaskOf<Real> happens;
  Real parameter;
  Real place, sine;  ///< Along a segment. The sine is as for a particle that leaves a wall there.
};

/// The first crossing with a parameter above `after`, up to `limit`.
template <class Real>
CAROM_FN Crossing<Real> next_crossing(const Gates& gates, const double* numbers,
                                      const billiard::BentRay<Real>& ray, const Real& after,
                                      const Real& limit) {
  Crossing<Real> first{MaskOf<Real>(false), limit, Real(0), Real(0)};
  CAROM_ROLLED
  for (u32 i = 0; i < gates.count; ++i) {
    const Gate& gate = reinterpret_cast<const Gate*>(numbers + gates.first)[i];
    const Vec2<Real> offset = ray.origin - convert<Real>(gate.point);
    const Vec2<Real> along = convert<Real>(gate.along);
    const Real radius = convert<Real>(gate.radius);
    const billiard::Quadric<Real> curve =
        gate.radius > 0
            ? billiard::Quadric<Real>{Real(0.5) * dot_plus(offset, offset, -radius * radius),
                                      offset, Real(1)}
            : billiard::Quadric<Real>{cross(offset, along), -left_of(along), Real(0)};
    const billiard::Entry<Real> entry = enter(ray, curve, Real(0));
    const Real parameter = entry.gap / entry.approach;
    auto happens = entry.happens && parameter > after && parameter <= first.parameter;
    if (!any(happens)) continue;

    const billiard::BentRay<Real> there = ray.after(parameter);
    const Real place = dot(there.origin - convert<Real>(gate.point), along);
    if (gate.radius == 0)
      happens = happens && place >= Real(0) && place < convert<Real>(gate.length);
    first = {first.happens || happens, select(happens, parameter, first.parameter),
             select(happens, place, first.place),
             select(happens, dot(there.direction, along), first.sine)};
  }
  return first;
}

/// Calls `visit` with each lane's crossings up to the parameter `limit`, in their order.
template <class Real, class Visit>
CAROM_FN void for_each_crossing(const Gates& gates, const double* numbers,
                                const billiard::BentRay<Real>& ray, const Real& limit,
                                Visit visit) {
  for (Real after(0);;) {
    const Crossing<Real> crossing = next_crossing(gates, numbers, ray, after, limit);
    if (!any(crossing.happens)) return;
    visit(crossing);
    if (gates.count == 1) return;
    after = crossing.parameter;
  }
}

/// The flight of a member that has left an open table, which no leg shows.
struct Farewell {
  billiard::BentRay<double> ray;
  double limit;

  static CAROM_FN Farewell of(const billiard::Particle<double>& member) {
    constexpr double kFarthest = 1e9;
    const bool has_left = fate_of(member.fate) == Fate::kEscaped && member.exit == 0;
    return {billiard::path_of<billiard::BentRay>(member.ray, member.bend),
            has_left ? 2 / max(abs(member.bend), 2 / kFarthest) : 0};
  }
};

}  // namespace carom::observe
