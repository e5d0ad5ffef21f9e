#pragma once

#include "host/engine/job.hpp"

// The host's side of each observer. `plan` turns it on, if the job asks for it, and makes room for
// it in the model; it throws InputError if the observer cannot apply. `collect` adds what was seen
// to the result, in the scene's units.

namespace carom::analysis {

using engine::Job;

/// The spacing of the run's numbers at 1.
inline double epsilon_of(const Job& job) {
  return job.options.precision == Precision::kF32 ? 0x1p-23 : 0x1p-52;
}

void collect_lifetimes(const Job& job, const Tally& tally, Result& result);

void plan_lyapunov(Job& job);
void collect_lyapunov(const Job& job, const Tally& tally, Result& result);

void plan_exits(Job& job);
void collect_exits(const Job& job, const Tally& tally, Result& result);

void plan_survival(Job& job);
void collect_survival(const Job& job, const Tally& tally, Result& result);

void plan_far_field(Job& job);
void collect_far_field(const Job& job, const Tally& tally, Result& result);

void plan_transport(Job& job);
void collect_transport(const Job& job, const Tally& tally, Result& result);

void plan_recurrence(Job& job);
void collect_recurrence(const Job& job, const Tally& tally, Result& result);

void plan_section(Job& job);
void collect_section(const Job& job, const Tally& tally, Result& result);

void plan_histograms(Job& job);
void collect_histograms(const Job& job, const Tally& tally, Result& result);

void plan_densities(Job& job);
void collect_densities(const Job& job, const Tally& tally, Result& result);

void plan_energy(Job& job);
void collect_energy(const Job& job, const Tally& tally, Result& result);

void plan_loss(Job& job);
void collect_loss(const Job& job, const Tally& tally, Result& result);

/// For worlds, in place of all but the loss.
void plan_world(Job& job);
void collect_world(const Job& job, const Tally& tally, Result& result);

/// The same for trees.
void plan_tree(Job& job);
void collect_tree(const Job& job, const Tally& tally, Result& result);

/// All of the above, as `run` has them.
void plan_observers(Job& job);
void collect_observers(const Job& job, const Tally& tally, Result& result);

/// The chaotic fractions of `portion`.
void plan_chaos(Job& job);
void collect_chaos(const Job& job, const Tally& tally, Result& result);

}  // namespace carom::analysis
