#pragma once

#include "host/engine/job.hpp"
#include "host/flow/equations.hpp"

namespace carom::engine {

/// Puts the starts that were given into the model, in its units.
void convert_given_starts(Job& job);

/// Tells a compiled model how to draw its starts. Throws InputError if it could not, or if a given
/// one lies outside the table.
void set_flow_starts(Job& job, const flow::Equations& equations);

}  // namespace carom::engine
