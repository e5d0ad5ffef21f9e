#include "host/scene/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "carom/tree/springs.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {
namespace {

tree::Range wind_range_of(const Value& value, const Parameters& parameters) {
  if (!value.is<Value::List>()) {
    const double number = parameters.number(value);
    return {number, number};
  }
  const Value::List& ends = value.pair("a number, or a range [low, high]");
  const tree::Range range{parameters.number(ends[0]), parameters.number(ends[1])};
  if (range.low > range.high) value.fail("must go from low to high");
  return range;
}

double not_negative_of(const Value& value, const Parameters& parameters) {
  const double number = parameters.number(value);
  if (number < 0) value.fail(fmt::format("may not be negative, but is {}", number));
  return number;
}

double count_nodes(int levels, int branches) {
  double nodes = 0;
  for (int level = 0; level < levels; ++level) nodes = nodes * branches + 1;
  return nodes;
}

void read_shape(const Value& table, const Parameters& parameters, Tree& tree) {
  if (const Value* levels = table.find("levels"))
    tree.levels = parameters.whole(*levels, 1, tree::kMostLevels);
  if (const Value* angles = table.find("branch_angles")) {
    tree.branch_angles.clear();
    for (const Value& angle : angles->list("a list of angles, in radians"))
      tree.branch_angles.push_back(parameters.number(angle));
    if (tree.branch_angles.empty()) angles->fail("needs at least one angle");
  }
  if (const double nodes = count_nodes(tree.levels, tree.branches()); nodes > kMaxNodes)
    table.fail(fmt::format("would have {} nodes; the limit is {}", nodes, kMaxNodes));
  if (const Value* root = table.find("root_position")) tree.root_position = parameters.point(*root);
}

void read_constants(const Value& table, const Parameters& parameters, Tree& tree) {
  const auto read = [&](const char* key, auto& constant, auto reader) {
    if (const Value* value = table.find(key)) constant = reader(*value, parameters);
  };
  const auto any = [](const Value& value, const Parameters& all) { return all.number(value); };
  const auto positive = [](const Value& value, const Parameters& all) {
    return all.positive(value);
  };
  read("scale", tree.scale, positive);
  read("root_radius", tree.root_radius, positive);
  read("root_length", tree.root_length, positive);
  read("root_stiffness", tree.root_stiffness, any);
  read("root_bending", tree.root_bending, any);
  read("damping", tree.damping, any);
  read("force_scale", tree.force_scale, any);
  read("dead_zone", tree.dead_zone, not_negative_of);
  read("jitter", tree.jitter, not_negative_of);
  read("warm_up", tree.warm_up, not_negative_of);
  read("wind_magnitude", tree.wind_magnitude, wind_range_of);
  read("wavelength", tree.wavelength, wind_range_of);
  if (tree.wavelength.low < 1)
    table.at("wavelength")
        .fail(fmt::format("must be at least 1 step, but is {}", tree.wavelength.low));
  if (tree.warm_up >= 1) table.at("warm_up").fail("is a share of the run, and must be below 1");
}

}  // namespace

int Tree::nodes() const { return static_cast<int>(count_nodes(levels, branches())); }

std::string Tree::name_of(int node) const {
  if (node == 0) return "T";
  const int branch = (node - 1) % branches();
  const std::string parent = name_of((node - 1) / branches());
  return branch < 2 ? parent + "LR"[branch] : fmt::format("{}b{}", parent, branch);
}

std::optional<int> Tree::node_named(std::string_view name) const {
  const auto take_letter = [&name] {
    const int letter = std::toupper(static_cast<unsigned char>(name.front()));
    name.remove_prefix(1);
    return letter;
  };
  if (name.empty() || take_letter() != 'T') return std::nullopt;
  int node = 0;
  for (int level = 1; !name.empty(); ++level) {
    const std::size_t letter = std::string_view("LRB").find(static_cast<char>(take_letter()));
    int branch = letter < 2 ? static_cast<int>(letter) : -1;
    if (letter == 2) name = {std::from_chars(name.begin(), name.end(), branch).ptr, name.end()};
    if (level == levels || branch < 0 || branch >= branches()) return std::nullopt;
    node = node * branches() + 1 + branch;
  }
  return node;
}

void read_tree(const Value& root, const Parameters& parameters, Description& scene) {
  for (const char* key : {"obstacle", "door", "table", "particle", "spheres", "ball"}) {
    if (const Value* other = root.find(key)) other->fail("has no use in a scene with a [tree]");
  }
  static const std::vector<std::string> keys{
      "levels",       "branch_angles",  "scale",         "root_radius", "root_stiffness",
      "root_bending", "root_length",    "root_position", "damping",     "dead_zone",
      "wavelength",   "wind_magnitude", "force_scale",   "jitter",      "warm_up"};
  const Value& table = root.at("tree");
  table.allow_only(keys);
  auto tree = std::make_shared<Tree>(Tree{.where = table.where});
  read_shape(table, parameters, *tree);
  read_constants(table, parameters, *tree);
  scene.tree = std::move(tree);
}

}  // namespace carom::scene
