#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/corridors.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

/// The slope of the mean square displacement has changed if it has by so many standard errors, and
/// by this share of itself.
constexpr double kStandardErrors = 4, kLeastChange = 0.02;

Sheet curves_of(const Job& job, const Tally& tally) {
  const observe::TransportSettings& settings = job.model.settings.observers.transport;
  const std::vector<double> times = rungs_of(job.model, settings.times, job.time_unit());
  Sheet sheet{.name = "transport",
              .columns = {"time", "members", "msd", "msd_error", "vacf", "vacf_error"},
              .is_curve = true};
  for (u32 i = 0; i < times.size(); ++i) {
    const Sums sums = Sums::in(tally, settings.samples[i]);
    if (sums.terms == 0) break;
    const Measured square = sums.mean_x() * (job.length_unit() * job.length_unit());
    const Measured alike = sums.mean_y() * (job.slowest_speed * job.slowest_speed);
    sheet.rows.push_back({times[i], static_cast<double>(sums.terms), square.value,
                          square.error_or_nan(), alike.value, alike.error_or_nan()});
  }
  return sheet;
}

/// By what share the slope in the second half of the run exceeds that in the quarter before, or 0
/// if that may be chance.
double change_of_slope(const Sums& bending) {
  const Measured change = bending.mean(1, -1);
  const double size = std::max(std::abs(bending.mean_x().value), std::abs(bending.mean_y().value));
  const double least =
      std::max(kStandardErrors * change.error.value_or(HUGE_VAL), kLeastChange * size);
  return std::abs(change.value) > least ? change.value / std::abs(bending.mean_y().value) : 0;
}

/// Why there is no finite coefficient, if there is a reason.
std::string why_superdiffusive(const Job& job, double change, const Sums& doubling) {
  if (const auto corridor =
          job.scene.bends() || job.model.dynamics ? std::nullopt : find_corridor(job))
    return fmt::format("flights run freely down a corridor along ({:.6g}, {:.6g})",
                       corridor->x + 0.0, corridor->y + 0.0);
  if (change > 0 && doubling.x > 2 * doubling.y)
    return fmt::format("its slope rose by {:.0f}% late in the run; a longer one may settle",
                       100 * change);
  return "";
}

}  // namespace

void plan_transport(Job& job) {
  if (!job.observes(Observer::kDiffusion)) return;
  Model& model = job.model;
  const auto refuse = [&](const char* cause) {
    throw InputError({job.scene.name}, fmt::format("diffusion cannot be observed, as {}", cause));
  };
  if (!job.geometry.cell) refuse("the table has no lattice");
  if (job.has_way_out()) refuse("members leave by its doors");
  if (job.options.collisions)
    refuse("--collisions would stop members at different times; give --time alone");

  const double end = model.settings.max_time;
  std::vector<double> times = round_times(job, Spacing::kFine);
  times.back() = end;
  const auto rung_at = [&times](double time) {
    std::erase_if(times, [&](double other) { return std::abs(other - time) < 0.03 * time; });
    const auto place = times.insert(std::ranges::lower_bound(times, time), time);
    return static_cast<u32>(place - times.begin());
  };
  const u32 quarter = rung_at(end / 4);
  const u32 half = rung_at(end / 2);
  model.structure.observers.transport = true;
  model.settings.observers.transport = {model.place_ladder(times),
                                        quarter,
                                        half,
                                        model.place_moments(static_cast<u32>(times.size())),
                                        model.place_moments(observe::kSlopes),
                                        convert<double>(job.geometry.cell.value().first),
                                        convert<double>(job.geometry.cell.value().second)};
}

void collect_transport(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.structure.observers.transport) return;
  const auto slope = [&](observe::Slope pair) {
    return Sums::in(tally, job.model.settings.observers.transport.slopes[pair]);
  };
  const Sums diagonal = slope(observe::kDiagonal);
  if (diagonal.terms == 0) return;
  result.sheets.push_back(curves_of(job, tally));

  const double change = change_of_slope(slope(observe::kBending));
  const double time = job.options.time.value();
  const char* unit = "length^2/time";
  if (const std::string cause = why_superdiffusive(job, change, slope(observe::kDoubling));
      !cause.empty()) {
    result.estimates.push_back(
        {"diffusion",
         HUGE_VAL,
         {},
         unit,
         "superdiffusive: the mean square displacement grows faster than linearly, as " + cause});
  } else {
    std::string note = fmt::format("from the slope over time {:.6g} to {:.6g}", time / 4, time);
    if (tally.counts()[Fate::kPinned] != 0) note += ", without the pinned orbits";
    if (job.model.dynamics && !job.scene.obstacles.empty())
      note += "; a corridor, which would make it infinite, is not sought";
    if (change < 0)
      note += fmt::format("; an upper bound, as the slope still fell by {:.0f}%", -100 * change);
    const double factor = job.length_unit() * job.length_unit() / (2 * 0.75 * time);
    const Sums mixed = slope(observe::kMixed);
    result.estimates.insert(result.estimates.end(),
                            {(mixed.mean_y() * (factor / 2)).named("diffusion", unit, note),
                             (diagonal.mean_x() * factor).named("diffusion_xx", unit),
                             (diagonal.mean_y() * factor).named("diffusion_yy", unit),
                             (mixed.mean_x() * factor).named("diffusion_xy", unit)});
  }
  if (const auto ratio = slope(observe::kDoubling).ratio(); ratio && ratio->value > 0) {
    Measured exponent = *ratio * (1 / (ratio->value * log(2.0)));
    exponent.value = log(ratio->value) / log(2.0);
    result.estimates.push_back(exponent.named(
        "msd_exponent", "1", "over the second half of the run; 1 is diffusive, 2 ballistic"));
  }
}

}  // namespace carom::analysis
