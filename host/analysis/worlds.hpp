#pragma once

#include "host/analysis/studies.hpp"
#include "host/analysis/trace.hpp"
#include "host/engine/world_job.hpp"

// What the commands do with worlds of balls.

namespace carom::analysis {

/// The observers that take samples.
void plan_samples(Job& job);
void collect_samples(const Job& job, const Tally& tally, Result& result);

/// A copy whose world can be changed.
Model with_own_world(Model model);

/// Makes each world keep so many states, the last of which is its final one.
void keep_states(Model& model, int states);

/// What a world has kept.
struct Kept {
  Kept(const Model& model, const Tally& tally, u64 member);

  double clock;  ///< At its end. NaN if it failed, and then it has no final state.
  std::span<const spheres::BallState> states;  ///< One ball after another, and then the next state.
};

/// A ball of the model, at a time of its clock, in the scene's units.
TraceRow row_of(const Job& job, double clock, int body, const spheres::BallState& ball);

void plan_world_trace(Job& job);
Result trace_world(const Job& job, bool begins_at_zero, const OnRow& on_row);

std::vector<Check> check_world(const Job& job, Backend& subject);

}  // namespace carom::analysis
