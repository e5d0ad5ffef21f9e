#pragma once

#include "host/engine/job.hpp"
#include "host/reference/reference.hpp"

// Checks on single orbits, flight by flight. Each takes the first `members` of a job.

namespace carom::analysis {

/// Orbits stay as close to the reference as the reference's own neighbours do, until those have
/// drifted apart.
Check follows_reference(const engine::Job& job, const reference::Reference& reference, u64 members);

/// The speed is constant, collisions lie on walls and obey the mirror law or Snell's, and flights
/// stay inside. `replayed` receives the counts of these members.
std::vector<Check> keeps_invariants(const engine::Job& job, u64 members, Tally& replayed);

/// For all members of a flow, whose digest this is: no point along a step lies outside, and some
/// steps agree with the reference.
std::vector<Check> check_flow(const engine::Job& job, u64 digest);

}  // namespace carom::analysis
