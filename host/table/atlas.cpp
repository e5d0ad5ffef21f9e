#include "host/table/atlas.hpp"

#include <ranges>

namespace carom::table {

template <class Penalty>
const Face* Atlas::search(const Point& point, Exact reach, Penalty penalty) const {
  std::call_once(is_indexed_, [this] {
    const auto bounds = [](const Face& face) { return face.curve.bounds(); };
    index_ =
        BoxIndex(geometry_.faces | std::views::transform(bounds) | std::ranges::to<std::vector>());
  });
  const Face* best = nullptr;
  index_.for_each_near(Box::around(point).widened(reach), [&](std::size_t i) {
    const Face& face = geometry_.faces[i];
    const Exact away = distance(face.curve.nearest(point), point) + penalty(face);
    if (away > reach) return;
    reach = away;
    best = &face;
  });
  return best;
}

const Face* Atlas::nearest(const billiard::Ray<Exact>& ray, Exact reach) const {
  return search(ray.origin, reach, [&](const Face& face) {
    const Point normal = face.curve.normal_at(face.curve.nearest_place(ray.origin));
    return dot(normal, ray.direction) > 0 ? -geometry_.skin / 16 : 0;
  });
}

const Face* Atlas::nearest_of(std::size_t obstacle, const Point& point, Exact reach) const {
  return search(point, reach,
                [&](const Face& face) { return face.obstacle == obstacle ? 0 : HUGE_VALL; });
}

}  // namespace carom::table
