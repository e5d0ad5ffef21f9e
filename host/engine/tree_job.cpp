#include "host/engine/tree_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "host/engine/starts.hpp"

namespace carom::engine {
namespace {

using Exact = long double;

constexpr u64 kDefaultSteps = 1000;
/// No motion that stays bounded comes near so many times a tree's reach and sway.
constexpr double kFarthest = 100;

tree::Level<Exact> level_of(const scene::Tree& tree, Exact shrunk) {
  const Exact scale = tree.scale;
  const Exact radius = tree.root_radius * shrunk;
  const Exact mass = std::numbers::pi_v<Exact> * radius * radius;
  const auto spring = [&](Exact length, Exact ratio_of_radii) {
    const Exact ratio_of_masses = ratio_of_radii * ratio_of_radii;
    return tree::Spring<Exact>{length, tree.root_stiffness * shrunk * shrunk / mass,
                               tree.root_bending * shrunk * length * ratio_of_masses *
                                   ratio_of_masses * ratio_of_radii / mass};
  };
  return {spring(tree.root_length * shrunk / scale, 1 / scale),
          spring(tree.root_length * shrunk, scale), 2 * radius / mass};
}

/// About how far the strongest wind would stretch the tree, if it blew steadily.
double sway_of(const scene::Tree& tree) {
  const tree::Range& magnitude = tree.wind_magnitude;
  const double wind =
      std::abs(tree.force_scale) * std::max(std::abs(magnitude.low), std::abs(magnitude.high));
  double load = 0;
  double sway = 0;
  for (int level = tree.levels; level >= 1; --level) {
    const double shrunk = std::pow(tree.scale, level);
    load = load * tree.branches() + 2 * tree.root_radius * shrunk * wind;
    sway += load / (std::abs(tree.root_stiffness) * shrunk * shrunk);
  }
  return sway;
}

void check_lengths(const scene::Tree& tree, bool is_single) {
  const double limit = is_single ? 1e9 : 1e100;
  const auto [shortest, longest] =
      std::minmax({tree.root_length, tree.root_length * std::pow(tree.scale, tree.levels - 1)});
  if (shortest < 1 / limit || longest > limit) {
    throw InputError(tree.where, fmt::format("the links are {:g} to {:g} long, but this precision "
                                             "takes {:g} to {:g}",
                                             shortest, longest, 1 / limit, limit));
  }
  // Positions would round a link's direction away.
  if (shortest < (is_single ? 0x1p-14 : 0x1p-40) * longest) {
    throw InputError(tree.where,
                     fmt::format("links of {:g} and of {:g} differ too much{}", shortest, longest,
                                 is_single ? " for f32; use --precision f64" : ""));
  }
}

void count_steps(Options& options) {
  if (options.collisions)
    throw InputError({"--collisions"}, "a tree has no collisions; give --steps");
  if (const std::optional<double> time = std::exchange(options.time, {})) {
    const double steps = std::floor(*time * (1 + 1e-15));
    if (steps < 1 || steps > 1e15) throw InputError({"--time"}, "must hold 1 to 1e15 steps");
    options.steps = std::min<u64>(static_cast<u64>(steps), options.steps.value_or(~u64{0}));
  }
  options.steps = options.steps.value_or(kDefaultSteps);
}

void choose_winds(Job& job) {
  Options& options = job.options;
  tree::Settings& settings = *job.model.tree;
  if (!options.starts) options.starts = UniformStarts{};
  job.members = options.members.value_or(job.scene.tree->has_many_winds() ? kDefaultMembers : 1);
  if (std::holds_alternative<UniformStarts>(*options.starts)) return;

  const auto* grid = std::get_if<GridStarts>(&*options.starts);
  if (grid == nullptr)
    throw InputError(
        "a tree starts at rest; --starts may only spread its winds, as uniform or "
        "grid:WxH");
  const auto [columns, rows] = grid->size;
  if ((columns > 1 && !settings.wavelength.varies()) ||
      (rows > 1 && !settings.magnitude.varies())) {
    throw InputError({"--starts"},
                     "a grid of W wavelengths by H magnitudes needs a range, [low, high], in the "
                     "[tree] for each that is not 1");
  }
  settings.grid_columns = columns;
  settings.grid_rows = rows;
  job.members = u64{columns} * rows;
  if (options.members.value_or(job.members) != job.members)
    throw InputError({"--members"}, fmt::format("the grid has {} members", job.members));
}

}  // namespace

std::vector<long double> laws_of(const scene::Tree& tree) {
  tree::Laws<Exact> laws{tree.dead_zone, 1 - Exact{tree.damping}};
  Exact shrunk = 1;
  for (int level = 0; level < tree.levels; ++level)
    laws.levels[level] = level_of(tree, shrunk *= tree.scale);
  const auto* first = reinterpret_cast<const Exact*>(&laws);
  std::vector<Exact> words(first, first + tree::Laws<Exact>::words(0));

  std::vector<Vec2<Exact>> turns;
  turns.reserve(tree.branch_angles.size());
  for (const Exact angle : tree.branch_angles) turns.push_back({std::cos(angle), -std::sin(angle)});
  // y points down.
  std::vector<Vec2<Exact>> directions{{0, -1}};
  for (std::size_t child = 0; std::ssize(directions) < tree.nodes(); ++child)
    directions.push_back(rotate(directions[child / turns.size()], turns[child % turns.size()]));
  for (const auto& [x, y] : directions) words.insert(words.end(), {x, y});
  return words;
}

double reach_of(const scene::Tree& tree) {
  double reach = 0;
  for (int level = 0; level < tree.levels; ++level) reach = reach * tree.scale + tree.root_length;
  return reach;
}

void watch_nodes(Model& model, std::span<const int> nodes) {
  tree::Structure& structure = model.tree->structure;
  structure.watched = 0;
  model.lists.assign(static_cast<std::size_t>(structure.nodes), 0);
  for (const int node : nodes)
    model.lists[static_cast<std::size_t>(node)] = static_cast<u32>(++structure.watched);
}

void lay_out_tree(Job& job) {
  const scene::Tree& tree = *job.scene.tree;
  const bool is_single = job.options.precision == Precision::kF32;
  if (!job.options.gradient.empty()) throw InputError({"--gradient"}, "does not apply to trees");
  check_lengths(tree, is_single);
  count_steps(job.options);

  const double reach = reach_of(tree);
  job.model.tree = std::make_shared<tree::Settings>(
      tree::Settings{.structure = {.nodes = tree.nodes(), .branches = tree.branches()},
                     .seed = job.options.seed.value(),
                     .steps = static_cast<double>(job.options.steps.value()),
                     .warm_up = tree.warm_up,
                     .wavelength = tree.wavelength,
                     .magnitude = tree.wind_magnitude,
                     .force_scale = tree.force_scale,
                     .root = tree.root_position,
                     .jitter = tree.jitter,
                     // Without stiffness, the sway is no number.
                     .farthest = kFarthest * (reach + min(sway_of(tree), kFarthest * reach))});
  const std::vector<Exact> laws = laws_of(tree);
  if (is_single) {
    job.model.table = std::vector<float>(laws.begin(), laws.end());
  } else {
    job.model.table = std::vector<double>(laws.begin(), laws.end());
  }
  choose_winds(job);
}

}  // namespace carom::engine
