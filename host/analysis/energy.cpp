#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "carom/flow/member.hpp"
#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

using flow::DriftBins;

constexpr double kMostDrift = 1e-3;

double edge_of(u64 bin) {
  return bin == 0 ? 0
                  : std::bit_cast<double>(std::bit_cast<u64>(DriftBins::kLeast) +
                                          (bin << DriftBins::kDroppedBits));
}

/// The drift that so many members stay below. The first bin is that of no drift at all.
double drift_at_rank(const std::vector<std::uint64_t>& counts, double rank) {
  u64 bin = 0;
  for (; bin + 1 < counts.size() && static_cast<double>(counts[bin]) < rank; ++bin)
    rank -= static_cast<double>(counts[bin]);
  return bin == 0
             ? 0
             : std::lerp(edge_of(bin), edge_of(bin + 1), rank / static_cast<double>(counts[bin]));
}

void add_drift(const DriftBins& bins, const Tally& tally, Result& result) {
  const Sums sums = Sums::in(tally, bins.mean);
  if (sums.terms == 0) return;
  const std::vector<std::uint64_t> counts = counts_in(tally, bins.first_bin, DriftBins::kCount);
  const auto members = static_cast<double>(sums.terms);
  // The rank of the true median has a standard error of √n/2.
  const auto beside_median = [&](double errors) {
    return drift_at_rank(counts, (members + errors * std::sqrt(members)) / 2);
  };
  const Measured only = sums.mean_x() * flow::kEpsilon;
  const Measured median =
      members == 1 ? only : Measured{beside_median(0), (beside_median(1) - beside_median(-1)) / 2};
  result.estimates.push_back(
      median.named("energy_drift", "share", "the median of |E − E₀| / max(|E₀|, kinetic E₀)"));
  const double largest = members == 1 ? only.value : drift_at_rank(counts, members);
  result.estimates.push_back({"largest_energy_drift", largest, {}, "share"});
  if (largest > kMostDrift) {
    result.warnings.push_back(
        fmt::format("a member's energy changed by {:.2g} of itself, though it should be constant; "
                    "look for a jump in the potential, or tighten --tolerance",
                    largest));
  }
}

void add_curve(const Job& job, const flow::Observed& observed, const Tally& tally, Result& result) {
  const std::vector<double> times = rungs_of(job.model, observed.energy_times, job.time_unit());
  const double unit = job.slowest_speed * job.slowest_speed;
  Sheet sheet{.name = "energy",
              .columns = {"time", "members", "energy", "energy_error", "kinetic", "kinetic_error"},
              .is_curve = true};
  for (u32 i = 0; i < times.size(); ++i) {
    const Sums sums = Sums::in(tally, observed.energies[i]);
    if (sums.terms == 0) break;
    const Measured whole = sums.mean_x() * unit;
    const Measured kinetic = sums.mean_y() * unit;
    sheet.rows.push_back({times[i], static_cast<double>(sums.terms), whole.value,
                          whole.error_or_nan(), kinetic.value, kinetic.error_or_nan()});
    if (i + 1 < times.size()) continue;
    result.estimates.push_back(whole.named(
        "mean_energy", "energy",
        fmt::format("at time {:.6g}{}", times[i],
                    job.has_potential ? "" : "; kinetic alone, as the force has no potential")));
  }
  if (!sheet.rows.empty()) result.sheets.push_back(std::move(sheet));
}

}  // namespace

void plan_energy(Job& job) {
  Model& model = job.model;
  if (!model.dynamics) {
    if (job.observes(Observer::kEnergy))
      throw InputError({job.scene.name},
                       "energy cannot be observed, as in this table it never changes");
    return;
  }
  flow::Observed& observed = model.dynamics->observed;
  if (job.keeps_energy)
    observed.drift = {model.place_bins(DriftBins::kCount), model.place_moments(1)};
  if (!job.observes(Observer::kEnergy)) return;
  if (job.options.collisions) {
    throw InputError({job.scene.name},
                     "energy cannot be observed, as a limit of collisions stops members at "
                     "different times; give --time alone");
  }
  std::vector<double> times = round_times(job, Spacing::kFine);
  times.insert(times.begin(), 0);
  observed.energy_times = model.place_ladder(times);
  observed.energies = model.place_moments(static_cast<u32>(times.size()));
}

void collect_energy(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.dynamics) return;
  const flow::Observed& observed = job.model.dynamics->observed;
  if (observed.drift.first_bin != 0) add_drift(observed.drift, tally, result);
  if (observed.energy_times.rungs != 0) add_curve(job, observed, tally, result);
}

}  // namespace carom::analysis
