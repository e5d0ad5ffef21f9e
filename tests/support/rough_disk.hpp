#pragma once

#include "carom/billiard/obstacle.hpp"

/// A user's obstacle with a law of its own: a disk that sends a share of the particles straight
/// back.
template <class Real>
struct RoughDisk {
  using Point = carom::Vec2<Real>;

  static constexpr const char* kType = "rough-disk";
  static constexpr carom::Key kKeys[]{{.name = "radius", .positive = true}, {"back"}};

  Real radius, back;

  CAROM_FN Real length() const { return Real(2 * carom::kPi) * radius; }
  CAROM_FN Point point_at(Real arc_length) const {
    return radius * carom::direction_at(-arc_length / radius);
  }
  CAROM_FN Real arc_length_at(Point point) const {
    return length() / 2 + radius * carom::atan2(point.y, -point.x);
  }
  CAROM_FN carom::Bounds<Real> bounds() const { return {{-radius, -radius}, {radius, radius}}; }

  CAROM_FN Real distance(Point point) const { return carom::length(point) - radius; }
  CAROM_FN Point normal(Point point) const { return point / radius; }
  CAROM_FN Real curvature(Point /*point*/) const { return 1 / radius; }

  CAROM_FN carom::CurveHit<Real> hit(const carom::Ray<Real>& ray, Real /*skin*/) const {
    const auto [past, miss] = seen_along(ray.direction, ray.origin);
    const Real square = radius * radius - miss * miss;
    return {square > 0 && past < 0, -past - carom::sqrt(carom::abs(square))};
  }
  CAROM_FN carom::CurveHit<Real> hit(const carom::BentRay<Real>& ray, Real skin) const {
    const Real height = (dot(ray.origin, ray.origin) - radius * radius) / 2;
    const carom::Entry<Real> entry = enter(ray, {height, ray.origin, 1}, skin * radius);
    return {entry.happens, entry.time()};
  }

  CAROM_FN Point reflect(const carom::Impact<Real>& impact) const {
    if (impact.random.x < back) return -impact.direction;
    return impact.direction - 2 * dot(impact.direction, impact.normal) * impact.normal;
  }
};

CAROM_OBSTACLE(RoughDisk);
