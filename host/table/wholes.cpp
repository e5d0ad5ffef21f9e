#include "host/table/wholes.hpp"

#include <algorithm>

#include "carom/obstacle_types.hpp"

namespace carom::table {
namespace {

/// Close to an obstacle, the distance from it. Both are in the scene's units.
Exact distance_from(const scene::Shape& shape, const Point& point) {
  if (const auto* custom = std::get_if<scene::Custom>(&shape))
    return added_obstacles()[custom->type].outline.distance(custom->numbers.data(), point);
  const auto& ellipse = std::get<scene::Ellipse>(shape);
  const Point axes = exact(ellipse.semi_axes);
  const Point along = seen_along(unit_at(ellipse.angle), point);
  const Point unit{along.x / axes.x, along.y / axes.y};
  return (dot(unit, unit) - 1) / (2 * length(Point{unit.x / axes.x, unit.y / axes.y}));
}

std::optional<Point> center_of(const scene::Shape& shape, bool bends) {
  if (const auto* custom = std::get_if<scene::Custom>(&shape)) return exact(custom->center);
  const auto* ellipse = std::get_if<scene::Ellipse>(&shape);
  // A circle meets an ellipse at the roots of a quartic, which patches find as well.
  if (ellipse != nullptr && !bends) return exact(ellipse->center);
  return std::nullopt;
}

}  // namespace

std::map<std::size_t, Whole> find_wholes(const scene::Description& scene, const Drawing& drawing,
                                         const std::vector<Face>& faces, Exact skin) {
  const Frame& frame = drawing.frame;
  const bool bends = scene.bends();
  std::map<std::size_t, std::vector<const Face*>> candidates;
  for (const Face& face : faces) {
    if (center_of(scene.obstacles[face.obstacle].shape, bends))
      candidates[face.obstacle].push_back(&face);
  }

  std::map<std::size_t, Whole> wholes;
  for (const Body& body : drawing.bodies) {
    const auto found = candidates.find(body.obstacle);
    if (body.is_image || found == candidates.end()) continue;
    const scene::Shape& shape = scene.obstacles[body.obstacle].shape;
    const Point center = frame.to_table(center_of(shape, bends).value());
    const bool is_ellipse = std::holds_alternative<scene::Ellipse>(shape);
    const Face& first = *found->second.front();
    const auto is_intact = [&](const Face* face) {
      const auto is_on_shape = [&](Exact place) {
        return abs(distance_from(shape, frame.unit * (face->curve.at(place) - center))) <=
               frame.unit * skin / 4;
      };
      return (is_ellipse || face->door == first.door) &&
             face->arc_direction == first.arc_direction && face->index_ratio == first.index_ratio &&
             is_on_shape(0) && is_on_shape(0.5L) && is_on_shape(1);
    };

    Exact missing = 0;
    Exact start = first.arc_at_from;
    for (std::size_t i = body.first_piece; i <= body.last_piece; ++i)
      missing += drawing.pieces[i].curve.length();
    for (const Face* face : found->second) {
      missing -= face->curve.length();
      start = std::min({start, face->arc_at_from, face->arc_at_to()});
    }
    // A user's hit formula serves the left side alone.
    const bool has_formula = first.arc_direction > 0 || is_ellipse;
    if (has_formula && abs(missing) <= skin && std::ranges::all_of(found->second, is_intact))
      wholes[body.obstacle] = {start, first.arc_direction, center,
                               std::ranges::any_of(found->second, [&](const Face* face) {
                                 return face->door != first.door;
                               })};
  }
  return wholes;
}

}  // namespace carom::table
