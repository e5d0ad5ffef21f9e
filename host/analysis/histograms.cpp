#include "host/analysis/histograms.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <utility>

namespace carom::analysis {
namespace {

/// Of 32-bit counters, so many fit a GPU's shared memory three times.
constexpr GridSize kDefaultBins{128, 128};
/// Weights are rounded to this share of a mean free time.
constexpr double kTicksPerFreePath = 4096;

observe::BinAxis axis_over(table::Exact low, table::Exact high, u32 bins) {
  return {static_cast<double>(low), static_cast<double>(bins / (high - low)), bins};
}

std::span<const u64> bins_of(const Tally& tally, const observe::Grid& grid) {
  return std::span(tally.bins)
      .subspan(grid.first_bin, std::size_t{grid.columns.bins} * grid.rows.bins);
}

std::vector<std::uint64_t> counts_of(const Tally& tally, const observe::Grid& grid) {
  const std::span<const u64> bins = bins_of(tally, grid);
  return {bins.begin(), bins.end()};
}

/// A probability density over the scene's plane.
Array density_of(const engine::Job& job, const Tally& tally) {
  const observe::Grid& grid = job.model.settings.observers.density.grid;
  const std::span<const u64> ticks = bins_of(tally, grid);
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

void plan_histograms(engine::Job& job) {
  const auto [width, height] = job.options.bins.value_or(kDefaultBins);
  const table::Box& box = job.geometry.bounds;
  observe::Selection& on = job.model.structure.observers;
  observe::Settings& settings = job.model.settings.observers;
  const auto place = [&](const observe::BinAxis& columns, const observe::BinAxis& rows) {
    return observe::Grid{columns, rows,
                         std::exchange(job.model.bins, job.model.bins + columns.bins * rows.bins)};
  };

  // The most contended come first, where a GPU keeps them in shared memory.
  on.flight_times = job.observes(Observer::kFlightTimes);
  if (on.flight_times) {
    settings.flight_times =
        place(axis_over(0, table::distance(box.low, box.high), width), axis_over(0, 1, 1));
  }
  on.boundary_map = job.observes(Observer::kBoundaryMap);
  if (on.boundary_map) {
    settings.boundary =
        place(axis_over(0, job.geometry.drawn.perimeter, width), axis_over(-1, 1, height));
  }
  on.density = job.observes(Observer::kDensity);
  if (on.density) {
    const auto free_path = static_cast<double>(job.geometry.sealed.mean_free_path());
    // The longest flight's weight must fit 31 bits.
    settings.density = {
        place(axis_over(box.low.x, box.high.x, width), axis_over(box.low.y, box.high.y, height)),
        std::min(kTicksPerFreePath / free_path, 0x1p28)};
  }
}

std::vector<Array> collect_histograms(const engine::Job& job, const Tally& tally) {
  const observe::Selection& on = job.model.structure.observers;
  const observe::Settings& settings = job.model.settings.observers;
  std::vector<Array> arrays;
  if (on.boundary_map) {
    const observe::Grid& grid = settings.boundary;
    arrays.push_back({"boundary_map",
                      "collisions",
                      {scene_axis("sin_phi", grid.rows),
                       scene_axis("arc_length", grid.columns, job.length_unit())},
                      counts_of(tally, grid)});
  }
  if (on.density) arrays.push_back(density_of(job, tally));
  if (on.flight_times) {
    const observe::Grid& grid = settings.flight_times;
    arrays.push_back({"flight_times",
                      "flights",
                      {scene_axis("time", grid.columns, job.time_unit())},
                      counts_of(tally, grid)});
  }
  return arrays;
}

Axis scene_axis(std::string name, const observe::BinAxis& axis, double unit, double origin) {
  std::vector<double> edges(axis.bins + 1);
  for (u32 i = 0; i <= axis.bins; ++i)
    edges[i] = origin + unit * (axis.low + i / axis.bins_per_unit);
  return {std::move(name), edges};
}

}  // namespace carom::analysis
