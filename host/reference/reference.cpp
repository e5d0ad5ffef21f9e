#include "host/reference/reference.hpp"

#include "carom/billiard/reflect.hpp"

namespace carom::reference {

Collision Reference::next(const billiard::Ray<Wide>& ray) const {
  const billiard::Table<Wide> walls = table_.view();
  const billiard::Hit<Wide> hit = walls.first_hit(ray);
  const Vec2<Wide> point = ray.at(hit.time);
  return {hit.time,
          {point, billiard::reflect(ray.direction, walls.contact(point, hit.face))},
          &geometry_.faces[table_.face_order[static_cast<std::size_t>(hit.face)]]};
}

}  // namespace carom::reference
