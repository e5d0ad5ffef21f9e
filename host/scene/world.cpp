#include "host/scene/world.hpp"

#include <fmt/format.h>

#include "host/io/choice.hpp"
#include "host/scene/limits.hpp"
#include "host/scene/surfaces.hpp"

namespace carom::scene {
namespace {

using spheres::Boundary;
using spheres::Method;

constexpr auto kMethods = std::to_array<io::Choice<Method>>(
    {{"exact", Method::kExact}, {"impulse", Method::kImpulse}, {"reverse", Method::kReverse}});

Number share_of(const Value* value, const Parameters& parameters, const World& world) {
  if (value == nullptr) return {1};
  const double share = parameters.share(*value);
  if (share != 1 && world.method == Method::kReverse)
    value->fail("must be 1, as the method \"reverse\" keeps every speed");
  return {share, value};
}

void read_rules(const Value& table, const Parameters& parameters, World& world) {
  static const std::vector<std::string> keys{"method",          "dt",          "box",
                                             "periodic",        "restitution", "wall_restitution",
                                             "colour_transfer", "overlap",     "warm_up"};
  table.allow_only(keys);
  if (const Value* method = table.find("method"))
    world.method = io::choose("method", method->text(), kMethods, method->where);
  if (world.is_stepped() || table.find("dt") != nullptr)
    world.laws.dt = positive_of(table.at("dt"), parameters);
  if (const Value* box = table.find("box")) {
    world.boundary = Boundary::kWalls;
    std::ranges::transform(world.parts_of(*box), world.laws.box,
                           [&](const Value& side) { return positive_of(side, parameters); });
  }
  if (const Value* periodic = table.find("periodic"); periodic != nullptr && periodic->boolean()) {
    if (!world.has_box()) periodic->fail("needs a 'box'");
    world.boundary = Boundary::kPeriodic;
  }
  world.laws.restitution = share_of(table.find("restitution"), parameters, world);
  world.laws.wall_restitution = share_of(table.find("wall_restitution"), parameters, world);
  if (const Value* transfer = table.find("colour_transfer"))
    world.transfers_colour = transfer->boolean();
  if (const Value* overlap = table.find("overlap")) {
    world.may_overlap = overlap->boolean();
    if (world.may_overlap && !world.is_stepped()) overlap->fail("is for the stepped methods");
  }
  if (const Value* share = table.find("warm_up")) {
    world.warm_up = parameters.share(*share);
    if (world.warm_up == 1) share->fail("must be below 1, or nothing is left of the run");
  }
}

void check_obstacles(const Description& scene, const Parameters& parameters, const World& world) {
  std::size_t pieces = 0;
  for (const Obstacle& obstacle : scene.obstacles) {
    pieces += obstacle.pieces();
    check_pieces_among_balls(pieces, obstacle.where);
    const auto refuse = [&](const char* cause) { throw InputError(obstacle.where, cause); };
    if (world.dimensions == 3) refuse("a world in three dimensions takes no obstacles");
    const bool is_plain = std::visit(
        []<class Kind>(const Kind& /*shape*/) {
          return std::is_same_v<Kind, Segment> || std::is_same_v<Kind, Polygon> ||
                 std::is_same_v<Kind, Circle> || std::is_same_v<Kind, Arc> ||
                 std::is_same_v<Kind, Semicircle>;
        },
        obstacle.shape);
    if (!is_plain) refuse("among balls, obstacles are made of lines and circles");
    if (scene.surfaces[obstacle.surface].law != billiard::Law::kMirror)
      refuse("among balls, a surface is a mirror or a door");
    share_of(obstacle.table->find("restitution"), parameters, world);
  }
}

void add_box(Description& scene, const World& world) {
  const Vec2<double> side{world.laws.box[0].value, world.laws.box[1].value};
  if (world.boundary == Boundary::kPeriodic) {
    scene.lattice = {{{side.x, 0}, {0, side.y}}, world.where};
    return;
  }
  const Vec2<double> high = side / 2.0;
  scene.obstacles.push_back({.shape = Polygon{{-high, {high.x, -high.y}, high, {-high.x, high.y}}},
                             .surface = scene.surfaces.size(),
                             .where = world.where});
  scene.surfaces.emplace_back();
}

}  // namespace

void check_pieces_among_balls(std::size_t pieces, const Location& where) {
  if (pieces > kMaxPiecesAmongBalls)
    throw InputError(
        where, fmt::format("among balls, the limit is {} pieces of wall", kMaxPiecesAmongBalls));
}

void World::set_dimensions(int count, const Location& shown_at) {
  if (dimensions != 0 && dimensions != count) {
    throw InputError(shown_at, fmt::format("this has {} dimensions, but the world so far has {}",
                                           count, dimensions));
  }
  dimensions = count;
}

const Value::List& World::parts_of(const Value& vector) {
  constexpr const char* kForm = "given as [x, y] or [x, y, z]";
  const Value::List& parts = vector.list(kForm);
  if (parts.size() != 2 && parts.size() != 3) vector.fail(std::string("must be ") + kForm);
  set_dimensions(static_cast<int>(parts.size()), vector.where);
  return parts;
}

void read_world(const Value& root, const Context& context, Description& scene) {
  if (const Value* particle = root.find("particle"))
    particle->fail("has no use in a scene of balls, which fly straight");
  if (const Value* table = root.find("table")) table->allow_only({"inside", "loose"});
  const Value* rules = root.find("spheres");
  const Value* tables = root.find("ball");
  auto world = std::make_shared<World>(World{.laws = {.restitution = {1}, .wall_restitution = {1}},
                                             .where = (rules != nullptr ? rules : tables)->where});
  if (rules != nullptr) read_rules(*rules, context.parameters, *world);
  if (tables != nullptr) {
    const Value::List& groups = tables->list("written [[ball]], in double brackets");
    world->balls.reserve(groups.size());
    for (const Value& table : groups) read_balls(table, context, *world);
  }
  if (world->balls.empty()) throw InputError(world->where, "a world needs at least one [[ball]]");
  if (world->dimensions == 0) world->dimensions = 2;
  for (const Ball& ball : world->balls) {
    if (ball.recipe.is_anywhere.value != 0 && !world->has_box() && scene.obstacles.empty())
      throw InputError(ball.where, "in open space a ball needs a 'position'");
  }
  if (!scene.openings.empty() && scene.obstacles.empty() && world->boundary != Boundary::kWalls)
    throw InputError(scene.openings.front().where, "there is no wall for this door to be in");

  check_obstacles(scene, context.parameters, *world);
  if (!scene.openings.empty() && world->dimensions == 3)
    throw InputError(scene.openings.front().where, "a world in three dimensions takes no doors");
  if (world->has_box() && (!scene.obstacles.empty() || !scene.openings.empty()))
    add_box(scene, *world);
  scene.world = std::move(world);
}

}  // namespace carom::scene
