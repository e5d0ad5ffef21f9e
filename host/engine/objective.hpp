#pragma once

#include "host/engine/job.hpp"

namespace carom::engine {

/// Adds the scene's loss to the job's model, with its derivatives by `options.gradient`. The scene
/// must have one. Throws InputError.
Objective place_objective(Job& job);

}  // namespace carom::engine
