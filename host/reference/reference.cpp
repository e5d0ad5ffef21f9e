#include "host/reference/reference.hpp"

#include <utility>

#include "carom/billiard/leg.hpp"
#include "carom/billiard/reflect.hpp"

namespace carom::reference {

/// A table may have gaps that long double cannot resolve to the reference's own skin.
table::Geometry Reference::finest_geometry(const scene::Description& scene) {
  try {
    return {scene, billiard::kSkin<Wide>};
  } catch (const InputError&) {
    return {scene, billiard::kSkin<double>};
  }
}

Collision Reference::next(const billiard::BentRay<Wide>& ray) const {
  return table_.layout.bends ? follow(ray) : follow(ray_of(ray));
}

template <template <class> class Path>
Collision Reference::follow(Path<Wide> ray) const {
  constexpr int kMostLegs = 10'000;
  const billiard::Table<Wide> walls = table_.view();
  const bool periodic = walls.layout().is_periodic();
  Vec2<Wide> offset;
  const auto step_by = [&](const Vec2<Wide>& steps) {
    const Vec2<Wide> before = std::exchange(ray.origin, walls.lattice().moved(ray.origin, steps));
    offset = offset + (before - ray.origin);
  };
  if (periodic) step_by(walls.lattice().cell_of(ray.origin));

  Wide length = 0;
  for (int legs = 0; legs < kMostLegs; ++legs) {
    const billiard::Leg<Wide> leg = billiard::look_ahead(walls, ray);
    length += ray.time_to(leg.hit.time);
    ray = ray.after(leg.hit.time);
    if (leg.meets_wall) {
      const Vec2<Wide> direction =
          billiard::reflect(ray.direction, billiard::contact_at(walls, ray.origin, leg.hit));
      return {length,
              {ray.origin + offset, direction, bend_of(ray)},
              &geometry_.faces[table_.face_order[static_cast<std::size_t>(leg.hit.face)]],
              ray.origin};
    }
    if (periodic) step_by(leg.step);
    if (walls.layout().is_open() && billiard::has_left(walls, ray)) break;
  }
  return {};
}

}  // namespace carom::reference
