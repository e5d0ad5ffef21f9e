#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/trees.hpp"

namespace carom::analysis {
namespace {

/// Of a section's tables together.
constexpr double kMostSectionRows = 1e6;
constexpr double kMostBins = 0x1p28;

constexpr Plane kSection{"section", kPlanes[2].quantities};

std::span<const Plane> planes_of(const Job& job) {
  if (job.observes(Observer::kPhaseSpace)) return kPlanes;
  return std::span(kPlanes).first(job.observes(Observer::kDensity) ? 1 : 0);
}

tree::Portraits place_portraits(Job& job, std::span<const Plane> planes,
                                const std::vector<Extents>& extents) {
  const auto [width, height] = bins_asked(job);
  std::vector<tree::Portrait> portraits;
  for (u32 watched = 0; watched < extents.size(); ++watched) {
    for (const Plane& plane : planes) {
      const auto [across, up] = plane.quantities;
      const tree::Range& x = extents[watched].at(across);
      const tree::Range& y = extents[watched].at(up);
      portraits.push_back({watched,
                           across,
                           up,
                           job.model.place_bins(width * height + 1),
                           axis_over(x.low, x.high, width),
                           axis_over(y.low, y.high, height),
                           {x.high, y.high}});
    }
  }
  return {job.model.place_numbers(portraits), static_cast<u32>(portraits.size())};
}

void collect_histograms(const Job& job, const Tally& tally, const tree::Portraits& placed,
                        std::span<const Plane> planes, Result& result) {
  if (placed.count == 0) return;
  const std::vector<int> nodes = chosen_nodes(job);
  const auto* portrait = reinterpret_cast<const tree::Portrait*>(&job.model.numbers[placed.first]);
  double most_outside = 0;
  for (u32 i = 0; i < placed.count; ++i, ++portrait) {
    std::vector<std::uint64_t> counts =
        counts_in(tally, {portrait->columns, portrait->rows, portrait->first_bin});
    const auto outside = static_cast<double>(tally.bins[portrait->first_bin + counts.size()]);
    const auto inside = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    if (outside != 0) most_outside = std::max(most_outside, outside / (outside + inside));
    result.arrays.push_back(
        {fmt::format("{}_{}", planes[i % planes.size()].name,
                     job.scene.tree->name_of(nodes[portrait->watched])),
         "samples",
         {scene_axis(kNodeQuantities.at(portrait->row_quantity), portrait->rows),
          scene_axis(kNodeQuantities.at(portrait->column_quantity), portrait->columns)},
         std::move(counts)});
  }
  if (most_outside == 0) return;
  result.warnings.push_back(
      fmt::format("up to {:.2g}% of a histogram's samples lie outside it; --window sets its ranges",
                  100 * most_outside));
}

void collect_section_tables(const Job& job, const Tally& tally, Result& result) {
  const Model& model = job.model;
  const int winds = model.tree->watch.wind_record;
  const std::size_t first = result.sheets.size();
  for (const int node : chosen_nodes(job)) {
    Sheet& sheet = result.sheets.emplace_back(Sheet{"section_" + job.scene.tree->name_of(node),
                                                    {"member", "t", "x", "y", "vx", "vy"},
                                                    {},
                                                    true});
    if (winds >= 0) sheet.columns.insert(sheet.columns.end(), {"wavelength", "wind_magnitude"});
  }
  for (u64 member = 0; member < job.members; ++member) {
    if (has_blown_up(model, tally, member)) continue;
    for (const auto& [time, nodes] : strobes_of(model, tally, member)) {
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto& [position, velocity] = nodes[i];
        std::vector<double>& row = result.sheets[first + i].rows.emplace_back(std::vector{
            static_cast<double>(member), time, position.x, position.y, velocity.x, velocity.y});
        if (winds < 0) continue;
        const double* wind = record_of(model, tally, member, winds);
        row.insert(row.end(), wind, wind + 2);
      }
    }
  }
}

}  // namespace

void plan_portraits(Job& job) {
  const std::vector<int> nodes = chosen_nodes(job);
  const std::span<const Plane> planes = planes_of(job);
  const bool has_section = job.observes(Observer::kSection);
  if (planes.empty() && !has_section) return;
  Model& model = job.model;
  tree::Settings& settings = *model.tree;
  if (has_section && settings.steps < settings.wavelength.high)
    throw InputError({"--steps"}, "a section needs at least one whole cycle of the wind");

  const double strobes = std::floor(settings.steps / settings.wavelength.low) + 1;
  const bool has_table =
      has_section && strobes * static_cast<double>(job.members * nodes.size()) <= kMostSectionRows;
  const auto of_strobes =
      std::span(&kSection, has_section && (job.members > 1 || !has_table) ? 1 : 0);
  const auto [width, height] = bins_asked(job);
  if (static_cast<double>(nodes.size() * (planes.size() + of_strobes.size())) * width * height >
      kMostBins)
    throw InputError({"--nodes"}, "the histograms would have over 2.6e8 bins in all");

  std::vector<u32> quantities;
  for (const auto& group : {planes, of_strobes}) {
    for (const Plane& plane : group) quantities.append_range(plane.quantities);
  }
  const std::vector<Extents> extents = extents_of(job, nodes, quantities);
  engine::watch_nodes(model, nodes);
  settings.watch.of_strobes = place_portraits(job, of_strobes, extents);
  settings.watch.of_steps = place_portraits(job, planes, extents);
  if (!has_table) return;
  record_motions(model);
  record_strobes(model, static_cast<u64>(strobes));
}

void collect_portraits(const Job& job, const Tally& tally, Result& result) {
  const tree::Watch& watch = job.model.tree->watch;
  collect_histograms(job, tally, watch.of_steps, planes_of(job), result);
  collect_histograms(job, tally, watch.of_strobes, {&kSection, 1}, result);
  if (watch.strobes_record >= 0) collect_section_tables(job, tally, result);
}

}  // namespace carom::analysis
