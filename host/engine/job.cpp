#include "host/engine/job.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/engine/flow_job.hpp"
#include "host/engine/starts.hpp"
#include "host/engine/tree_job.hpp"
#include "host/engine/world_job.hpp"

namespace carom::engine {
namespace {

constexpr u64 kDefaultCollisions = 1000;
constexpr double kMostPerMember = 1e15;

constexpr double kMostCells = 1e7;
constexpr double kMostFreePaths = 1e4;

/// A scene's run length and ensemble size give way as a whole: `--time` is not cut short by the
/// scene's collisions, nor is a file of starts by its members.
Options over(Options given, const scene::Description& description) {
  const Options& scene = description.defaults;
  const bool asks_collisions = given.collisions.has_value();
  const auto fill = [](auto& option, const auto& fallback) {
    if (!option) option = fallback;
  };
  if (!given.collisions && !given.time && !given.steps) {
    given.steps = scene.steps;
    given.collisions = scene.collisions;
    given.time = scene.time;
  }
  if (!given.starts || is_drawn(*given.starts)) fill(given.members, scene.members);
  fill(given.starts, scene.starts);
  fill(given.seed, scene.seed);
  fill(given.precision, scene.precision);
  if (!given.observe) {
    given.observe = scene.observe.value_or(description.tree ? std::set{Observer::kPeriod}
                                                            : std::set<Observer>{});
    if (scene.section) given.observe->insert(Observer::kSection);
    if (scene.region) given.observe->insert(Observer::kRecurrence);
    // All observers of worlds need a run in time.
    if (asks_collisions && description.world) given.observe->clear();
    if (given.collisions) given.observe->erase(Observer::kEnergy);  // It needs a run in time.
  }
  if (given.section) given.observe->insert(Observer::kSection);
  if (given.region) given.observe->insert(Observer::kRecurrence);

  fill(given.section, scene.section);
  fill(given.region, scene.region);
  fill(given.bins, scene.bins);
  fill(given.nodes, scene.nodes);
  fill(given.window, scene.window);
  fill(given.tolerance, scene.tolerance);
  fill(given.box, scene.box);
  fill(given.every, scene.every);
  fill(given.device, scene.device);
  fill(given.threads, scene.threads);

  if (!given.time && !description.world && !description.tree)
    fill(given.collisions, kDefaultCollisions);
  fill(given.seed, 0);
  fill(given.precision, Precision::kF64);
  return given;
}

void refuse_options_of_particles(const Options& options, const std::string& members) {
  for (const auto& [name, is_given] : {std::pair{"--tolerance", options.tolerance.has_value()},
                                       {"--section", options.section.has_value()},
                                       {"--region", options.region.has_value()}}) {
    if (is_given) throw InputError({name}, "does not apply to " + members);
  }
}

template <class Scalar>
void compile_table(Job& job, table::Search search) {
  table::Compiled<Scalar> compiled = table::compile<Scalar>(job.scene, job.geometry, search);
  job.model.structure.layout = compiled.layout;
  job.model.table = std::move(compiled.words);
  job.model.lists = std::move(compiled.lists);
  job.face_order = std::move(compiled.face_order);
}

void set_field(Job& job) {
  billiard::Settings& settings = job.model.settings;
  settings.omega_per_bend = 1 / job.time_unit();
  settings.omega = job.scene.omega * job.time_unit();
  const bool single = job.options.precision == Precision::kF32;
  if (std::abs(settings.omega) >
      (single ? billiard::kMostBend<float> : billiard::kMostBend<double>) / 8) {
    throw InputError(job.scene.omega_where, "'omega' makes circles too small, beside the table, " +
                                                table::remedy(job.geometry.skin));
  }
}

void set_limits(Job& job) {
  const Options& options = job.options;
  billiard::Settings& settings = job.model.settings;
  job.model.structure.stops.at_time = options.time.has_value();
  // Without a time limit the path budget is never read, but it must fit a float.
  settings.max_time = std::min(options.time.value_or(1e300) / job.time_unit(), 1e20);
  settings.max_collisions =
      static_cast<double>(options.collisions.value_or(std::numeric_limits<u64>::max()));

  // Down a corridor, one flight in L² is longer than L cells. A timed run ends by itself.
  const double cell =
      job.geometry.cell ? static_cast<double>(job.geometry.cell->bounds().size()) : 1;
  settings.max_flight =
      options.time ? 1e300 : std::max(kMostCells * cell, kMostFreePaths * job.free_path());

  const double expected = job.expected_collisions();
  if (expected > kMostPerMember)
    throw InputError("the run is too long: the limit is 1e15 collisions a member");
  if (!options.collisions) {
    // A particle that creeps along a wall, or into a cusp, could take all but for ever.
    settings.max_collisions = std::floor(std::min(1e8 + 1000 * expected, kMostPerMember));
    settings.collisions_are_a_cap = true;
  }
}

/// A member that ends leaves its lane idle for half a burst, and each burst has a fixed cost. Their
/// sum is least where they are equal. At most 256 legs keep a float's clock accurate to 4e-6.
int burst_length(const Job& job) {
  if (job.model.dynamics) return 64;
  if (!job.has_way_out()) return 256;
  if (job.geometry.is_open()) return 32;  // How soon members leave is not known.
  // Finding a member inside takes longer beside a curve.
  const double legs_to_settle = job.model.structure.layout.has_free_forms ? 16 : 3;
  return static_cast<int>(
      std::clamp(std::sqrt(2 * legs_to_settle * job.collisions_to_escape()), 8.0, 256.0));
}

/// Displacements are compared at equal times, so a length in collisions becomes one in time.
void run_for_a_time(Job& job) {
  Options& options = job.options;
  const double free_time =
      (job.model.dynamics ? job.free_path()
                          : static_cast<double>(job.geometry.drawn.mean_free_path())) *
      job.length_unit() / job.fastest_speed;
  options.time = static_cast<double>(std::exchange(options.collisions, {}).value()) * free_time;
}

}  // namespace

Job::Job(const Scene& source, const Options& asked)
    : scene(scene::describe(source)),
      options(over(asked, scene)),
      geometry(scene, options.precision == Precision::kF32 && !scene.is_flow() && !scene.world
                          ? billiard::kSkin<float>
                          : billiard::kSkin<double>) {
  has_default_starts = !options.starts;
  has_default_length = !asked.collisions && !asked.time && !asked.steps;
  if (scene.tree) {
    refuse_options_of_particles(options, "trees");
    lay_out_tree(*this);
    return;
  }
  if (options.nodes || options.window)
    throw InputError({options.nodes ? "--nodes" : "--window"}, "is for trees");
  if (scene.world) {
    refuse_options_of_particles(options, "worlds of balls");
    lay_out_world(*this);
    return;
  }
  if (options.steps)
    throw InputError({"--steps"}, "is for trees, and worlds of balls with a stepped method");
  if (!geometry.faces.empty()) compile(table::Search::kFastest);
  if (scene.is_flow()) {
    lay_out_flow(*this);
  } else if (options.tolerance) {
    throw InputError({"--tolerance"},
                     "this scene has no force and no implicit wall, so its flights are exact");
  }
  arrange();
}

void Job::arrange() {
  model.structure.stops.at_doors = geometry.door_length > 0 && !doors_are_closed;
  if (scene.is_flow()) {
    compile_flow(*this);
  } else {
    // Each kind of run starts from the measure that it preserves.
    if (!options.starts)
      options.starts =
          preserves_boundary_measure() ? Starts{BoundaryStarts{}} : Starts{UniformStarts{}};
    set_starts(*this);
    set_field(*this);
  }
  if (observes(Observer::kDiffusion) && !options.time) run_for_a_time(*this);
  set_limits(*this);
  model.settings.burst_length = burst_length(*this);
}

void Job::set_drawn_region(const table::Cell& region) {
  billiard::StartSettings& starts = model.settings.starts;
  starts.corner = convert<double>(region.corner);
  starts.sides[0] = convert<double>(region.first);
  starts.sides[1] = convert<double>(region.second);
}

bool Job::preserves_boundary_measure() const {
  return !options.time && !observes(Observer::kDiffusion) && !has_way_out();
}

void Job::compile(table::Search search) {
  if (options.precision == Precision::kF32) {
    compile_table<float>(*this, search);
  } else {
    compile_table<double>(*this, search);
  }
}

Start Job::to_scene(const billiard::Ray<double>& ray, double relative_speed,
                    const Vec2<double>& cell) const {
  const Vec2<double> place =
      convert<double>(geometry.frame.to_scene(table::exact(ray.origin) + geometry.offset_of(cell)));
  const Vec2<double> velocity = relative_speed * slowest_speed * ray.direction;
  return {place.x, place.y, velocity.x, velocity.y};
}

bool Job::observes(Observer observer) const { return options.observe.value().contains(observer); }

bool Job::has_counted_starts() const {
  if (model.tree) return model.tree->grid_columns != 0;
  return model.structure.starts == billiard::StartKind::kGrid ||
         model.structure.starts == billiard::StartKind::kListed;
}

double Job::free_path() const {
  if (model.dynamics) return static_cast<double>(geometry.bounds.size()) / 2;
  // In a strong field, those that collide at all skip along the walls.
  return std::min(static_cast<double>(geometry.sealed.mean_free_path()),
                  kPi / std::abs(model.settings.omega));
}

double Job::collisions_to_escape() const {
  constexpr double kInAnOpenTable = 100;
  if (!has_way_out()) return HUGE_VAL;
  return geometry.is_open() || model.dynamics
             ? kInAnOpenTable
             : static_cast<double>(geometry.sealed.perimeter / geometry.door_length);
}

double Job::expected_collisions() const {
  if (model.tree) return model.tree->steps;
  if (model.world) return expected_collisions_of_world(*this);
  return std::min({model.settings.max_collisions,
                   model.settings.max_time * (fastest_speed / slowest_speed) / free_path(),
                   collisions_to_escape()});
}

double Job::tests_per_collision() const {
  if (model.tree)
    return model.tree->structure.nodes * (model.tree->structure.has_tangent() ? 10 : 6);
  if (model.world) return 1000 + 20.0 * model.world->structure.faces;
  if (model.dynamics) {
    const series::Listing& listing = model.dynamics->listing;
    return (model.dynamics->is_exact ? 20.0 : 2.0 * listing.order) * listing.terms.count + 200;
  }
  const billiard::Layout& layout = model.structure.layout;
  const double per_leg = layout.shape_grid.columns != 0
                             ? 200
                             : layout.faces * (layout.is_simple() ? 1 : 4) * (layout.bends ? 4 : 1);
  return per_leg *
         (geometry.cell ? 1 + free_path() / static_cast<double>(sqrt(geometry.cell->area())) : 1);
}

}  // namespace carom::engine
