#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/worlds.hpp"

// The observers that see a world at evenly spaced times.

namespace carom::analysis {
namespace {

using observe::BinAxis;
using observe::Grid;

constexpr int kMostIntervals = 100;
/// With more colours than these, their shares are an array alone.
constexpr int kMostColoursShown = 8;
/// A histogram of one coordinate has a single row.
constexpr BinAxis kOneRow{0, 1, 1};

void refuse_unfit_observers(const Job& job) {
  using enum Observer;
  for (const Observer observer : job.options.observe.value()) {
    const auto refuse = [&](const char* cause) {
      throw InputError({"--observe"}, fmt::format("{} {}", name_of(observer), cause));
    };
    const bool is_spatial =
        observer == kDensity || observer == kPhaseSpace || observer == kPairCorrelation;
    if (!is_spatial && observer != kSpeeds && observer != kColours && observer != kEnergy &&
        observer != kEscape)
      refuse(
          "is for single particles; worlds have speeds, density, phase-space, pair-correlation, "
          "colours and energy");
    if (is_spatial && job.scales->volume == 0) refuse("needs a box or a closed table");
    if (observer == kEscape && job.geometry.door_length == 0) refuse("needs a door");
  }
}

/// A stepped world is sampled after whole steps, and at its last if that can be done evenly.
void space_samples(spheres::Settings& world) {
  spheres::Watch& watch = world.watch;
  watch.interval = world.max_time / kMostIntervals;
  if (world.structure.is_stepped()) {
    int intervals = kMostIntervals;
    while (intervals > kMostIntervals / 4 && std::fmod(world.max_time, intervals) != 0) --intervals;
    watch.interval = std::ceil(
        world.max_time / (std::fmod(world.max_time, intervals) == 0 ? intervals : kMostIntervals));
  }
  watch.samples = 1 + static_cast<int>(world.max_time / watch.interval * (1 + 1e-12));
  watch.first_mixed =
      std::min(static_cast<int>(std::ceil(world.warm_up * world.max_time / watch.interval)),
               watch.samples - 1);
  world.structure.is_sampled = true;
}

void plan_histograms_of(Job& job) {
  Model& model = job.model;
  spheres::Watch& watch = model.world->watch;
  const spheres::Placement& region = model.world->placement;
  const int dimensions = model.world->structure.dimensions;
  const auto [width, height] = bins_asked(job);
  const double top = job.scales->top_speed > 0 ? job.scales->top_speed : 1;
  const auto across = [&](int k, u32 bins) {
    return axis_over(region.low[k], region.high[k], bins);
  };
  const u32 seen = model.place_bins(2);
  if (job.observes(Observer::kSpeeds))
    watch.speeds = place_grid(model, axis_over(0, top, width), kOneRow);
  if (job.observes(Observer::kPairCorrelation)) {
    double side = HUGE_VAL;
    for (int k = 0; k < dimensions; ++k) side = std::min(side, region.high[k] - region.low[k]);
    watch.distances = place_grid(model, axis_over(0, side / 2, width), kOneRow);
  }
  if (job.observes(Observer::kDensity))
    watch.density = place_grid(model, across(0, width), across(1, height));
  for (int k = 0; k < dimensions && job.observes(Observer::kPhaseSpace); ++k)
    watch.planes[k] = place_grid(model, across(k, width), axis_over(-top, top, height));
  if (model.bins != seen + 2) watch.seen_bin = seen;
}

/// A grid's counts as a density of balls.
Array density_of(std::string name, std::string unit, const Grid& grid, const Dimension& columns,
                 const Dimension& rows, const Job& job, const Tally& tally, Result& result) {
  const std::vector<std::uint64_t> counts = counts_in(tally, grid);
  const auto balls =
      static_cast<double>(std::max<u64>(tally.bins[job.model.world->watch.seen_bin], 1));
  const double cell =
      columns.unit / grid.columns.bins_per_unit * rows.unit / grid.rows.bins_per_unit;
  std::vector<double> density(counts.size());
  std::ranges::transform(counts, density.begin(),
                         [&](u64 count) { return static_cast<double>(count) / (balls * cell); });
  const double unseen = static_cast<double>(tally.bins[job.model.world->watch.seen_bin] -
                                            std::reduce(counts.begin(), counts.end())) /
                        balls;
  if (unseen > kMostUnseen)
    result.warnings.push_back(
        fmt::format("{:.2g}% of the balls were beyond the axes of {}", 100 * unseen, name));
  Array array{std::move(name), std::move(unit), {columns.along(grid.columns)}, std::move(density)};
  if (!rows.name.empty()) array.axes.insert(array.axes.begin(), rows.along(grid.rows));
  return array;
}

/// Adds an array of one axis, and the same as a table.
void add_curve(Array array, const std::string& column, Result& result) {
  Sheet sheet{array.name, {array.axes.front().name, column}, {}, true};
  const std::vector<double>& edges = array.axes.front().edges;
  const auto& values = std::get<std::vector<double>>(array.values);
  for (std::size_t i = 0; i < values.size(); ++i)
    sheet.rows.push_back({(edges[i] + edges[i + 1]) / 2, values[i]});
  result.sheets.push_back(std::move(sheet));
  result.arrays.push_back(std::move(array));
}

/// The share of an ideal gas's pairs that are within a distance. Between walls it is the integral
/// of the box's overlap with itself. Among obstacles their effect is left in.
double ideal_share(const Job& job, double r) {
  const spheres::Settings& world = *job.model.world;
  const bool is_flat = world.structure.dimensions == 2;
  const double ball = is_flat ? kPi * r * r : 4 * kPi / 3 * r * r * r;
  if (world.structure.boundary != spheres::Boundary::kWalls || world.structure.faces != 0)
    return ball / job.scales->volume;
  const auto side = [&](int k) { return 2 * (world.placement.high[k] - job.scales->mean_radius); };
  const double x = r / side(0);
  const double y = r / side(1);
  if (is_flat) return x * y * (kPi - 4 * (x + y) / 3 + x * y / 2);
  const double z = r / side(2);
  return x * y * z *
         (4 * kPi / 3 - kPi * (x + y + z) / 2 + 8 * (x * y + y * z + z * x) / 15 - x * y * z / 6);
}

void collect_distances(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  const Grid& grid = world.watch.distances;
  const double balls = world.structure.balls;
  const double pairs =
      static_cast<double>(tally.bins[world.watch.seen_bin + 1]) * balls * (balls - 1) / 2;
  std::vector<double> values(grid.columns.bins);
  for (u32 i = 0; i < grid.columns.bins && pairs > 0; ++i) {
    const double shell = ideal_share(job, (i + 1) / grid.columns.bins_per_unit) -
                         ideal_share(job, i / grid.columns.bins_per_unit);
    const auto count = static_cast<double>(tally.bins[grid.first_bin + i]);
    values[i] = count == 0 ? 0 : count / (pairs * shell);
  }
  add_curve(
      {"pair_correlation", "", {scene_axis("distance", grid.columns, world.units.length)}, values},
      "g", result);
}

void collect_histograms_of(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  const spheres::Watch& watch = world.watch;
  const auto& [length, speed, mass] = world.units;
  if (job.observes(Observer::kSpeeds))
    add_curve(density_of("speeds", "1/speed", watch.speeds, {"speed", speed}, {"", 1}, job, tally,
                         result),
              "density", result);
  if (job.observes(Observer::kPairCorrelation)) collect_distances(job, tally, result);
  if (job.observes(Observer::kDensity))
    result.arrays.push_back(density_of("density", "1/area", watch.density, {"x", length},
                                       {"y", length}, job, tally, result));
  for (int k = 0; k < world.structure.dimensions && job.observes(Observer::kPhaseSpace); ++k) {
    const std::string axis(1, "xyz"[k]);
    result.arrays.push_back(density_of("phase_space_" + axis, "time/area", watch.planes[k],
                                       {axis, length}, {"v" + axis, speed}, job, tally, result));
  }
}

void collect_colours(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  const spheres::Watch& watch = world.watch;
  const auto colours = static_cast<u32>(world.structure.colours);
  const std::span labels(&job.model.numbers[world.colours_at], colours);
  const std::span shown = labels.first(colours <= kMostColoursShown ? colours : 0);
  Sheet sheet{"colour_shares", {"time", "colours_left", "colours_left_error"}, {}, true};
  for (const double label : shown) sheet.columns.push_back(fmt::format("share_{:.0f}", label));

  std::vector<double> shares;
  for (u32 i = 0; std::cmp_less(i, watch.samples); ++i) {
    const Sums sums = Sums::in(tally, watch.history[i]);
    if (sums.terms == 0) break;
    const double balls = static_cast<double>(sums.terms) * world.structure.balls;
    for (const u64 count : counts_in(tally, watch.colours_bin + i * colours, colours))
      shares.push_back(static_cast<double>(count) / balls);
    std::vector<double>& row =
        sheet.rows.emplace_back(std::vector{i * watch.interval * engine::tick_of(job),
                                            sums.mean_y().value, sums.mean_y().error_or_nan()});
    row.insert(row.end(), shares.end() - std::ssize(shown), shares.end());
  }
  const Sums consensus = Sums::in(tally, watch.consensus);
  if (sheet.rows.empty() || consensus.terms == 0) return;

  Axis by_colour{"colour", {labels.front() - 0.5}};
  for (const double label : labels) by_colour.edges.push_back(label + 0.5);
  const Axis by_time =
      counting_axis("time", sheet.rows.size(), watch.interval * engine::tick_of(job));
  result.arrays.push_back({"colour_shares", "share", {by_time, by_colour}, std::move(shares)});
  result.sheets.push_back(std::move(sheet));
  result.estimates.push_back(consensus.mean_y().named(
      "consensus_fraction", "share", "of the worlds, which ended with one colour"));
  result.estimates.push_back(
      (consensus.mean_x() * world.units.time())
          .named("mean_consensus_time", "time",
                 consensus.y == consensus.terms
                     ? ""
                     : "a lower bound: the others count with their whole time"));
}

void collect_history(const Job& job, const Tally& tally, Result& result) {
  const spheres::Settings& world = *job.model.world;
  Sheet sheet{"energy", {"time", "mean_energy", "error"}, {}, true};
  for (u32 i = 0; std::cmp_less(i, world.watch.samples); ++i) {
    const Sums sums = Sums::in(tally, world.watch.history[i]);
    if (sums.terms == 0) break;
    const Measured energy = sums.mean_x() * world.units.energy();
    sheet.rows.push_back(
        {i * world.watch.interval * engine::tick_of(job), energy.value, energy.error_or_nan()});
  }
  if (!sheet.rows.empty()) result.sheets.push_back(std::move(sheet));
}

}  // namespace

void plan_samples(Job& job) {
  refuse_unfit_observers(job);
  if (job.options.observe.value().empty()) return;
  Model& model = job.model;
  spheres::Watch& watch = model.world->watch;
  space_samples(*model.world);
  const auto samples = static_cast<u32>(watch.samples);
  if (job.observes(Observer::kColours) || job.observes(Observer::kEnergy))
    watch.history = model.place_moments(samples);
  if (job.observes(Observer::kColours))
    watch.colours_bin =
        model.place_bins(samples * static_cast<u32>(model.world->structure.colours));
  plan_histograms_of(job);
}

void collect_samples(const Job& job, const Tally& tally, Result& result) {
  if (job.observes(Observer::kColours)) collect_colours(job, tally, result);
  if (job.observes(Observer::kEnergy)) collect_history(job, tally, result);
  collect_histograms_of(job, tally, result);
}

}  // namespace carom::analysis
