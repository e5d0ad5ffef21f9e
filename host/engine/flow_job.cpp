#include "host/engine/flow_job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/flow_starts.hpp"
#include "host/engine/starts.hpp"
#include "host/flow/cover.hpp"
#include "host/flow/faces.hpp"
#include "host/flow/program.hpp"
#include "host/flow/survey.hpp"

namespace carom::engine {
namespace {

using billiard::StartKind;
using table::Box;
using table::Exact;
using table::Point;

constexpr double kDefaultTolerance = 0x1p-52;
/// In sizes of the table: where an open scene ends, if nothing says so.
constexpr Exact kDefaultHorizon = 1024;
constexpr std::size_t kMostWalls = 256;

void refuse_what_has_no_place(const Job& job) {
  const auto refuse = [](const Location& where, const char* what) {
    throw InputError(where, fmt::format("{} with forces, implicit walls or restitution", what));
  };
  if (job.options.precision == Precision::kF32)
    refuse({"--precision"}, "give a looser --tolerance in place of f32, which does not work");
  if (std::holds_alternative<GridStarts>(job.options.starts.value()) ||
      std::holds_alternative<DoorStarts>(job.options.starts.value()))
    refuse({"--starts"}, "give a file in place of a grid or a door, which do not work");
  if (job.observes(Observer::kRecurrence) || job.observes(Observer::kFarField))
    refuse({"--observe"}, "recurrence and far-field do not work");
  for (std::size_t i = 0; i < job.scene.obstacles.size(); ++i) {
    if (job.scene.surface_of(i).law != billiard::Law::kMirror)
      refuse(job.scene.place_of(i), "only mirrors and doors work");
  }
  if (job.scene.obstacles.empty() && !job.options.time)
    throw InputError({job.scene.name}, "there are no walls to collide with; give --time");
  if (!job.scene.openings.empty() && job.geometry.faces.empty())
    throw InputError(
        job.scene.openings.front().where,
        "an implicit wall has no arc length; for a door, add another with surface = \"door\"");
}

/// The scene's own origin is kept if it is near, since forces often have their centre there.
table::Frame frame_around(const Box& box) {
  table::Frame frame = table::Frame::around(box, box);
  if (box.with({}).size() > 4 * box.size()) return frame;
  frame.origin = {};
  return frame;
}

void set_bare_lattice(const scene::Basis& basis, table::Geometry& geometry) {
  const table::Cell cell =
      table::Cell::reduced(table::exact(basis.first), table::exact(basis.second),
                           table::exact(basis.first + basis.second) / 2.0L);
  geometry.frame = frame_around(cell.bounds());
  geometry.cell = geometry.frame.to_table(cell);
  geometry.bounds = geometry.cell->bounds();
  geometry.surroundings = table::Surroundings::kLattice;
}

void set_lattice(const table::Cell& cell, bool has_walls, flow::Dynamics& dynamics) {
  dynamics.is_periodic = true;
  dynamics.lattice = {convert<double>(cell.corner), convert<double>(cell.first),
                      convert<double>(cell.second),
                      convert<double>(-left_of(cell.second) / cell.area()),
                      convert<double>(left_of(cell.first) / cell.area())};
  // A longer stride needs more images of the walls.
  const Exact width = cell.area() / max(length(cell.first), length(cell.second));
  dynamics.stride = static_cast<double>(has_walls ? width / 3 : width);
}

/// In a lattice, a wall whose solid side is bounded is there in every cell.
void repeat_walls(const Job& job, const flow::Dynamics& dynamics, flow::Equations& equations) {
  const table::Cell& cell = job.geometry.cell.value();
  for (const flow::Equations::Wall& wall : std::exchange(equations.walls, {})) {
    const formula::Expression solid = -equations.image_of(wall, dynamics.origin, {}).level;
    const std::optional<Box> first = flow::cover({&solid, 1}, flow::kEverywhere, {});
    const std::optional<Box> box = flow::cover(
        {&solid, 1}, flow::kEverywhere, {0, job.options.time.value_or(HUGE_VAL) / job.time_unit()});
    if (!box || (first && !flow::is_bounded(*first))) {
      equations.walls.push_back(wall);
      continue;
    }
    const Box target = cell.bounds().widened(dynamics.stride);
    if (cell.range_of(target.widened(box->size() / 2)).area() > 4 * kMostWalls) {
      throw InputError(job.scene.place_of(wall.obstacle),
                       "in the course of the run this wall spans too many cells to be repeated; "
                       "give a shorter --time, or write it as a periodic formula");
    }
    cell.for_each_step(*box, target, [&](const Point& steps) {
      equations.walls.push_back(
          equations.image_of(wall, dynamics.origin, convert<double>(cell.offset(steps))));
    });
  }
}

/// On the boundary map, each implicit wall follows the ordinary ones with the angle about its
/// centre.
flow::Surface surface_of(const Job& job, const flow::Equations::Wall& wall) {
  const scene::Description& scene = job.scene;
  const auto before = std::ranges::count_if(std::span(scene.obstacles).first(wall.obstacle),
                                            &scene::Obstacle::is_implicit);
  const scene::Surface& surface = scene.surface_of(wall.obstacle);
  const Point center = job.geometry.frame.to_table(
      table::exact(std::get<scene::Implicit>(scene.obstacles[wall.obstacle].shape).center));
  return {static_cast<double>(wall.obstacle),
          static_cast<double>(surface.door),
          scene.restitution_of(surface),
          job.model.settings.starts.perimeter +
              2 * kPi * static_cast<double>(before) / job.length_unit(),
          1 / job.length_unit(),
          convert<double>(center) + wall.shift};
}

formula::Expression horizon_of(const Job& job, flow::Equations& equations) {
  const Box& bounds = job.geometry.bounds;
  const bool is_meant = (job.scene.bounds && job.scene.doors.empty()) ||
                        (equations.is_force_free() && equations.walls.empty());
  Exact radius =
      is_meant ? table::distance(bounds.low, bounds.high) / 2 : kDefaultHorizon * bounds.size();
  for (const billiard::GivenStart& start : job.model.starts)
    radius = max(radius, table::distance(table::exact(start.ray.origin), bounds.middle()));
  const Vec2<double> middle = convert<double>(bounds.middle());
  return static_cast<double>(-radius * radius) +
         (pow(-middle.x + equations.graph.variable(series::kX), 2) +
          pow(-middle.y + equations.graph.variable(series::kY), 2));
}

template <class Work>
void within_limits(const Job& job, Work work) try {
  work();
} catch (const formula::TooLarge&) {
  throw InputError(
      {job.scene.name},
      fmt::format(
          "the formulas are too large: with their derivatives and images, the limits are {} "
          "distinct parts, {} series and {} implicit walls",
          formula::kMaxParts, flow::kMaxSeries, kMostWalls));
}

void set_extent(Job& job, const flow::Survey& survey) {
  table::Geometry& geometry = job.geometry;
  if (geometry.cell) return;
  if (geometry.faces.empty()) geometry.frame = frame_around(survey.bounds);
  geometry.bounds = geometry.frame.to_table(survey.bounds);
  // A force may well bring a member back, unless the user takes the scene for open.
  const bool is_open =
      !survey.is_closed &&
      (survey.is_force_free || (job.observes(Observer::kEscape) && job.scene.doors.empty()));
  geometry.surroundings = is_open ? table::Surroundings::kOpen : table::Surroundings::kSolid;
  job.set_drawn_region(table::Cell::of(geometry.frame.to_table(survey.drawn)));
}

}  // namespace

void lay_out_flow(Job& job) {
  if (job.has_default_starts) job.options.starts = UniformStarts{};
  refuse_what_has_no_place(job);
  table::Geometry& geometry = job.geometry;
  if (job.scene.lattice && geometry.faces.empty()) set_bare_lattice(*job.scene.lattice, geometry);
  // A GPU's kernel is passed a first word of any table.
  if (geometry.faces.empty()) job.model.table = std::vector<double>(1);
  job.given = choose_starts(job);

  within_limits(job, [&] {
    // Before the survey, whose time grows with them.
    if (std::cmp_greater(std::ranges::count_if(job.scene.obstacles, &scene::Obstacle::is_implicit),
                         kMostWalls))
      throw formula::TooLarge();
    const flow::Survey survey(job.scene, geometry, job.given.numbers,
                              job.model.structure.starts == StartKind::kPoint,
                              job.options.time.value_or(HUGE_VAL));
    set_extent(job, survey);
    job.slowest_speed = job.fastest_speed = std::exp2(std::round(std::log2(survey.speed)));
    for (std::size_t i = 0; i < job.scene.obstacles.size(); ++i) {
      if (!job.scene.obstacles[i].is_implicit()) continue;
      geometry.drawn.perimeter += table::kFullTurn / geometry.frame.unit;
      geometry.door_length += job.scene.surface_of(i).door != 0 ? 1 : 0;
    }
    if (job.has_default_starts && survey.keeps_measure && job.preserves_boundary_measure()) {
      job.options.starts = BoundaryStarts{};
      job.model.structure.starts = StartKind::kBoundary;
    }
  });
  convert_given_starts(job);
}

void compile_flow(Job& job) {
  const table::Geometry& geometry = job.geometry;
  Model& model = job.model;
  flow::Dynamics dynamics{.tolerance = job.options.tolerance.value_or(kDefaultTolerance),
                          .stride = 2,
                          .origin = convert<double>(geometry.frame.origin / geometry.frame.unit),
                          .at_limit = job.has_way_out() ? Fate::kCapped : Fate::kCompleted};
  within_limits(job, [&] {
    flow::Equations equations(job.scene, {job.length_unit(), job.slowest_speed,
                                          geometry.cell || dynamics.origin != Vec2<double>{}});
    if (geometry.cell) set_lattice(*geometry.cell, !job.scene.obstacles.empty(), dynamics);
    flow::place_faces(job.scene, geometry, model, dynamics);
    if (geometry.cell) repeat_walls(job, dynamics, equations);
    if (equations.walls.size() > kMostWalls) throw formula::TooLarge();

    flow::Wishes wishes{job.observes(Observer::kLyapunov) || model.structure.observers.chaos};
    if (geometry.is_open()) wishes.horizon = horizon_of(job, equations);
    for (const flow::Equations::Wall& wall : equations.walls)
      wishes.surfaces.push_back(surface_of(job, wall));
    flow::place_program(equations, wishes, model, dynamics);
    model.dynamics = dynamics;
    job.keeps_energy = equations.keeps_energy();
    job.has_potential = equations.has_potential;
    set_flow_starts(job, equations);
  });
}

}  // namespace carom::engine
