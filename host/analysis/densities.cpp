#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/studies.hpp"
#include "host/engine/flow_replay.hpp"

// Where members spend their time: in the plane and, in a flow, in position against velocity.

namespace carom::analysis {
namespace {

/// Weights are rounded to this share of a mean free time.
constexpr double kTicksPerFreePath = 4096;

/// A round speed that few members pass, by the first steps of a few of them.
double speed_limit(Job pilot) {
  constexpr u64 kPilots = 32;
  constexpr double kFlights = 100;
  constexpr double kMargin = 1.25;
  billiard::Settings& settings = pilot.model.settings;
  settings.max_collisions = std::min(settings.max_collisions, 10 * kFlights);
  settings.max_time =
      std::min(settings.max_time, (pilot.keeps_energy ? 1 : 10) * kFlights * pilot.free_path());
  pilot.model.structure.observers = {};
  double fastest = 0;
  const auto step = [&](const flow::Stride<double>& /*stride*/,
                        const flow::Member<double>& member) {
    fastest = std::max(fastest, length(member.ray.direction));
  };
  const u64 spacing = pilot.has_counted_starts() ? (pilot.members - 1) / kPilots + 1 : 1;
  for (u64 i = 0; i < (pilot.has_counted_starts() ? pilot.members : kPilots); i += spacing)
    engine::replay_flow(pilot, i, {step, [](const auto&...) {}});
  if (fastest == 0) return 1;
  const double step_size = std::exp2(std::ilogb(fastest) - 2);
  return std::ceil(kMargin * fastest / step_size) * step_size;
}

void add_density(const char* name, const char* unit, const observe::Grid& grid,
                 const Dimension& columns, const Dimension& rows, const Job& job,
                 const Tally& tally, Result& result) {
  const std::vector<std::uint64_t> ticks = counts_in(tally, grid);
  const double cell =
      columns.unit * rows.unit / (grid.columns.bins_per_unit * grid.rows.bins_per_unit);
  const auto seen = static_cast<double>(std::accumulate(ticks.begin(), ticks.end(), 0.0L));
  const double total = job.model.dynamics
                           ? static_cast<double>(tally.bins[job.model.dynamics->observed.time_bin])
                           : seen;
  std::vector<double> density(ticks.size());
  std::ranges::transform(ticks, density.begin(), [&](u64 count) {
    return count == 0 ? 0 : static_cast<double>(count) / (total * cell);
  });
  result.arrays.push_back(
      {name, unit, {rows.along(grid.rows), columns.along(grid.columns)}, density});
  if (total - seen > kMostUnseen * total) {
    result.warnings.push_back(
        fmt::format("members spent {:.2g}% of their time beyond the axes of {}",
                    100 * (1 - seen / total), name));
  }
}

}  // namespace

void plan_densities(Job& job) {
  Model& model = job.model;
  const bool has_planes = job.observes(Observer::kPhaseSpace);
  if (has_planes && !model.dynamics)
    throw InputError({job.scene.name},
                     "phase-space is for scenes with forces; a billiard's is its boundary-map");
  if (!has_planes && !job.observes(Observer::kDensity)) return;
  const double fastest = has_planes ? speed_limit(job) : 0;
  const auto [width, height] = bins_asked(job);
  const table::Box& box = job.geometry.bounds;
  observe::DensitySettings& settings = model.settings.observers.density;

  // The longest leg's weight must fit 31 bits.
  const double shortest_time = job.free_path() * job.slowest_speed / job.fastest_speed;
  const double longest_leg = model.dynamics && job.options.time
                                 ? model.settings.max_time
                                 : std::min<double>(billiard::kNever, model.settings.max_time);
  // In the longest runs they round more coarsely, so that a bin holds all their ticks together.
  const double whole_time =
      static_cast<double>(job.members) * job.expected_collisions() * job.free_path();
  settings.ticks_per_time =
      std::min({kTicksPerFreePath / shortest_time, 0x1p30 / longest_leg, 0x1p60 / whole_time});
  if (model.dynamics) {
    const u32 bin = model.place_bins(1);
    model.dynamics.value().observed.time_bin = bin;
  }
  if (job.observes(Observer::kDensity)) {
    model.structure.observers.density = true;
    settings.grid = place_grid(model, axis_over(box.low.x, box.high.x, width),
                               axis_over(box.low.y, box.high.y, height));
  }
  if (!has_planes || !model.dynamics) return;
  const observe::BinAxis velocities = axis_over(-fastest, fastest, height);
  observe::Grid* planes = model.dynamics->observed.planes;
  planes[0] = place_grid(model, axis_over(box.low.x, box.high.x, width), velocities);
  planes[1] = place_grid(model, axis_over(box.low.y, box.high.y, width), velocities);
}

void collect_densities(const Job& job, const Tally& tally, Result& result) {
  const Vec2<double> origin = convert<double>(job.geometry.frame.origin);
  const Dimension x{"x", job.length_unit(), origin.x};
  const Dimension y{"y", job.length_unit(), origin.y};
  if (job.model.structure.observers.density)
    add_density("density", "1/area", job.model.settings.observers.density.grid, x, y, job, tally,
                result);
  if (!job.observes(Observer::kPhaseSpace)) return;
  const observe::Grid* planes = job.model.dynamics.value().observed.planes;
  add_density("phase_space_x", "time/area", planes[0], x, {"vx", job.slowest_speed, 0}, job, tally,
              result);
  add_density("phase_space_y", "time/area", planes[1], y, {"vy", job.slowest_speed, 0}, job, tally,
              result);
}

}  // namespace carom::analysis
