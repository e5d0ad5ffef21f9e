#include "host/scene/description.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/scene/context.hpp"
#include "host/scene/document.hpp"
#include "host/scene/obstacles.hpp"
#include "host/scene/run_table.hpp"
#include "host/scene/surfaces.hpp"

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
  table.allow_only({"inside", "lattice", "index", "loose"});
  if (const Value* inside = table.find("inside"))
    description.inside = {parameters.point(*inside), inside->where};
  if (const Value* lattice = table.find("lattice"))
    description.lattice = read_lattice(*lattice, parameters);
  if (const Value* index = table.find("index")) description.index = parameters.positive(*index);
  if (const Value* loose = table.find("loose"); loose != nullptr && loose->boolean())
    for (Obstacle& obstacle : description.obstacles) obstacle.loose = true;
}

void read_particle(const Value& particle, const Parameters& parameters, Description& description) {
  particle.allow_only({"speed", "omega"});
  if (const Value* omega = particle.find("omega")) {
    description.omega = parameters.number(*omega);
    description.omega_where = omega->where;
  }
  if (const Value* speed = particle.find("speed")) description.speed = parameters.positive(*speed);
}

}  // namespace

bool Description::bends() const {
  return omega != 0 ||
         std::ranges::any_of(surfaces, [](const Surface& s) { return !s.omega.nodes.empty(); });
}

Description describe(const Scene& scene) {
  const Document& document = *scene.document_;
  const Value& root = document.root;
  root.allow_only({"parameters", "ranges", "table", "particle", "obstacle", "door", "run"});

  Value::List definitions = document.parameters();
  for (Value& definition : definitions) {
    const auto setting = scene.settings_.find(definition.key);
    if (setting == scene.settings_.end()) continue;
    definition.where = {"--set"};
    std::visit([&](const auto& content) { definition.content = content; }, setting->second);
  }
  const Context context{Parameters(definitions), document.folder};

  if (const Value* ranges = root.find("ranges")) context.parameters.check_ranges(*ranges);

  Description description{.name = document.name, .parameters = context.parameters.by_name()};
  read_obstacles(root, context, description);
  if (const Value* doors = root.find("door"))
    read_openings(*doors, context.parameters, description);
  if (const Value* table = root.find("table")) read_table(*table, context.parameters, description);
  if (const Value* particle = root.find("particle"))
    read_particle(*particle, context.parameters, description);
  check_splitters(description);
  if (const Value* run = root.find("run")) description.defaults = read_run_table(*run, context);
  return description;
}

}  // namespace carom::scene
