#include <fmt/format.h>

#include "host/analysis/axes.hpp"
#include "host/analysis/gates.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"
#include "host/engine/overloaded.hpp"

namespace carom::analysis {
namespace {

Region region_of(const Job& job) {
  return job.options.region.value_or(BoundaryRegion{{0, job.perimeter() / 10}});
}

void set_box(Job& job, const BoundaryRegion& region) {
  const auto& [arc, sine] = region;
  const double perimeter = job.perimeter();
  const bool rises = arc[0] < arc[1] && sine[0] < sine[1];
  if (!rises || arc[0] < 0 || arc[0] >= perimeter || sine[0] >= 1 || sine[1] <= -1) {
    throw InputError({"--region"}, fmt::format("its ranges must rise, and meet the boundary map: "
                                               "arc length 0 to {:.12g}, sin φ −1 to 1",
                                               perimeter));
  }
  // Rounding may put a collision just beyond an edge of the map.
  constexpr double kBeyond = 1e30;
  const double unit = job.length_unit();
  observe::RecurrenceSettings& settings = job.model.settings.observers.recurrence;
  settings.low = {arc[0] > 0 ? arc[0] / unit : -kBeyond, sine[0] > -1 ? sine[0] : -kBeyond};
  settings.high = {arc[1] < perimeter ? arc[1] / unit : kBeyond, sine[1] < 1 ? sine[1] : kBeyond};
}

std::string describe(const Region& region) {
  return std::visit(
      engine::Overloaded{[](const BoundaryRegion& r) {
                           return fmt::format("boundary:{:g},{:g}", fmt::join(r.arc_length, ","),
                                              fmt::join(r.sin_phi, ","));
                         },
                         [](const DiskRegion& r) {
                           return fmt::format("disk:{:g},{:g}", fmt::join(r.center, ","), r.radius);
                         },
                         [](const BoxRegion& r) {
                           return fmt::format("box:{:g},{:g}", fmt::join(r.low, ","),
                                              fmt::join(r.high, ","));
                         }},
      region);
}

}  // namespace

void plan_recurrence(Job& job) {
  if (!job.observes(Observer::kRecurrence)) return;
  Model& model = job.model;
  model.structure.observers.recurrence = true;
  observe::RecurrenceSettings& settings = model.settings.observers.recurrence;
  settings = {.window_collisions = std::ceil(model.settings.max_collisions / 2),
              .window_time = model.settings.max_time / 2,
              .times = place_ladder_bins(model, round_times(job, Spacing::kFine)),
              .collisions = place_ladder_bins(model, round_collisions(job, Spacing::kFine)),
              .means = model.place_moments(2),
              .unfinished_bin = model.place_bins(1)};
  std::visit(
      engine::Overloaded{[&](const BoundaryRegion& region) { set_box(job, region); },
                         [&](const auto& region) { settings.gates = place_gates(job, region); }},
      region_of(job));
}

void collect_recurrence(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.structure.observers.recurrence) return;
  const observe::RecurrenceSettings& settings = job.model.settings.observers.recurrence;
  result.arrays.push_back(
      ladder_array("recurrence_times", "returns",
                   {"time", rungs_of(job.model, settings.times.ladder, job.time_unit())}, tally,
                   settings.times.first_bin));
  result.arrays.push_back(
      ladder_array("recurrence_collisions", "returns",
                   {"collisions", rungs_of(job.model, settings.collisions.ladder)}, tally,
                   settings.collisions.first_bin));
  const Sums times = Sums::in(tally, settings.means[0]);
  const std::optional<Measured> mean = times.ratio();
  const std::string region = describe(region_of(job));
  if (!mean) {
    result.warnings.push_back("no member returned to " + region);
    return;
  }
  const u64 unfinished = tally.bins[settings.unfinished_bin];
  std::string note =
      fmt::format("{} returns to {}", static_cast<u64>(times.y) - unfinished, region);
  if (unfinished != 0)
    note += fmt::format("; a lower bound, as {} more count with their time so far", unfinished);
  result.estimates.push_back((*mean * job.time_unit()).named("mean_recurrence_time", "time", note));
  result.estimates.push_back(Sums::in(tally, settings.means[1])
                                 .ratio()
                                 .value()
                                 .named("mean_recurrence_collisions", "collisions"));
}

}  // namespace carom::analysis
