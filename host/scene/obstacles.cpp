#include "host/scene/obstacles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "host/io/choice.hpp"
#include "host/scene/limits.hpp"
#include "host/scene/polygons.hpp"

namespace carom::scene {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;
/// How far rounding may move an angle such as "a + 2*pi" from a full turn.
constexpr double kTurnRounding = 1e-12;

bool has_formula(const Value& point) {
  return std::ranges::any_of(std::get<Value::List>(point.content), &Value::is<std::string>);
}

Shape read_segment(const Value& obstacle, const Context& context) {
  const Value& from = obstacle.at("from");
  const Value& to = obstacle.at("to");
  const Segment segment{context.parameters.point(from), context.parameters.point(to)};
  // Typed so, it is a slip. By formula it is the end of a family: a stadium of no length.
  if (segment.from == segment.to && !has_formula(from) && !has_formula(to))
    to.fail("equals 'from', so the segment has no length");
  return segment;
}

Circle circle_of(const Value& obstacle, const Context& context) {
  return {context.parameters.point(obstacle.at("center")),
          context.parameters.positive(obstacle.at("radius"))};
}

Shape read_circle(const Value& obstacle, const Context& context) {
  return circle_of(obstacle, context);
}

Shape read_arc(const Value& obstacle, const Context& context) {
  const auto [center, radius] = circle_of(obstacle, context);
  const Value& angles = obstacle.at("angles");
  const Value::List& ends = angles.pair("given as [from, to]");
  const double from = context.parameters.number(ends[0]);
  double to = context.parameters.number(ends[1]);

  if (std::abs(to - from) > kTurn + kTurnRounding)
    angles.fail("span more than a full turn; they are in radians");
  if (to < from) to += kTurn;
  if (to - from <= kTurnRounding) angles.fail("are equal, so the arc has no length");
  if (to - from > kTurn) to = std::nextafter(from + kTurn, from);
  return Arc{center, radius, from, to};
}

Shape read_semicircle(const Value& obstacle, const Context& context) {
  const auto [center, radius] = circle_of(obstacle, context);
  const Vec2<double> facing = context.parameters.point(obstacle.at("facing"));
  if (facing == Vec2<double>{}) obstacle.at("facing").fail("must be a direction, not [0, 0]");
  return Semicircle{center, radius, facing};
}

struct ShapeType {
  Shape (*read)(const Value& obstacle, const Context& context);
  std::vector<std::string> keys;
};

ShapeType type_of(const Value& obstacle) {
  static const auto types = std::to_array<io::Choice<ShapeType>>({
      {"segment", {read_segment, {"from", "to"}}},
      {"polygon", {read_polygon, {"vertices", "file"}}},
      {"regular-polygon", {read_regular_polygon, {"sides", "radius", "center"}}},
      {"circle", {read_circle, {"center", "radius"}}},
      {"arc", {read_arc, {"center", "radius", "angles"}}},
      {"semicircle", {read_semicircle, {"center", "radius", "facing"}}},
  });
  const Value& type = obstacle.at("type");
  return io::choose("type", type.text(), types, type.where);
}

constexpr auto kSurfaces =
    std::to_array<io::Choice<Surface>>({{"mirror", Surface::kMirror}, {"door", Surface::kDoor}});

Obstacle read_obstacle(const Value& table, const Context& context) {
  auto [read_shape, keys] = type_of(table);
  keys.insert(keys.end(), {"type", "surface", "loose"});
  table.allow_only(keys);

  Obstacle obstacle{.shape = read_shape(table, context), .where = table.where};
  if (const Value* surface = table.find("surface"))
    obstacle.surface = io::choose("surface", surface->text(), kSurfaces, surface->where);
  if (const Value* loose = table.find("loose")) obstacle.loose = loose->boolean();
  return obstacle;
}

std::size_t piece_count(const Shape& shape) {
  const auto* polygon = std::get_if<Polygon>(&shape);
  return polygon != nullptr ? polygon->vertices.size() : 1;
}

}  // namespace

std::vector<Obstacle> read_obstacles(const Value& root, const Context& context) {
  std::vector<Obstacle> obstacles;
  if (const Value* tables = root.find("obstacle")) {
    std::size_t pieces = 0;
    for (const Value& table : tables->list("written [[obstacle]], in double brackets")) {
      obstacles.push_back(read_obstacle(table, context));
      pieces += piece_count(obstacles.back().shape);
      if (pieces > kMaxPieces) {
        throw InputError(table.where, "more pieces than the limit of " +
                                          std::to_string(kMaxPieces) +
                                          "; each edge of a polygon counts as one");
      }
    }
  }
  if (obstacles.empty()) throw InputError(root.where, "a scene needs at least one [[obstacle]]");
  return obstacles;
}

}  // namespace carom::scene
