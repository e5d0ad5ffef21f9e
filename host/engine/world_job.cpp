#include "host/engine/world_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "host/engine/starts.hpp"
#include "host/engine/world_scales.hpp"
#include "host/scene/source.hpp"

namespace carom::engine {
namespace {

using scene::Number;

constexpr u64 kDefaultLength = 1000;
constexpr double kDefaultWarmUp = 0.25;
/// Up to here, testing every ball is faster than keeping cells.
constexpr int kMostBallsWithoutCells = 320;

/// `--start` is that of the first ball.
scene::World with_start(scene::World world, const SingleStart& single) {
  if (world.dimensions != 2)
    throw InputError(single.where, "is for two dimensions; use --starts FILE");
  auto& recipe = world.balls.front().recipe;
  for (std::size_t k = 0; k < 2; ++k) {
    const auto exactly = [&](double value) -> spheres::Range<Number> {
      return {{scene::checked_magnitude(value, "the start", single.where)}, {value}};
    };
    recipe.position[k] = exactly(single.start[k]);
    recipe.velocity[k] = exactly(single.start[2 + k]);
  }
  recipe.speed = {};
  recipe.temperature = recipe.is_anywhere = {};
  world.balls.front().where = single.where;
  return world;
}

/// Appends the laws, recipes and faces in the model's units: their values, or one derivative.
template <class Read>
void place_inputs(Model& model, const scene::World& world, const Number& duration,
                  std::vector<spheres::Face<double>> faces, std::span<const double> colours,
                  Read read) {
  spheres::Settings& settings = *model.world;
  const spheres::Units& units = settings.units;
  const auto ranged = [&](const spheres::Range<Number>& range, double unit) {
    return spheres::Range<double>{read(range.low) / unit, read(range.high) / unit};
  };
  const auto& laws = world.laws;
  const u32 first = model.place_numbers<spheres::Laws<double>>(
      {{{read(laws.box[0]) / units.length, read(laws.box[1]) / units.length,
         read(laws.box[2]) / units.length},
        read(laws.restitution),
        read(laws.wall_restitution),
        read(laws.dt) / units.time(),
        read(duration) / units.time()}});

  const double density_unit = units.mass / std::pow(units.length, world.dimensions);
  std::vector<spheres::Recipe<double>> recipes;
  recipes.reserve(world.balls.size());
  for (const auto& [ball, where] : world.balls) {
    const auto colour = std::ranges::lower_bound(colours, ball.colour.value) - colours.begin();
    spheres::Recipe<double>& recipe = recipes.emplace_back(
        spheres::Recipe<double>{.radius = ranged(ball.radius, units.length),
                                .mass = ranged(ball.mass, units.mass),
                                .speed = ranged(ball.speed, units.speed),
                                .temperature = read(ball.temperature) / units.energy(),
                                .density = read(ball.density) / density_unit,
                                .is_anywhere = read(ball.is_anywhere),
                                .colour = read(Number{static_cast<double>(colour)})});
    for (std::size_t k = 0; k < 3; ++k) {
      recipe.position[k] = ranged(ball.position[k], units.length);
      recipe.velocity[k] = ranged(ball.velocity[k], units.speed);
    }
  }
  settings.recipes_at = model.place_numbers(recipes) - first;
  for (spheres::Face<double>& face : faces) {
    face.center = face.center / units.length;
    face.size /= units.length;
  }
  settings.faces_at = model.place_numbers(faces) - first;
  settings.inputs = static_cast<u32>(model.numbers.size()) - first;
}

/// Small balls would leave a large one no room.
std::vector<double> largest_first(const scene::World& world) {
  std::vector<double> order(world.balls.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater{}, [&](double ball) {
    return world.balls[static_cast<std::size_t>(ball)].recipe.radius.high.value;
  });
  return order;
}

void place_given(Model& model, std::span<const double> given) {
  spheres::Settings& settings = *model.world;
  const auto dimensions = static_cast<std::size_t>(settings.structure.dimensions);
  if (given.size() > (u64{1} << 30)) throw InputError({"--starts"}, "the limit is 1e9 numbers");
  settings.placement.is_given = !given.empty();
  settings.placement.given_at = model.numbers.size();
  for (std::size_t i = 0; i < given.size(); ++i)
    model.numbers.push_back(
        given[i] / (i / dimensions % 2 == 0 ? settings.units.length : settings.units.speed));
}

/// About one cell for each ball, unless they are too large for that.
void choose_cells(spheres::Settings& settings) {
  spheres::Structure& structure = settings.structure;
  if (structure.boundary != spheres::Boundary::kPeriodic &&
      structure.balls <= kMostBallsWithoutCells)
    return;
  const spheres::Placement& region = settings.placement;
  double side = 2 * region.largest_radius;
  do {
    for (int k = 0; k < structure.dimensions; ++k)
      structure.cells[k] =
          static_cast<int>(std::clamp((region.high[k] - region.low[k]) / side, 1.0, 1024.0));
    side *= 1.1;
  } while (structure.cells[0] * structure.cells[1] * structure.cells[2] > 2 * structure.balls);
}

bool needs_samples(const Job& job) { return !job.options.observe.value().empty(); }

/// A stepped run lasts the whole steps that fit its time.
void count_steps(Job& job) {
  Options& options = job.options;
  const double dt = job.scene.world->laws.dt.value;
  if (job.scales->top_speed * dt / job.model.world->units.time() > 1e6)
    throw InputError(job.scene.world->where,
                     "'dt' is too long: a ball would cross the world a million times in a step");
  if (!options.time) return;
  const double steps = std::floor(*options.time / dt * (1 + 1e-12));
  if (steps < 1 || steps > 1e15)
    throw InputError({"--time"}, fmt::format("must hold 1 to 1e15 steps of dt = {}", dt));
  options.steps = std::min<u64>(static_cast<u64>(steps), options.steps.value_or(~u64{0}));
}

void set_world_limits(Job& job) {
  Options& options = job.options;
  spheres::Settings& settings = *job.model.world;
  const bool is_stepped = settings.structure.is_stepped();
  if (options.steps && !is_stepped)
    throw InputError({"--steps"},
                     "the method \"exact\" takes no steps; give --time or --collisions");
  if (!options.time && !options.steps && !options.collisions)
    (is_stepped ? options.steps : options.collisions) = kDefaultLength;
  // Samples are taken at equal times, so a length in collisions becomes one in time.
  if (needs_samples(job) && !options.time && !options.steps) {
    const double rate = job.scales->collision_rate > 0 ? job.scales->collision_rate : 1;
    options.time = std::max(static_cast<double>(std::exchange(options.collisions, {}).value()) /
                                rate * settings.units.time(),
                            is_stepped ? tick_of(job) : 0);
  }
  if (is_stepped) count_steps(job);

  settings.is_timed = options.time || options.steps;
  settings.max_time = is_stepped ? static_cast<double>(options.steps.value_or(~u64{0}))
                                 : options.time.value_or(HUGE_VAL) / settings.units.time();
  if (settings.is_timed && settings.max_time > 1e20)
    throw InputError({"--time"}, "the run is too long: a ball would cross the world 1e20 times");
  settings.max_time = std::min(settings.max_time, 1e300);
  settings.max_collisions = static_cast<double>(options.collisions.value_or(~u64{0}));
  const double expected = expected_collisions_of_world(job);
  if (expected > 1e15)
    throw InputError("the run is too long: the limit is 1e15 collisions a member");
  if (!options.collisions && !is_stepped) {
    // A cluster that has collapsed could take all but for ever.
    settings.max_collisions = std::floor(std::min(1e7 + 1000 * expected, 1e15));
    settings.collisions_are_a_cap = true;
  }
  settings.warm_up =
      job.scene.world->warm_up.value_or(job.scales->has_drawn_places ? kDefaultWarmUp : 0);
}

void place_accounts(Model& model) {
  spheres::Watch& watch = model.world->watch;
  watch.lifetimes = billiard::lifetimes();
  for (Moments* moments :
       {&watch.drifts, &watch.pairs, &watch.pressure, &watch.consensus, &watch.pocketed})
    *moments = model.place_moments(1);
  watch.unplaced_bin = model.place_bins(1);
}

/// Without a box, balls are drawn within the table's bounds, which have no derivatives.
void check_drawn_gradient(const scene::World& world, const WorldFaces& faces) {
  const auto moves = [](const spheres::Face<double>& slope) {
    return slope.center != Vec2<double>{} || slope.axis != Vec2<double>{} || slope.size != 0;
  };
  if (world.has_box() || std::ranges::none_of(faces.slopes | std::views::join, moves)) return;
  for (const auto& [recipe, where] : world.balls) {
    if (recipe.is_anywhere.value != 0)
      throw InputError(where,
                       "--gradient cannot follow a ball that is drawn anywhere in a moving table; "
                       "give it a range as its 'position'");
  }
}

}  // namespace

double tick_of(const Job& job) {
  const scene::World& world = *job.scene.world;
  return world.is_stepped() ? world.laws.dt.value : job.model.world->units.time();
}

double expected_collisions_of_world(const Job& job) {
  const spheres::Settings& settings = *job.model.world;
  if (!settings.is_timed) return settings.max_collisions;
  const double time = settings.max_time * tick_of(job) / settings.units.time();
  // In open space, balls soon part.
  const double most = job.scales->volume > 0 ? HUGE_VAL : 10.0 * settings.structure.balls;
  return std::min({settings.max_collisions, job.scales->collision_rate * time, most});
}

void lay_out_world(Job& job) {
  Options& options = job.options;
  if (!options.starts) options.starts = UniformStarts{};
  if (const auto* single = std::get_if<SingleStart>(&options.starts.value()))
    job.scene.world = std::make_shared<scene::World>(with_start(*job.scene.world, *single));
  const scene::World& world = *job.scene.world;
  const std::vector<double> given = given_worlds(job);
  scene::Slopes slopes(job.scene, options.gradient);
  const WorldFaces faces = faces_of_world(job, slopes);
  if (given.empty()) check_drawn_gradient(world, faces);

  std::vector<double> colours(world.balls.size());
  std::ranges::transform(world.balls, colours.begin(),
                         [](const scene::Ball& ball) { return ball.recipe.colour.value; });
  std::ranges::sort(colours);
  colours.erase(std::ranges::unique(colours).begin(), colours.end());

  Model& model = job.model;
  model.world = std::make_shared<spheres::Settings>();
  spheres::Settings& settings = *model.world;
  settings.seed = options.seed.value();
  settings.structure = {.dimensions = world.dimensions,
                        .balls = static_cast<int>(world.balls.size()),
                        .faces = static_cast<int>(faces.faces.size()),
                        .colours = static_cast<int>(colours.size()),
                        .method = world.method,
                        .boundary = faces.has_the_box ? spheres::Boundary::kOpen : world.boundary,
                        .is_single = options.precision == Precision::kF32,
                        .transfers_colour = world.transfers_colour};
  job.scales = std::make_shared<WorldScales>(measure_world(job, world, faces, given, settings));
  if (given.empty())
    job.members = options.members.value_or(job.scales->is_drawn ? kDefaultMembers : 1);
  std::ranges::transform(faces.probes, settings.placement.probes,
                         [&](const Vec2<double>& probe) { return probe / settings.units.length; });
  settings.placement.may_overlap = world.may_overlap;
  settings.placement.is_thermal =
      given.empty() && std::ranges::all_of(world.balls, [](const scene::Ball& ball) {
        return ball.recipe.temperature.value > 0;
      });
  choose_cells(settings);
  set_world_limits(job);

  const Number duration{options.time.value_or(0), job.has_default_length
                                                      ? scene::entry_of(job.scene, "run", "time")
                                                      : nullptr};
  place_inputs(model, world, duration, faces.faces, colours,
               [](const Number& number) { return number.value; });
  for (std::size_t k = 0; k < slopes.count(); ++k) {
    place_inputs(model, world, duration, faces.faces.empty() ? faces.faces : faces.slopes[k],
                 colours, [&](const Number& number) { return slopes.of(number.source, k); });
  }
  settings.colours_at = model.place_numbers(colours);
  settings.placement.order_at = model.place_numbers(largest_first(world));
  place_given(model, given);
  place_accounts(model);
  choose_placement(job, faces);
}

}  // namespace carom::engine
