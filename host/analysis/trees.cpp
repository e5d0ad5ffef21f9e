#include "host/analysis/trees.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"

namespace carom::analysis {
namespace {

using tree::Motion;

void check_observers(const Job& job) {
  for (const Observer observer : job.options.observe.value()) {
    if (std::ranges::contains(std::array{Observer::kPeriod, Observer::kLyapunov, Observer::kSection,
                                         Observer::kDensity, Observer::kPhaseSpace},
                              observer))
      continue;
    throw InputError({"--observe"},
                     fmt::format("{} does not apply to trees, which have period, lyapunov, "
                                 "section, phase-space and density",
                                 name_of(observer)));
  }
}

/// The signature adds up all nodes: their rounding errors in step, and the rest at random.
void plan_period(Job& job) {
  const scene::Tree& tree = *job.scene.tree;
  const double nodes = tree.nodes();
  const double epsilon = epsilon_of(job);
  tree::Watch& watch = job.model.tree->watch;
  watch.finds_period = true;
  watch.period_tolerance =
      engine::reach_of(tree) * (0.5e-6 * std::sqrt(nodes) + 16 * epsilon * nodes);
  watch.dead_zone_noise = 4 * nodes * tree.dead_zone;
  watch.periods = job.model.place_moments(1);
  watch.first_motion_bin = job.model.place_bins(tree::kMotions);
}

void plan_records(Job& job) {
  Model& model = job.model;
  tree::Watch& watch = model.tree->watch;
  record_motions(model);
  if (watch.finds_period) watch.period_record = model.place_record();
  if (model.tree->structure.has_tangent()) watch.exponent_record = model.place_record();
}

void collect_period(const Job& job, const Tally& tally, Result& result) {
  const tree::Settings& settings = *job.model.tree;
  const u64 sound = tally.counts().sound();
  const auto count = [&](Motion motion) {
    return tally.bins[settings.watch.first_motion_bin + static_cast<u32>(motion)];
  };
  const auto add_share = [&](const char* name, Motion motion) {
    result.estimates.push_back(share_of(count(motion), sound).named(name, "share"));
  };
  if (const Sums periods = Sums::in(tally, settings.watch.periods); periods.terms != 0) {
    const char* note = periods.terms < static_cast<Wide>(sound) ? "of those that repeat" : "";
    result.estimates.push_back(periods.mean_x().named("period", "steps", note));
    result.estimates.push_back(periods.mean_y().named("period_in_cycles", "cycles", note));
  }
  add_share("periodic_fraction", Motion::kPeriodic);
  add_share("subharmonic_fraction", Motion::kSubharmonic);
  const bool knows_chaos = settings.structure.has_tangent();
  if (knows_chaos) add_share("chaotic_fraction", Motion::kChaotic);
  if (count(Motion::kUnsettled) == 0) return;
  result.warnings.push_back(fmt::format(
      "{} of the trees did not repeat{}; more --steps may settle them", count(Motion::kUnsettled),
      knows_chaos ? ", nor were they clearly chaotic"
                  : " (--observe period,lyapunov tells if they are chaotic)"));
}

void collect_records(const Job& job, const Tally& tally, Result& result) {
  const tree::Watch& watch = job.model.tree->watch;
  const auto add = [&](const char* name, const char* unit, int field) {
    if (field >= 0)
      result.arrays.push_back({name, unit, member_axes(job), recorded(job, tally, field)});
  };
  add("period_in_cycles", "cycles", watch.period_record);
  add("finite_time_lyapunov", "1/step", watch.exponent_record);
  if (watch.period_record >= 0) {
    const std::vector<double> motions = recorded(job, tally, watch.motion_record);
    result.arrays.push_back({"motion", "kind", member_axes(job),
                             std::vector<std::int32_t>(motions.begin(), motions.end())});
  }
  if (watch.wind_record >= 0 && !job.has_counted_starts()) {
    add("wavelength", "steps", watch.wind_record);
    add("wind_magnitude", "", watch.wind_record + 1);
  }
}

}  // namespace

void plan_tree(Job& job) {
  check_observers(job);
  Model& model = job.model;
  if (job.observes(Observer::kPeriod)) plan_period(job);
  if (job.observes(Observer::kLyapunov)) {
    model.tree->structure.tangents = 1;
    model.tree->watch.exponents = model.place_moments(1);
  }
  plan_portraits(job);
  const bool has_arrays = job.members > 1 && keeps_records(job);
  if (has_arrays) plan_records(job);
  if (job.scene.tree->has_many_winds() && (has_arrays || model.tree->watch.strobes_record >= 0))
    record_winds(model);
}

void collect_tree(const Job& job, const Tally& tally, Result& result) {
  if (tally.counts().sound() == 0) return;
  const tree::Settings& settings = *job.model.tree;
  if (settings.structure.has_tangent()) {
    result.estimates.push_back(
        Sums::in(tally, settings.watch.exponents).mean_x().named("lyapunov", "1/step"));
  }
  if (settings.watch.finds_period) collect_period(job, tally, result);
  collect_portraits(job, tally, result);
  collect_records(job, tally, result);
}

}  // namespace carom::analysis
