#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {

void plan_far_field(Job& job) {
  if (!job.observes(Observer::kFarField)) return;
  if (!job.geometry.is_open())
    throw InputError({job.scene.name}, "there is no far field, as the table is not open");
  if (job.scene.bends())
    throw InputError({job.scene.name}, "there is no far field, as flights in a field keep turning");
  Model& model = job.model;
  const u32 angles = bins_asked(job).width;
  const std::vector<double> times = round_times(job, Spacing::kCoarse);
  if (times.size() * angles > 1U << 24)
    throw InputError({"--bins"}, "these are too many for the far field");
  model.structure.observers.far_field = true;
  model.settings.observers.far_field = {axis_over(-table::kHalfTurn, table::kHalfTurn, angles),
                                        place_ladder_bins(model, times, angles),
                                        model.place_moments(1)};
}

void collect_far_field(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.structure.observers.far_field) return;
  const observe::FarFieldSettings& settings = job.model.settings.observers.far_field;
  const Axis angle = scene_axis("angle", settings.angles);
  Array by_time =
      ladder_array("far_field_by_time", "members",
                   {"time", rungs_of(job.model, settings.times.ladder, job.time_unit())}, tally,
                   settings.times.first_bin, settings.angles.bins);
  by_time.axes.push_back(angle);
  const auto& counts = std::get<std::vector<std::uint64_t>>(by_time.values);
  std::vector<std::uint64_t> in_all(settings.angles.bins);
  for (std::size_t i = 0; i < counts.size(); ++i) in_all[i % in_all.size()] += counts[i];
  result.arrays.push_back({"far_field", "members", {angle}, in_all});
  result.arrays.push_back(std::move(by_time));

  const Sums directions = Sums::in(tally, settings.direction);
  if (directions.terms == 0) {
    result.warnings.emplace_back("no member left, so the far field is empty");
    return;
  }
  result.estimates.push_back(
      directions.mean_x().named("emission_x", "1", "the mean direction of what has left"));
  result.estimates.push_back(directions.mean_y().named("emission_y", "1"));
}

}  // namespace carom::analysis
