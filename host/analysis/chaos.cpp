#include <fmt/format.h>

#include "host/analysis/axes.hpp"
#include "host/analysis/statistics.hpp"
#include "host/analysis/studies.hpp"

namespace carom::analysis {
namespace {

/// On a regular orbit a perturbation grows by some factor c with each collision added. Near a
/// separatrix c is large, but it exceeds this on only about one orbit in as many.
constexpr double kMostRegularGrowth = 1e10;
constexpr u64 kLeastDefaultCollisions = 20'000;
/// Under a force, each costs a hundred times as much.
constexpr u64 kLeastDefaultFlights = 1000;
constexpr double kFewestCollisions = 500;
/// If more than this share proves chaotic in the second half of a run, many more may follow.
constexpr double kMostLateShare = 0.002;

double threshold_of(const Job& job) {
  return kMostRegularGrowth * std::max(job.expected_collisions(), 1.0);
}

void refuse_what_keeps_no_measure(const Job& job) {
  const auto refuse = [&](const char* cause) {
    throw InputError({job.scene.name}, fmt::format("there is no chaotic fraction, as {}", cause));
  };
  if (job.geometry.is_open()) refuse("the table is open");
  if (job.model.structure.layout.scatters) refuse("not all walls are mirrors");
  if (job.model.structure.starts == billiard::StartKind::kDoor)
    refuse("starts from a door do not cover the phase space");
}

/// A scene's own run length is meant for `run`, and would leave sticky orbits undecided.
void lengthen(Job& job) {
  Options& options = job.options;
  const u64 least = job.model.dynamics ? kLeastDefaultFlights : kLeastDefaultCollisions;
  if (options.collisions) options.collisions = std::max<u64>(*options.collisions, least);
  if (options.time)
    options.time =
        std::max(*options.time, static_cast<double>(least) * job.free_path() * job.time_unit());
}

struct Fractions {
  Measured map, flow;
};

/// Members count as they are in the measure that they are drawn from, and by weight in the other.
Fractions fractions_of(const Job& job, const Sums& chaotic, const Sums& all, u64 members) {
  const Measured counted = share_of(static_cast<u64>(chaotic.terms), members);
  const Measured weighed =
      Sums{all.terms, chaotic.x, all.x, chaotic.xx, chaotic.xx, all.xx}.ratio().value_or(counted);
  return job.model.settings.observers.chaos.weighs_by_time ? Fractions{counted, weighed}
                                                           : Fractions{weighed, counted};
}

}  // namespace

void plan_chaos(Job& job) {
  refuse_what_keeps_no_measure(job);
  job.doors_are_closed = true;
  Model& model = job.model;
  model.structure.observers.lyapunov = model.structure.observers.chaos = true;
  // Pinned orbits are regular, and only uniform starts find them.
  if (job.has_default_starts && !model.dynamics)
    job.options.starts = job.scene.bends() ? std::optional<Starts>(UniformStarts{}) : std::nullopt;
  if (job.has_default_length) lengthen(job);
  job.arrange();

  model.settings.observers.lyapunov.first_size = observe::kRescaling / threshold_of(job);
  const bool is_timed = !job.options.collisions;
  const Ladder lengths = model.place_ladder(is_timed ? round_times(job, Spacing::kCoarse)
                                                     : round_collisions(job, Spacing::kCoarse));
  model.settings.observers.chaos = {lengths, model.place_moments(lengths.rungs + 1), is_timed,
                                    is_on_the_boundary(model.structure.starts)};
  if (keeps_records(job)) model.settings.observers.records.is_chaotic = model.place_record();
}

void collect_chaos(const Job& job, const Tally& tally, Result& result) {
  const observe::ChaosSettings& settings = job.model.settings.observers.chaos;
  const std::vector<double> lengths =
      rungs_of(job.model, settings.lengths, settings.is_timed ? job.time_unit() : 1);
  const u64 members =
      tally.counts().sound() + tally.counts()[job.model.dynamics ? Fate::kEndless : Fate::kPinned];
  if (members == 0) return;
  Sums all;
  for (u32 i = 0; i <= lengths.size(); ++i) all += Sums::in(tally, settings.weights[i]);

  Sheet curve{"chaotic_fraction",
              {settings.is_timed ? "time" : "collisions", "chaotic", "map", "map_error", "flow",
               "flow_error"}};
  Sums chaotic;
  Fractions fractions;
  double at_half = 0;
  for (u32 i = 0; i < lengths.size(); ++i) {
    chaotic += Sums::in(tally, settings.weights[i]);
    fractions = fractions_of(job, chaotic, all, members);
    const auto& [map, flow] = fractions;
    if (lengths[i] <= lengths.back() / 2) at_half = map.value;
    if (chaotic.terms == 0 && i + 1 < lengths.size()) curve.rows.clear();
    curve.rows.push_back({lengths[i], static_cast<double>(chaotic.terms), map.value,
                          map.error_or_nan(), flow.value, flow.error_or_nan()});
  }

  const std::string doors = job.scene.doors.empty() ? "" : "with the doors closed";
  const bool misses_pinned = job.scene.bends() && settings.weighs_by_time;
  result.estimates = {
      fractions.map.named("chaotic_fraction_map", "share", doors),
      fractions.flow.named("chaotic_fraction_flow", "share",
                           misses_pinned ? "of the orbits that are not pinned" : doors),
      {"chaos_threshold", threshold_of(job), 0, "factor",
       "classifier: an orbit is chaotic once its tangent vector has grown by this factor"}};
  if (tally.counts().events == 0) result.estimates.erase(result.estimates.begin());
  result.sheets.push_back(std::move(curve));
  if (const int field = job.model.settings.observers.records.is_chaotic; field >= 0) {
    const std::vector<double> flags = recorded(job, tally, field);
    result.arrays.push_back({"is_chaotic", "boolean", member_axes(job),
                             std::vector<std::uint8_t>(flags.begin(), flags.end())});
  }
  if (fractions.map.value - at_half > kMostLateShare) {
    result.warnings.push_back(
        fmt::format("the chaotic fraction may read low, as it still rose by {:.2g} late in the "
                    "run; give a longer one",
                    fractions.map.value - at_half));
  } else if (job.expected_collisions() < kFewestCollisions && chaotic.terms < all.terms) {
    result.warnings.emplace_back(
        "the chaotic fraction may read low, as in so short a run only strong chaos reaches the "
        "threshold");
  }
  if (job.options.box)
    result.warnings.emplace_back(
        "--box has no part in a chaotic fraction; give --start or --starts for portions in boxes");
}

}  // namespace carom::analysis
