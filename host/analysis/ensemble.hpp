#pragma once

#include "host/engine/job.hpp"

namespace carom::analysis {

/// Turns on the observers that the job asks for. Throws InputError for one that cannot apply.
void plan_observers(engine::Job& job);

/// The estimates of an ensemble, in the scene's units.
std::vector<Estimate> estimates_of(const engine::Job& job, const Totals& totals);

}  // namespace carom::analysis
