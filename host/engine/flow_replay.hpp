#pragma once

#include "carom/flow/rebound.hpp"
#include "carom/flow/stride.hpp"
#include "host/engine/job.hpp"

namespace carom::engine {

/// Is shown a replayed member's steps and collisions, in the model's units.
struct FlowWitness {
  using Member = flow::Member<double>;
  static constexpr bool kWantsPlaces = true;

  std::function<void(const flow::Stride<double>&, const Member& before)> step;
  std::function<void(const flow::Impact&, const Member& after)> collision;
};

/// Runs one member on the calling thread, to the same bits as any back end. Gives its tally.
Tally replay_flow(const Job& job, u64 member, const FlowWitness& witness);

flow::Member<double> flow_start_of(const Job& job, u64 member);

}  // namespace carom::engine
