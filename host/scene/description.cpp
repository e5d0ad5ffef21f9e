#include "host/scene/description.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/scene/context.hpp"
#include "host/scene/document.hpp"
#include "host/scene/obstacles.hpp"
#include "host/scene/run_table.hpp"
#include "host/scene/source.hpp"
#include "host/scene/surfaces.hpp"
#include "host/scene/tree.hpp"
#include "host/scene/world.hpp"

namespace carom::scene {
namespace {

/// A cell any thinner than this share of its sides is a slip of the pen.
constexpr double kLeastSine = 1e-9;

Located<Basis> read_lattice(const Value& lattice, const Parameters& parameters) {
  const Value::List& vectors = lattice.pair("given as two vectors, [[x, y], [x, y]]");
  const Basis basis{parameters.point(vectors[0]), parameters.point(vectors[1])};
  if (abs(cross(basis.first, basis.second)) <=
      kLeastSine * length(basis.first) * length(basis.second)) {
    lattice.fail(fmt::format("is singular: the vectors ({}, {}) and ({}, {}) span no cell",
                             basis.first.x, basis.first.y, basis.second.x, basis.second.y));
  }
  return {basis, lattice.where};
}

void read_table(const Value& table, const Parameters& parameters, Description& description) {
  table.allow_only({"inside", "lattice", "index", "loose", "bounds"});
  if (const Value* bounds = table.find("bounds")) {
    const Value::List& corners = bounds->pair("given as two corners, [[x, y], [x, y]]");
    const Basis box{parameters.point(corners[0]), parameters.point(corners[1])};
    if (box.first.x >= box.second.x || box.first.y >= box.second.y)
      bounds->fail("goes from the lower left corner to the upper right");
    if (table.find("lattice") != nullptr) bounds->fail("has no use with a lattice");
    description.bounds = {box, bounds->where};
  }
  if (const Value* inside = table.find("inside"))
    description.inside = {parameters.point(*inside), inside->where};
  if (const Value* lattice = table.find("lattice"))
    description.lattice = read_lattice(*lattice, parameters);
  if (const Value* index = table.find("index")) description.index = parameters.positive(*index);
  if (const Value* loose = table.find("loose"); loose != nullptr && loose->boolean())
    for (Obstacle& obstacle : description.obstacles) obstacle.loose = true;
}

void read_force(const Value& particle, const Parameters& parameters, Description& description) {
  if (const Value* potential = particle.find("potential"))
    description.potential = {parameters.function(*potential, {"x", "y", "t"}), potential->where};
  const Value* acceleration = particle.find("acceleration");
  if (acceleration == nullptr) return;
  if (description.potential) acceleration->fail("and 'potential' both give the force; keep one");
  const Value::List& parts = acceleration->pair(R"(given as two formulas, ["ax", "ay"])");
  const auto part = [&](const Value& value) -> Located<formula::Formula> {
    return {parameters.function(value, {"x", "y", "t", "vx", "vy"}), value.where};
  };
  description.acceleration = {part(parts[0]), part(parts[1])};
}

void read_particle(const Value& particle, const Parameters& parameters, Description& description) {
  particle.allow_only({"speed", "energy", "omega", "acceleration", "potential", "restitution"});
  read_force(particle, parameters, description);
  description.restitution = read_restitution(particle, parameters);
  if (const Value* omega = particle.find("omega")) {
    description.omega = parameters.number(*omega);
    description.omega_where = omega->where;
  }
  if (const Value* speed = particle.find("speed")) description.speed = parameters.positive(*speed);
  const Value* energy = particle.find("energy");
  if (energy == nullptr) return;
  if (particle.find("speed") != nullptr)
    energy->fail("and 'speed' both give the starts' speed; keep one");
  if (description.is_flow()) {
    description.energy = parameters.number(*energy);
  } else {
    description.speed = sqrt(2 * parameters.positive(*energy));
  }
}

}  // namespace

bool Description::bends() const {
  return omega != 0 ||
         std::ranges::any_of(surfaces, [](const Surface& s) { return !s.omega.nodes.empty(); });
}

bool Description::has_implicit_walls() const {
  return std::ranges::any_of(obstacles, &Obstacle::is_implicit);
}

bool Description::is_flow() const {
  if (world) return false;
  return acceleration || potential || restitution || has_implicit_walls() ||
         std::ranges::any_of(surfaces, [](const Surface& s) { return s.restitution.has_value(); });
}

Description describe(const Scene& scene) {
  const Document& document = *scene.document_;
  const Value& root = document.root;
  static const std::vector<std::string> keys{"parameters", "ranges",    "table",   "particle",
                                             "obstacle",   "door",      "spheres", "ball",
                                             "tree",       "objective", "run"};
  root.allow_only(keys);

  Value::List definitions = document.parameters();
  for (Value& definition : definitions) {
    const auto setting = scene.settings_.find(definition.key);
    if (setting == scene.settings_.end()) continue;
    definition.where = {"--set"};
    std::visit([&](const auto& content) { definition.content = content; }, setting->second);
  }
  Parameters parameters(definitions);
  const auto source = std::make_shared<Source>(
      Source{scene.document_, std::move(definitions), {std::move(parameters), document.folder}});
  const Context& context = source->context;

  if (const Value* ranges = root.find("ranges")) context.parameters.check_ranges(*ranges);

  Description description{
      .name = document.name, .parameters = context.parameters.by_name(), .source = source};
  if (root.find("tree") != nullptr) read_tree(root, context.parameters, description);
  read_obstacles(root, context, description);
  if (const Value* doors = root.find("door"))
    read_openings(*doors, context.parameters, description);
  if (const Value* table = root.find("table")) read_table(*table, context.parameters, description);
  if (root.find("spheres") != nullptr || root.find("ball") != nullptr)
    read_world(root, context, description);
  if (const Value* particle = root.find("particle"))
    read_particle(*particle, context.parameters, description);
  check_splitters(description);
  if (description.obstacles.empty() && !description.acceleration && !description.potential &&
      !description.world && !description.tree)
    throw InputError(root.where,
                     "a scene needs at least one [[obstacle]] or [[ball]], a force or a [tree]");
  if (description.bounds && !description.is_flow())
    throw InputError(description.bounds->where,
                     "'bounds' is for scenes with forces or implicit walls");
  if (const Value* objective = root.find("objective")) {
    objective->allow_only({"loss"});
    description.loss = &objective->at("loss");
  }
  if (const Value* run = root.find("run")) description.defaults = read_run_table(*run, context);
  return description;
}

}  // namespace carom::scene
