#include <algorithm>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

/// Weights are rounded to this share of a mean free time.
constexpr double kTicksPerFreePath = 4096;

/// Where the axis of flight times ends. In a lattice or a large table, that is short of the
/// longest.
double longest_flight(const Job& job) {
  constexpr double kFreePaths = 10;
  const billiard::Layout& layout = job.model.structure.layout;
  auto longest =
      static_cast<double>(table::distance(job.geometry.bounds.low, job.geometry.bounds.high));
  if (layout.bends) longest *= kPi;
  if (layout.is_periodic() ||
      (layout.shape_grid.columns != 0 && kFreePaths * job.free_path() < longest))
    longest = kFreePaths * job.free_path();
  const billiard::Settings& settings = job.model.settings;
  if (layout.splitters.count == 0) longest = std::min(longest, 2 * kPi / std::abs(settings.omega));
  return std::min(longest, settings.max_time);
}

/// A probability density over the scene's plane.
Array density_of(const Job& job, const Tally& tally) {
  const observe::Grid& grid = job.model.settings.observers.density.grid;
  const std::vector<std::uint64_t> ticks = counts_in(tally, grid);
  const double unit = job.length_unit();
  const double cell = unit * unit / (grid.columns.bins_per_unit * grid.rows.bins_per_unit);
  const auto total = static_cast<double>(std::accumulate(ticks.begin(), ticks.end(), 0.0L));
  std::vector<double> density(ticks.size());
  std::ranges::transform(ticks, density.begin(), [&](u64 count) {
    return count == 0 ? 0 : static_cast<double>(count) / (total * cell);
  });
  const Vec2<double> origin = convert<double>(job.geometry.frame.origin);
  return {
      "density",
      "1/area",
      {scene_axis("y", grid.rows, unit, origin.y), scene_axis("x", grid.columns, unit, origin.x)},
      density};
}

}  // namespace

void plan_histograms(Job& job) {
  const auto [width, height] = bins_asked(job);
  const table::Box& box = job.geometry.bounds;
  observe::Selection& on = job.model.structure.observers;
  observe::Settings& settings = job.model.settings.observers;
  const auto place = [&](const observe::BinAxis& columns, const observe::BinAxis& rows) {
    return place_grid(job.model, columns, rows);
  };

  on.flight_times = job.observes(Observer::kFlightTimes);
  if (on.flight_times) {
    settings.flight_times = place(axis_over(0, longest_flight(job), width), axis_over(0, 1, 1));
  }
  on.boundary_map = job.observes(Observer::kBoundaryMap);
  if (on.boundary_map) {
    settings.boundary =
        place(axis_over(0, job.geometry.drawn.perimeter, width), axis_over(-1, 1, height));
  }
  on.density = job.observes(Observer::kDensity);
  if (on.density) {
    const double shortest_time = job.free_path() * job.slowest_speed / job.fastest_speed;
    // The longest leg's weight must fit 31 bits.
    settings.density = {
        place(axis_over(box.low.x, box.high.x, width), axis_over(box.low.y, box.high.y, height)),
        std::min(kTicksPerFreePath / shortest_time,
                 0x1p30 / std::min<double>(billiard::kNever, job.model.settings.max_time))};
  }
}

void collect_histograms(const Job& job, const Tally& tally, Result& result) {
  const observe::Selection& on = job.model.structure.observers;
  const observe::Settings& settings = job.model.settings.observers;
  std::vector<Array>& arrays = result.arrays;
  if (on.boundary_map) {
    const observe::Grid& grid = settings.boundary;
    arrays.push_back({"boundary_map", "collisions", map_axes(job, grid), counts_in(tally, grid)});
  }
  if (on.density) arrays.push_back(density_of(job, tally));
  if (on.flight_times) {
    const observe::Grid& grid = settings.flight_times;
    arrays.push_back({"flight_times",
                      "flights",
                      {scene_axis("time", grid.columns, job.time_unit())},
                      counts_in(tally, grid)});
  }
}

}  // namespace carom::analysis
