#include <cmath>
#include <numeric>

#include "host/analysis/axes.hpp"
#include "host/analysis/gates.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {

void plan_section(Job& job) {
  if (!job.observes(Observer::kSection)) return;
  if (!job.options.section) throw InputError("a section needs a line: give --section x0,y0,x1,y1");
  const auto& [from, to] = *job.options.section;
  const auto [width, height] = bins_asked(job);
  const double length = std::hypot(to[0] - from[0], to[1] - from[1]) / job.length_unit();
  job.model.structure.observers.section = true;
  job.model.settings.observers.section = {
      place_gates(job, *job.options.section),
      place_grid(job.model, axis_over(0, length, width), axis_over(-1, 1, height))};
}

void collect_section(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.structure.observers.section) return;
  const observe::Grid& grid = job.model.settings.observers.section.grid;
  const std::vector<std::uint64_t> counts = counts_in(tally, grid);
  const u64 crossings = std::reduce(counts.begin(), counts.end());
  result.estimates.push_back(
      {"section_crossings", static_cast<double>(crossings), {}, "crossings", "from right to left"});
  result.arrays.push_back({"section", "crossings", map_axes(job, grid), counts});
  if (crossings == 0)
    result.warnings.emplace_back("no flight crossed the section from its right to its left");
}

}  // namespace carom::analysis
