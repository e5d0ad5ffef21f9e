#include "host/analysis/loss.hpp"

#include <fmt/format.h>

#include "carom/spheres/settings.hpp"
#include "carom/tree/settings.hpp"
#include "host/analysis/axes.hpp"
#include "host/analysis/orbit_gradient.hpp"
#include "host/analysis/statistics.hpp"
#include "host/engine/objective.hpp"
#include "host/engine/world_job.hpp"

namespace carom::analysis {
namespace {

void plan_for_a_particle(Job& job, const Objective& objective) {
  job.model.structure.observers.loss = true;
  const table::Cell cell = job.geometry.cell.value_or(table::Cell{});
  job.model.settings.observers.loss = {objective,
                                       convert<double>(job.geometry.frame.origin),
                                       convert<double>(cell.first),
                                       convert<double>(cell.second),
                                       job.length_unit(),
                                       job.slowest_speed,
                                       job.time_unit()};
  if (!job.options.gradient.empty()) check_orbit_gradient(job);
}

/// Adds the mean of the loss or of a derivative, and warns of members that have none.
void add_mean(const Sums& sums, Estimate estimate, u64 sound, Result& result) {
  const u64 missing = sound - static_cast<u64>(sums.terms);
  if (missing != 0) {
    result.warnings.push_back(fmt::format(
        "{} is beyond {:g} or not a number for {} of the members, which its mean leaves out",
        estimate.name, Objective::kLargest, missing));
  }
  const Measured mean = sums.terms != 0 ? sums.mean_x() : Measured{not_a_number()};
  estimate.value = mean.value;
  estimate.error = mean.error;
  result.estimates.push_back(std::move(estimate));
}

}  // namespace

const Objective& objective_of(const Job& job) {
  if (job.model.tree) return job.model.tree->objective;
  return job.model.world ? job.model.world->objective : job.model.settings.observers.loss.objective;
}

void plan_loss(Job& job) {
  if (job.scene.loss == nullptr) {
    if (!job.options.gradient.empty())
      throw InputError({"--gradient"}, "the scene has no [objective] with a loss");
    return;
  }
  Objective objective = engine::place_objective(job);
  if (job.members > 1 && keeps_records(job)) objective.record = job.model.place_record();
  if (job.model.tree) {
    tree::Settings& tree = *job.model.tree;
    tree.objective = objective;
    tree.has_loss = true;
    tree.structure.variables = static_cast<int>(objective.variables);
    return;
  }
  if (!job.model.world) {
    plan_for_a_particle(job, objective);
    return;
  }
  spheres::Settings& world = *job.model.world;
  world.objective = objective;
  world.structure.has_loss = true;
  world.structure.has_slopes = objective.parameters != 0;
  world.structure.variables = static_cast<int>(objective.variables);
}

void collect_loss(const Job& job, const Tally& tally, Result& result) {
  if (job.scene.loss == nullptr) return;
  const Objective& objective = objective_of(job);
  const u64 sound = tally.counts().sound();
  add_mean(Sums::in(tally, objective.means), {.name = "loss"}, sound, result);
  if (objective.record >= 0 && sound == job.members)
    result.arrays.push_back({"loss", "", member_axes(job), recorded(job, tally, objective.record)});
  if (objective.parameters == 0) return;

  const std::optional<Tally> replayed =
      job.model.world ? std::nullopt : std::optional(orbit_gradient(job));
  for (u32 k = 0; k < objective.parameters; ++k) {
    add_mean(Sums::in(replayed ? *replayed : tally, objective.means[1 + k]),
             {.name = fmt::format("gradient[{}]", job.options.gradient[k]), .list = "gradient"},
             sound, result);
  }
}

}  // namespace carom::analysis
