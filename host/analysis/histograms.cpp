#include <algorithm>

#include "host/analysis/axes.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

/// Where the axis of flight times ends. In a lattice or a large table, that is short of the
/// longest.
double longest_flight(const Job& job) {
  constexpr double kFreePaths = 10;
  if (job.model.dynamics)
    return std::min(kFreePaths * job.free_path(), job.model.settings.max_time);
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

}  // namespace

void plan_histograms(Job& job) {
  const auto [width, height] = bins_asked(job);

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
}

void collect_histograms(const Job& job, const Tally& tally, Result& result) {
  const observe::Selection& on = job.model.structure.observers;
  const observe::Settings& settings = job.model.settings.observers;
  std::vector<Array>& arrays = result.arrays;
  if (on.boundary_map) {
    const observe::Grid& grid = settings.boundary;
    arrays.push_back({"boundary_map", "collisions", map_axes(job, grid), counts_in(tally, grid)});
  }

  if (on.flight_times) {
    const observe::Grid& grid = settings.flight_times;
    arrays.push_back({"flight_times",
                      "flights",
                      {scene_axis("time", grid.columns, job.time_unit())},
                      counts_in(tally, grid)});
  }
}

}  // namespace carom::analysis
