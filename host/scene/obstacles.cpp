#include "host/scene/obstacles.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "carom/obstacle_types.hpp"
#include "host/io/choice.hpp"
#include "host/scene/limits.hpp"
#include "host/scene/polygons.hpp"
#include "host/scene/scatterers.hpp"
#include "host/scene/surfaces.hpp"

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

Shape read_ellipse(const Value& obstacle, const Context& context) {
  const Parameters& parameters = context.parameters;
  const Value::List& axes = obstacle.at("semi_axes").pair("given as [a, b]");
  const Value* angle = obstacle.find("angle");
  return Ellipse{parameters.point(obstacle.at("center")),
                 {parameters.positive(axes[0]), parameters.positive(axes[1])},
                 angle != nullptr ? parameters.number(*angle) : 0};
}

FormulaCurve with_range(FormulaCurve curve, const Value& range, const Parameters& parameters) {
  const Value::List& ends = range.pair("given as [from, to]");
  curve.from = parameters.number(ends[0]);
  curve.to = parameters.number(ends[1]);
  if (curve.from == curve.to) range.fail("is empty, so the curve has no length");
  return curve;
}

Shape read_polar(const Value& obstacle, const Context& context) {
  const FormulaCurve curve{.x = context.parameters.function(obstacle.at("r"), {"theta"}),
                           .center = center_of(obstacle, context),
                           .to = 2 * std::numbers::pi_v<long double>};
  const Value* range = obstacle.find("range");
  return range != nullptr ? with_range(curve, *range, context.parameters) : curve;
}

Shape read_parametric(const Value& obstacle, const Context& context) {
  const Parameters& parameters = context.parameters;
  return with_range({parameters.function(obstacle.at("x"), {"s"}),
                     parameters.function(obstacle.at("y"), {"s"}), center_of(obstacle, context)},
                    obstacle.at("range"), parameters);
}

Shape read_implicit(const Value& obstacle, const Context& context) {
  const Value& level = obstacle.at("f");
  return Implicit{{context.parameters.function(level, {"x", "y", "t"}), level.where},
                  center_of(obstacle, context)};
}

Shape read_custom(std::size_t type, const Value& obstacle, const Context& context) {
  Custom custom{type, center_of(obstacle, context)};
  for (const Key& key : added_obstacles()[type].keys) {
    const Value& value = obstacle.at(key.name);
    const std::string expected = "a list of " + std::to_string(key.numbers) + " numbers";
    const Value::List numbers = key.numbers == 1 ? Value::List{value} : value.list(expected);
    if (std::ssize(numbers) != key.numbers) value.fail("must be " + expected);
    for (const Value& number : numbers) {
      custom.numbers.push_back(key.positive ? context.parameters.positive(number)
                                            : context.parameters.number(number));
    }
  }
  return custom;
}

struct ShapeType {
  std::function<Shape(const Value& obstacle, const Context& context)> read;
  std::vector<std::string> keys;
};

std::vector<io::Choice<ShapeType>> shape_types() {
  std::vector<io::Choice<ShapeType>> types{
      {"segment", {read_segment, {"from", "to"}}},
      {"polygon", {read_polygon, {"vertices", "file"}}},
      {"regular-polygon", {read_regular_polygon, {"sides", "radius", "center"}}},
      {"circle", {read_circle, {"center", "radius", "file"}}},
      {"arc", {read_arc, {"center", "radius", "angles"}}},
      {"semicircle", {read_semicircle, {"center", "radius", "facing"}}},
      {"ellipse", {read_ellipse, {"center", "semi_axes", "angle"}}},
      {"polar", {read_polar, {"r", "center", "range"}}},
      {"parametric", {read_parametric, {"x", "y", "range", "center"}}},
      {"implicit", {read_implicit, {"f", "center"}}},
  };
  for (std::size_t i = 0; i < added_obstacles().size(); ++i) {
    const ObstacleType& added = added_obstacles()[i];
    if (std::ranges::contains(types, added.name, &io::Choice<ShapeType>::name))
      throw std::logic_error("this program has two obstacle types named '" + added.name + "'");
    ShapeType type{std::bind_front(read_custom, i), {"center"}};
    for (const Key& key : added.keys) type.keys.emplace_back(key.name);
    types.push_back({added.name, type});
  }
  return types;
}

void read_obstacle(const Value& table, const Context& context, Description& scene) {
  static const auto types = shape_types();
  const Value& type = table.at("type");
  auto [read_shape, keys] = io::choose("type", type.text(), types, type.where);
  keys.insert(keys.end(), {"type", "loose"});
  const Surface surface = read_surface(table, std::move(keys), context.parameters, scene);
  const Value* loose = table.find("loose");
  Obstacle obstacle{.surface = scene.surfaces.size(),
                    .loose = loose != nullptr && loose->boolean(),
                    .where = table.where,
                    .table = &table};
  scene.surfaces.push_back(surface);

  if (type.text() == "circle" && table.find("file") != nullptr) {
    read_scatterers(table, context, obstacle, scene.obstacles);
    return;
  }
  obstacle.shape = read_shape(table, context);
  const auto* custom = std::get_if<Custom>(&obstacle.shape);
  if (custom != nullptr && added_obstacles()[custom->type].has_reflection_law &&
      table.find("surface") == nullptr)
    scene.surfaces.back().law = billiard::Law::kOwn;
  scene.obstacles.push_back(std::move(obstacle));
}

}  // namespace

void read_obstacles(const Value& root, const Context& context, Description& scene) {
  if (const Value* tables = root.find("obstacle")) {
    std::size_t pieces = 0;
    for (const Value& table : tables->list("written [[obstacle]], in double brackets")) {
      const std::size_t before = scene.obstacles.size();
      read_obstacle(table, context, scene);
      pieces += (scene.obstacles.size() - before) * scene.obstacles.back().pieces();
      if (pieces > kMaxPieces) {
        throw InputError(table.where, "more pieces than the limit of " +
                                          std::to_string(kMaxPieces) +
                                          "; each edge of a polygon counts as one");
      }
    }
  }
}

}  // namespace carom::scene
