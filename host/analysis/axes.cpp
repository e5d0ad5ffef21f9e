#include "host/analysis/axes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "carom/tree/settings.hpp"

namespace carom::analysis {
namespace {

/// Of 32-bit counters, so many fit a GPU's shared memory three times.
constexpr GridSize kDefaultBins{128, 128};
/// Drawn starts can be any number, and memory should not grow with it.
constexpr u64 kMostDrawnRecords = 1'000'000;

// In tenths.
constexpr std::array kCoarseSteps{10, 20, 50};
constexpr std::array kFineSteps{10, 11, 12, 14, 16, 18, 20, 22, 25, 28,
                                32, 36, 40, 45, 50, 56, 63, 70, 80, 90};

/// Round numbers from about `low` on, evenly spaced on a logarithmic axis, and then `high`.
std::vector<double> round_numbers(double low, double high, Spacing spacing) {
  const std::span<const int> steps =
      spacing == Spacing::kFine ? std::span<const int>(kFineSteps) : kCoarseSteps;
  std::vector<double> numbers;
  for (auto decade = static_cast<int>(std::floor(std::log10(low))) - 1;; ++decade) {
    const double power = std::pow(10.0, std::abs(decade));
    for (const int step : steps) {
      const double number = decade < 0 ? step / power : step * power;
      if (number >= 0.97 * high) {
        numbers.push_back(high);
        return numbers;
      }
      if (number >= low) numbers.push_back(number);
    }
  }
}

}  // namespace

GridSize bins_asked(const engine::Job& job) { return job.options.bins.value_or(kDefaultBins); }

observe::BinAxis axis_over(table::Exact low, table::Exact high, u32 bins) {
  return {static_cast<double>(low), static_cast<double>(bins / (high - low)), bins};
}

observe::Grid place_grid(Model& model, const observe::BinAxis& columns,
                         const observe::BinAxis& rows) {
  return {columns, rows, model.place_bins(columns.bins * rows.bins)};
}

std::vector<std::uint64_t> counts_in(const Tally& tally, u32 first_bin, std::size_t bins) {
  const std::span<const u64> counts = std::span(tally.bins).subspan(first_bin, bins);
  return {counts.begin(), counts.end()};
}

std::vector<std::uint64_t> counts_in(const Tally& tally, const observe::Grid& grid) {
  return counts_in(tally, grid.first_bin, std::size_t{grid.columns.bins} * grid.rows.bins);
}

Axis scene_axis(std::string name, const observe::BinAxis& axis, double unit, double origin) {
  std::vector<double> edges(axis.bins + 1);
  for (u32 i = 0; i <= axis.bins; ++i)
    edges[i] = origin + unit * (axis.low + i / axis.bins_per_unit);
  return {std::move(name), edges};
}

Axis counting_axis(std::string name, u64 count, double unit) {
  return scene_axis(std::move(name), {-0.5, 1, static_cast<u32>(count)}, unit);
}

std::vector<Axis> map_axes(const engine::Job& job, const observe::Grid& grid) {
  return {scene_axis("sin_phi", grid.rows),
          scene_axis("arc_length", grid.columns, job.length_unit())};
}

std::vector<double> round_times(const engine::Job& job, Spacing spacing) {
  // Down a corridor, flights can be far longer than their mean.
  constexpr double kMostFreePaths = 1e3;
  const double unit = job.time_unit();
  const double flight = job.free_path() * unit;
  const double longest = std::min(job.options.time.value_or(HUGE_VAL),
                                  kMostFreePaths * flight * job.model.settings.max_collisions);
  const double shortest = std::min(flight * job.slowest_speed / job.fastest_speed, longest) / 10;
  std::vector<double> times = round_numbers(shortest, longest, spacing);
  for (double& time : times) time /= unit;
  return times;
}

std::vector<double> round_collisions(const engine::Job& job, Spacing spacing) {
  std::vector<double> counts = round_numbers(1, job.model.settings.max_collisions, spacing);
  for (double& count : counts) count = std::floor(count);
  counts.erase(std::ranges::unique(counts).begin(), counts.end());
  return counts;
}

observe::LadderBins place_ladder_bins(Model& model, const std::vector<double>& rungs, u32 entries) {
  const Ladder ladder = model.place_ladder(rungs);
  return {ladder, model.place_bins((ladder.rungs + 1) * entries)};
}

std::vector<double> rungs_of(const Model& model, const Ladder& ladder, double unit) {
  std::vector<double> rungs(ladder.rungs);
  for (u32 i = 0; i < ladder.rungs; ++i) rungs[i] = model.numbers[ladder.first + i] * unit;
  return rungs;
}

Array ladder_array(std::string name, std::string unit, const Axis& rungs, const Tally& tally,
                   u32 first_bin, std::size_t entries) {
  std::size_t bins = rungs.edges.size();
  std::vector<std::uint64_t> counts = counts_in(tally, first_bin, (bins + 1) * entries);
  const auto row = [&](std::size_t bin) {
    return std::span(counts).subspan(bin * entries, entries);
  };
  std::ranges::transform(row(bins - 1), row(bins), row(bins - 1).begin(), std::plus{});
  while (bins > 1 && std::ranges::max(row(bins - 1)) == 0) --bins;
  counts.resize(bins * entries);
  Axis axis = rungs;
  axis.edges.resize(bins);
  axis.edges.insert(axis.edges.begin(), 0);
  return {std::move(name), std::move(unit), {axis}, counts};
}

bool keeps_records(const engine::Job& job) {
  return job.has_counted_starts() || (job.members <= kMostDrawnRecords && job.keeps_members);
}

std::vector<double> recorded(const engine::Job& job, const Tally& tally, int field, double factor) {
  std::vector<double> values(job.members);
  for (u64 i = 0; i < job.members; ++i) values[i] = *record_of(job.model, tally, i, field) * factor;
  return values;
}

std::vector<Axis> member_axes(const engine::Job& job) {
  const auto* grid = std::get_if<GridStarts>(&job.options.starts.value());
  if (grid == nullptr) return {counting_axis("member", job.members)};
  if (const auto& tree = job.model.tree) {
    const auto over = [](const char* name, tree::Range range, u32 bins) {
      return range.varies() ? scene_axis(name, axis_over(range.low, range.high, bins))
                            : Axis{name, {range.low, range.high}};
    };
    return {over("wind_magnitude", tree->magnitude, grid->size.height),
            over("wavelength", tree->wavelength, grid->size.width)};
  }
  return map_axes(job, {axis_over(0, job.geometry.drawn.perimeter, grid->size.width),
                        axis_over(-1, 1, grid->size.height)});
}

}  // namespace carom::analysis
