#pragma once

#include "host/engine/job.hpp"

// The part of a Job that is particular to the integrator. Each throws InputError.

namespace carom::engine {

/// Finds the table's extent and the units, and sets the starts.
void lay_out_flow(Job& job);

/// Sets the model's dynamics.
void compile_flow(Job& job);

}  // namespace carom::engine
