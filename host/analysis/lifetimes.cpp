#include <fmt/format.h>

#include <algorithm>

#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

// What every run gives.

namespace carom::analysis {
namespace {

/// Why the measured mean free time need not be Santaló's, if there is a reason.
std::string caveat(const Job& job) {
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

void collect_lifetimes(const Job& job, const Tally& tally, Result& result) {
  const Counts counts = tally.counts();
  const Sums lives = Sums::in(tally, billiard::lifetimes());
  const double time_unit = job.time_unit();
  std::vector<Estimate>& estimates = result.estimates;

  const bool is_flow = job.model.dynamics.has_value();
  if (const auto flight = lives.ratio()) {
    const bool is_biased = is_flow && job.options.collisions &&
                           job.model.structure.starts == billiard::StartKind::kUniform;
    estimates.push_back(
        (*flight * time_unit)
            .named("mean_free_time", "time",
                   is_biased ? "slow orbits weigh too much; --time or --starts boundary has no bias"
                             : ""));
  }
  if (!is_flow && !job.geometry.is_open() && job.slowest_speed >= (1 - 1e-9) * job.fastest_speed) {
    const double santalo = static_cast<double>(job.geometry.drawn.mean_free_path()) * time_unit;
    estimates.push_back({"santalo_mean_free_time", santalo, 0, "time", caveat(job)});
  }
  // An orbit from a wall comes back to it.
  if (!is_flow && job.scene.bends() && !is_on_the_boundary(job.model.structure.starts)) {
    estimates.push_back(
        share_of(counts[Fate::kPinned], counts.finished())
            .named("pinned_fraction", "share", "of the starts; other results leave these out"));
  }
  if (!job.has_way_out() || lives.terms == 0) return;
  const u64 capped = counts[Fate::kCapped] + counts[Fate::kSettled];
  const std::string note =
      capped == 0
          ? ""
          : fmt::format("a lower bound: {} capped members count with their time so far", capped);
  estimates.push_back((lives.mean_x() * time_unit).named("mean_escape_time", "time", note));
  estimates.push_back(lives.mean_y().named("mean_escape_collisions", "collisions",
                                           capped == 0 ? "" : "a lower bound too"));
}

}  // namespace carom::analysis
