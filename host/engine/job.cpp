#include "host/engine/job.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host/engine/starts.hpp"
#include "host/table/compile.hpp"

namespace carom::engine {
namespace {

constexpr u64 kDefaultCollisions = 1000;
constexpr double kMostPerMember = 1e15;
constexpr double kMostInAll = 1e18;

/// A scene's run length and ensemble size give way as a whole: `--time` is not cut short by the
/// scene's collisions, nor is a file of starts by its members.
Options over(Options given, const Options& scene) {
  const auto fill = [](auto& option, const auto& fallback) {
    if (!option) option = fallback;
  };
  if (!given.collisions && !given.time) {
    given.collisions = scene.collisions;
    given.time = scene.time;
  }
  if (!given.starts || is_drawn(*given.starts)) fill(given.members, scene.members);
  fill(given.starts, scene.starts);
  fill(given.seed, scene.seed);
  fill(given.precision, scene.precision);
  fill(given.observe, scene.observe);
  fill(given.bins, scene.bins);
  fill(given.box, scene.box);
  fill(given.every, scene.every);
  fill(given.device, scene.device);
  fill(given.threads, scene.threads);

  if (!given.time) fill(given.collisions, kDefaultCollisions);
  fill(given.seed, 0);
  fill(given.precision, Precision::kF64);
  return given;
}

template <class Scalar>
void compile_table(Job& job) {
  table::Compiled<Scalar> compiled = table::compile<Scalar>(job.geometry);
  job.model.structure.layout = compiled.layout;
  job.model.table = std::move(compiled.words);
  job.face_order = std::move(compiled.face_order);
}

void set_limits(Job& job) {
  const Options& options = job.options;
  billiard::Settings& settings = job.model.settings;
  job.model.structure.stops.at_time = options.time.has_value();
  // Without a time limit the path budget is never read, but it must fit a float.
  settings.max_time = std::min(options.time.value_or(1e300) / job.time_unit(), 1e20);
  settings.max_collisions =
      static_cast<double>(options.collisions.value_or(std::numeric_limits<u64>::max()));

  const double expected = job.expected_collisions();
  if (expected > kMostPerMember || expected * static_cast<double>(job.members) > kMostInAll) {
    throw InputError(
        "the run is too long: the limits are 1e15 collisions a member, and 1e18 in all");
  }
  if (!options.collisions) {
    // A particle that creeps along a wall, or into a cusp, could take all but for ever.
    settings.max_collisions = std::floor(std::min(1e8 + 1000 * expected, kMostPerMember));
    settings.collisions_are_a_cap = true;
  }
}

}  // namespace

Job::Job(std::string command_name, const Scene& source, const Options& given)
    : command(std::move(command_name)),
      scene_text(source.text()),
      scene(scene::describe(source)),
      options(over(given, scene.defaults)),
      geometry(scene, options.precision == Precision::kF32 ? billiard::kSkin<float>
                                                           : billiard::kSkin<double>) {
  if (options.precision == Precision::kF32) {
    compile_table<float>(*this);
  } else {
    compile_table<double>(*this);
  }
  model.structure.stops.at_doors = geometry.has_doors();
  if (!options.starts) {
    // Each kind of run starts from the measure that it preserves.
    const bool counts_collisions = !options.time && !geometry.has_doors();
    options.starts = counts_collisions ? Starts{BoundaryStarts{}} : Starts{UniformStarts{}};
  }
  set_starts(*this);
  set_limits(*this);
}

Start Job::to_scene(const billiard::Ray<double>& ray, double relative_speed) const {
  const Vec2<double> place =
      convert<double>(geometry.frame.to_scene(convert<table::Exact>(ray.origin)));
  const Vec2<double> velocity = relative_speed * slowest_speed * ray.direction;
  return {place.x, place.y, velocity.x, velocity.y};
}

bool Job::observes(Observer observer) const {
  return options.observe && options.observe->contains(observer);
}

double Job::expected_collisions() const {
  table::Exact doors = 0;
  for (const table::Face& face : geometry.faces) doors += face.is_door ? face.curve.length() : 0;
  const auto free_path = static_cast<double>(geometry.sealed.mean_free_path());
  return std::min({model.settings.max_collisions,
                   model.settings.max_time * (fastest_speed / slowest_speed) / free_path,
                   static_cast<double>(geometry.sealed.perimeter / doors)});
}

}  // namespace carom::engine
