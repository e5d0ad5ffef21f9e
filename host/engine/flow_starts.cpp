#include "host/engine/flow_starts.hpp"

#include <algorithm>
#include <cmath>

#include "host/engine/starts.hpp"
#include "host/flow/cover.hpp"
#include "host/flow/survey.hpp"
#include "host/table/atlas.hpp"
#include "kernels/host_flow.hpp"

namespace carom::engine {
namespace {

using billiard::StartKind;

constexpr int kTilesAcross = 512;
/// With fewer successes in so many attempts, drawing a start would take longer than following it.
constexpr int kAttempts = 200'000, kLeastSuccesses = 16;
/// The fastest start on a wall is taken from so many, with a margin.
constexpr int kSpeedSamples = 4096;
constexpr double kSpeedMargin = 1.25;

void place_tiles(Job& job, const flow::Equations& equations, flow::Dynamics& dynamics) {
  const table::Box box = job.geometry.bounds.widened(job.geometry.bounds.size() / 64);
  flow::Launching& launching = dynamics.launching;
  const double side = launching.tile_side = static_cast<double>(box.size()) / kTilesAcross;
  std::vector<flow::Tile> tiles;
  double watch = dynamics.watches.count - dynamics.walls;
  for (const flow::Equations::Wall& wall : equations.walls) {
    for (const Vec2<double>& corner :
         flow::tiles_along(wall.level, dynamics.origin, convert<double>(box.low), side,
                           kTilesAcross, 2 * flow::kShell * side))
      tiles.push_back({corner, watch});
    ++watch;
  }
  launching.tiles_at = job.model.place_numbers(tiles);
  launching.tiles = static_cast<double>(tiles.size());
  launching.tiles_for_faces = job.model.settings.starts.perimeter * 2 * flow::kShell / side;
  if (launching.tiles + launching.tiles_for_faces == 0)
    throw InputError({"--starts"}, "there is no wall to start from");
}

/// Draws some starts, and gives the speed of the fastest.
double try_drawing(const Job& job, const flow::World& world, int wanted) {
  flow::Starter starter(world, job.model.settings.starts, 0);
  int successes = 0;
  double fastest = 0;
  for (int i = 0; successes < wanted && (i < kAttempts || successes >= kLeastSuccesses); ++i) {
    if (!starter.tries(job.model.structure.starts, i)) continue;
    ++successes;
    fastest = std::max(fastest, length(starter.member().ray.direction));
  }
  if (successes < kLeastSuccesses) flow::refuse_no_room(job.scene);
  return fastest;
}

/// A start typed on a wall is seldom exactly on it. Gives why it cannot be one, if it cannot.
const char* bring_inside(const Job& job, const flow::World& world, const table::Atlas& atlas,
                         billiard::GivenStart& start) {
  Vec2<double>& point = start.ray.origin;
  if (!flow::is_moderate(flow::sum_of_sizes(point) + flow::sum_of_sizes(start.ray.direction)))
    return "is not finite";
  if (flow::size_at(point) > 1e6 || flow::size_at(start.cell) > 1e15)
    return "lies too far from the table";
  if (world.has_faces() && !world.is_among_faces(point)) {
    const auto ray = billiard::convert_ray<table::Exact>(start.ray);
    const table::Face* wall = atlas.nearest(ray, job.geometry.frame.join_distance());
    if (wall == nullptr) return "lies outside the table";
    point = convert<double>(wall->curve.nearest(ray.origin));
  }
  flow::Member<double> member{};
  member.ray = start.ray;
  member.cell = start.cell;
  for (u32 i = 0; i < world.dynamics.walls; ++i) {
    const double level = world.run(world.dynamics.levels, member)[i + 1];
    if (std::isnan(level)) return "lies where a wall's formula has no value";
    if (level < 0) continue;
    const flow::Touch touch = world.touch(world.watch(world.first_wall() + i), member);
    if (level == 0 && std::isnan(touch.value)) return "lies on a wall that has no normal there";
    if (!(touch.value <= 1e-9 * flow::size_at(point)))
      return "lies outside the table, where an f is above 0";
    member.ray.origin = point = fma(-touch.value, touch.gradient, point);
  }
  const flow::Launching& launching = world.dynamics.launching;
  if (job.model.structure.starts == StartKind::kPoint && launching.has_energy &&
      !(world.potential_of(member) <= launching.energy))
    return "lies where the potential is above `energy`";
  return nullptr;
}

}  // namespace

void convert_given_starts(Job& job) {
  const table::Geometry& geometry = job.geometry;
  for (std::span<const double> rest = job.given.numbers; !rest.empty(); rest = rest.subspan(4)) {
    table::Point point = geometry.frame.to_table(table::Point{rest[0], rest[1]});
    const table::Point cell = geometry.fold(point);
    job.model.starts.push_back(
        {{convert<double>(point), Vec2<double>{rest[2], rest[3]} / job.slowest_speed},
         1,
         convert<double>(cell)});
  }
}

void set_flow_starts(Job& job, const flow::Equations& equations) {
  Model& model = job.model;
  flow::Dynamics& dynamics = model.dynamics.value();
  const double unit = job.slowest_speed;
  dynamics.launching = {job.scene.speed / unit, job.scene.energy.value_or(0) / (unit * unit),
                        job.scene.energy.has_value()};
  const bool is_on_walls = model.structure.starts == StartKind::kBoundary;
  if (is_on_walls) place_tiles(job, equations, dynamics);

  HostFlow(model).system.with_world([&](const flow::World& world) {
    if (model.starts.empty()) {
      const bool needs_speed = is_on_walls && job.scene.energy;
      dynamics.launching.fastest =
          kSpeedMargin * try_drawing(job, world, needs_speed ? kSpeedSamples : kLeastSuccesses);
      return;
    }
    const table::Atlas atlas(job.geometry);
    for (std::size_t i = 0; i < model.starts.size(); ++i) {
      if (const char* cause = bring_inside(job, world, atlas, model.starts[i]))
        job.given.refuse(i, cause);
    }
  });
}

}  // namespace carom::engine
