#include "host/analysis/ensemble.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/analysis/histograms.hpp"
#include "host/analysis/statistics.hpp"
#include "host/engine/session.hpp"

namespace carom {
namespace analysis {
namespace {

/// The share of a run in which a perturbation turns into the unstable direction.
constexpr double kTransient = 0.1;

/// Why the measured mean free time need not be Santaló's, if there is a reason.
std::string caveat(const engine::Job& job) {
  using billiard::StartKind;
  if (job.model.structure.stops.at_doors) return "for the table with its doors closed";
  const auto keeps_measure = [](const scene::Surface& surface) {
    return surface.law == billiard::Law::kMirror || surface.law == billiard::Law::kCosine;
  };
  if (!std::ranges::all_of(job.scene.surfaces, keeps_measure))
    return "for the table with mirrors for walls";
  if (job.scene.bends()) return "times the share that is not pinned, which uniform starts measure";
  const StartKind starts = job.model.structure.starts;
  const bool invariant = job.options.time ? starts == StartKind::kUniform && !job.options.collisions
                                          : starts == StartKind::kBoundary;
  return invariant ? "" : "these starts give it only in a long run in an ergodic table";
}

}  // namespace

void plan_observers(engine::Job& job) {
  if (job.observes(Observer::kEscape) && !job.model.structure.has_way_out()) {
    throw InputError({job.scene.name}, "escape cannot be observed, as the table has no door");
  }
  plan_histograms(job);
  billiard::Settings& settings = job.model.settings;
  job.model.structure.observers.lyapunov = job.observes(Observer::kLyapunov);
  settings.observers.lyapunov = {std::floor(kTransient * settings.max_collisions),
                                 kTransient * settings.max_time};
}

std::vector<Estimate> estimates_of(const engine::Job& job, const Totals& totals) {
  const u64 members = sound_members(totals.counts);
  const double time_unit = job.time_unit();
  std::vector<Estimate> estimates;
  const auto add_ratio = [&](billiard::Ratio ratio, double factor, const char* name,
                             const char* unit) {
    const auto measured = ratio_of(totals.ratios[ratio], members);
    if (measured) estimates.push_back((*measured * factor).named(name, unit));
    return measured.has_value();
  };

  add_ratio(billiard::kTimePerCollision, time_unit, "mean_free_time", "time");
  if (!job.geometry.is_open() && job.slowest_speed >= (1 - 1e-9) * job.fastest_speed) {
    const double santalo = static_cast<double>(job.geometry.drawn.mean_free_path()) * time_unit;
    estimates.push_back({"santalo_mean_free_time", santalo, 0, "time", caveat(job)});
  }
  const billiard::StartKind starts = job.model.structure.starts;
  // An orbit from a wall comes back to it.
  if (job.scene.bends() && starts != billiard::StartKind::kBoundary &&
      starts != billiard::StartKind::kGrid) {
    estimates.push_back(
        share_of(totals.counts[Fate::kPinned], totals.counts.finished())
            .named("pinned_fraction", "share", "of the starts; other results leave these out"));
  }
  if (job.model.structure.has_way_out() && members != 0) {
    const u64 capped = totals.counts[Fate::kCapped];
    estimates.push_back(
        (mean_of(totals.ratios[billiard::kTimePerCollision], members) * time_unit)
            .named(
                "mean_escape_time", "time",
                capped == 0
                    ? ""
                    : fmt::format("a lower bound: {} capped members count with their time so far",
                                  capped)));
  }
  const auto add_exponent = [&](billiard::Ratio ratio, double factor, const char* name,
                                const char* unit) {
    if (!add_ratio(ratio, factor, name, unit)) return;
    // On a regular orbit a perturbation still grows, in proportion to the time.
    const double floor = -std::log(kTransient) * static_cast<double>(members) /
                         totals.ratios[ratio].y.value<double>() * factor;
    if (estimates.back().value < 20 * floor)
      estimates.back().note =
          fmt::format("a regular orbit reads about {:.2g} in a run of this length", floor);
  };
  add_exponent(billiard::kGrowthPerTime, 1 / time_unit, "lyapunov", "1/time");
  add_exponent(billiard::kGrowthPerCollision, 1, "lyapunov_per_collision", "1/collision");
  return estimates;
}

}  // namespace analysis

Result run(const Scene& scene, const Options& options) {
  engine::Job job("run", scene, options);
  analysis::plan_observers(job);
  engine::Session session(job);
  const Tally tally = session.run({0, job.members});
  session.result().estimates = analysis::estimates_of(job, tally.totals);
  std::ranges::move(analysis::door_shares(job, tally),
                    std::back_inserter(session.result().estimates));
  session.result().arrays = analysis::collect_histograms(job, tally);
  return session.finish(tally.totals.counts);
}

}  // namespace carom
