#include <fmt/format.h>

#include <bit>

#include "host/analysis/axes.hpp"
#include "host/analysis/decay.hpp"
#include "host/analysis/studies.hpp"
#include "host/engine/replay.hpp"

namespace carom::analysis {
namespace {

using observe::Survival;

/// One way to tell a member's age.
struct Clock {
  const char* name;
  const char* rate;
  const char* rate_unit;
  const observe::LadderBins& bins;
  double unit;
  bool is_discrete;
};

/// It ends where no member is left inside.
std::vector<Census> curve_of(const Job& job, const Tally& tally, const Clock& clock,
                             double members) {
  std::vector<Census> curve;
  Census census{.inside = members};
  const u64* bin = &tally.bins[clock.bins.first_bin];
  for (const double age : rungs_of(job.model, clock.bins.ladder, clock.unit)) {
    const double width = age - std::exchange(census.age, age);
    census.escaped += static_cast<double>(bin[Survival::kEscaped]);
    census.capped += static_cast<double>(bin[Survival::kCapped]);
    census.inside = members - census.escaped - census.capped;
    census.exposure = width * (census.inside +
                               static_cast<double>(bin[Survival::kTicks]) / Survival::kTicksPerBin);
    curve.push_back(census);
    if (census.inside == 0) break;
    bin += Survival::kEntries;
  }
  return curve;
}

void add_survival(const Job& job, const Tally& tally, const Clock& clock, u64 members,
                  Result& result) {
  const std::vector<Census> curve = curve_of(job, tally, clock, static_cast<double>(members));
  Sheet sheet{.name = fmt::format("survival_in_{}", clock.name),
              .columns = {clock.name, "inside", "escaped", "capped", "survival", "error"},
              .is_curve = true};
  for (const Census& census : curve) {
    const Measured share = share_of(static_cast<u64>(census.inside), members);
    sheet.rows.push_back({census.age, census.inside, census.escaped, census.capped, share.value,
                          share.error_or_nan()});
  }
  result.sheets.push_back(std::move(sheet));

  const std::optional<Decay> decay = fit_decay(curve, clock.is_discrete);
  if (!decay || members < 2) return;
  result.estimates.push_back(decay->rate.named(
      clock.rate, clock.rate_unit,
      fmt::format("{} {} {:.6g} to {:.6g}{}",
                  decay->is_exponential ? "exponential over" : "not exponential; the mean over",
                  clock.name, decay->from, decay->to,
                  decay->leaves_out_the_trapped ? ", without the members that stay" : "")));
}

Sheet survivors_of(const Job& job, const Tally& tally) {
  Sheet sheet{"longest_survivors", {"member", "x", "y", "vx", "vy", "time", "capped"}};
  for (const u64 key : tally.ranks) {
    if (key == 0) break;
    const auto [member, time, is_capped] =
        Survival{job.model.settings.observers.survival}.survivor_of(key);
    const auto [x, y, vx, vy] = engine::start_of(job, member);
    sheet.rows.push_back(
        {static_cast<double>(member), x, y, vx, vy, time * job.time_unit(), is_capped ? 1.0 : 0.0});
  }
  return sheet;
}

}  // namespace

void plan_survival(Job& job) {
  if (!job.observes(Observer::kEscape)) return;
  Model& model = job.model;
  if (!job.has_way_out())
    throw InputError({job.scene.name}, "escape cannot be observed, as the table has no door");
  model.structure.observers.survival = true;
  model.settings.observers.survival = {
      place_ladder_bins(model, round_times(job, Spacing::kFine), Survival::kEntries),
      place_ladder_bins(model, round_collisions(job, Spacing::kFine), Survival::kEntries),
      std::bit_width(job.members)};
}

void collect_survival(const Job& job, const Tally& tally, Result& result) {
  if (!job.model.structure.observers.survival) return;
  const Counts counts = tally.counts();
  const u64 members = counts.sound() + counts[Fate::kEndless];
  if (members == 0) return;
  const observe::SurvivalSettings& settings = job.model.settings.observers.survival;
  add_survival(job, tally,
               {"time", "escape_rate", "1/time", settings.times, job.time_unit(), false}, members,
               result);
  add_survival(
      job, tally,
      {"collisions", "escape_rate_per_collision", "1/collision", settings.collisions, 1, true},
      members, result);
  result.sheets.push_back(survivors_of(job, tally));
}

}  // namespace carom::analysis
