#include "host/scene/description.hpp"

#include "host/scene/context.hpp"
#include "host/scene/document.hpp"
#include "host/scene/obstacles.hpp"
#include "host/scene/run_table.hpp"

namespace carom::scene {
namespace {

void read_table(const Value& table, const Parameters& parameters, Description& description) {
  table.allow_only({"inside", "loose"});
  if (const Value* inside = table.find("inside")) {
    description.inside = parameters.point(*inside);
    description.inside_where = inside->where;
  }
  if (const Value* loose = table.find("loose"); loose != nullptr && loose->boolean())
    for (Obstacle& obstacle : description.obstacles) obstacle.loose = true;
}

void read_particle(const Value& particle, const Parameters& parameters, Description& description) {
  particle.allow_only({"speed"});
  if (const Value* speed = particle.find("speed")) description.speed = parameters.positive(*speed);
}

}  // namespace

Description describe(const Scene& scene) {
  const Document& document = *scene.document_;
  const Value& root = document.root;
  root.allow_only({"parameters", "table", "particle", "obstacle", "run"});

  Value::List definitions = document.parameters();
  for (Value& definition : definitions) {
    const auto setting = scene.settings_.find(definition.key);
    if (setting == scene.settings_.end()) continue;
    definition.where = {"--set"};
    std::visit([&](const auto& content) { definition.content = content; }, setting->second);
  }
  const Context context{Parameters(definitions), document.folder};

  Description description{.name = document.name,
                          .parameters = context.parameters.by_name(),
                          .obstacles = read_obstacles(root, context)};
  if (const Value* table = root.find("table")) read_table(*table, context.parameters, description);
  if (const Value* particle = root.find("particle"))
    read_particle(*particle, context.parameters, description);
  if (const Value* run = root.find("run")) description.defaults = read_run_table(*run, context);
  return description;
}

}  // namespace carom::scene
