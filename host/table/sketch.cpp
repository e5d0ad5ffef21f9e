#include "host/table/sketch.hpp"

#include "carom/obstacle_types.hpp"

namespace carom::table {
namespace {

std::vector<Curve> curves_of(const scene::Segment& segment) {
  if (segment.from == segment.to) return {};
  return {{exact(segment.from), exact(segment.to)}};
}

std::vector<Curve> curves_of(const scene::Polygon& polygon) {
  const auto& vertices = polygon.vertices;
  std::vector<Curve> sides;
  sides.reserve(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    sides.push_back({exact(vertices[i]), exact(vertices[(i + 1) % vertices.size()])});
  }
  return sides;
}

std::vector<Curve> curves_of(const scene::Circle& circle) {
  return {Curve::circle(exact(circle.center), circle.radius)};
}

/// An arc that nearly closes is halved, since its ends would hardly fix its circle.
std::vector<Curve> curves_of(const scene::Arc& arc) {
  const Curve whole = Curve::arc(exact(arc.center), arc.radius, arc.from, Exact{arc.to} - arc.from);
  if (whole.sweep <= 1.5L * kHalfTurn) return {whole};
  return {whole.slice(0, 0.5L), whole.slice(0.5L, 1)};
}

std::vector<Curve> curves_of(const scene::Semicircle& half) {
  const Point center = exact(half.center);
  const Point spoke = Exact{half.radius} * left_of(normalized(exact(half.facing)));
  return {{center + spoke, center - spoke, center, half.radius, kHalfTurn}};
}

/// The other shapes are traced.
std::vector<Curve> curves_of(const auto& /*shape*/) { return {}; }

}  // namespace

Sketch::Sketch(const scene::Description& scene, std::size_t index) {
  const scene::Obstacle& obstacle = scene.obstacles[index];
  curves = std::visit([](const auto& shape) { return curves_of(shape); }, obstacle.shape);
  is_closed = std::holds_alternative<scene::Polygon>(obstacle.shape) ||
              std::holds_alternative<scene::Circle>(obstacle.shape);
  if (auto traced = Tracing::of(scene, index)) {
    tracing = std::make_unique<Tracing>(std::move(*traced));
    reach = walls = tracing->bounds();
    is_closed = tracing->is_closed();
  }
  if (const auto* custom = std::get_if<scene::Custom>(&obstacle.shape)) {
    const auto [low, high] = added_obstacles()[custom->type].outline.bounds(custom->numbers.data());
    reach = reach.with(Box{low, high}.moved(exact(custom->center)));
  }
  if (!curves.empty()) reach = walls = Box::around(curves.front().from);
  for (const Curve& curve : curves) {
    walls = walls.with(curve.bounds());
    reach = reach.with(curve.is_arc() ? Curve::circle(curve.center, curve.radius).bounds() : walls);
  }
}

}  // namespace carom::table
