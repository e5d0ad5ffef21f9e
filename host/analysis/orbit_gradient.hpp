#pragma once

#include "host/engine/job.hpp"

// The derivatives of a billiard's loss. Each orbit is replayed on the host, and dual numbers follow
// it through the same flights and reflections, and through the times of impact.

namespace carom::analysis {

/// Throws InputError if the job's orbits cannot be differentiated.
void check_orbit_gradient(const engine::Job& job);

/// A tally with the derivatives of the job's objective, and nothing else.
Tally orbit_gradient(const engine::Job& job);

}  // namespace carom::analysis
