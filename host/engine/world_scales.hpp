#pragma once

#include "host/engine/world_inputs.hpp"

namespace carom::engine {

/// Sets a model's units and its region, and gives its scales. `given` are the numbers of
/// `--starts`. Throws InputError for a world that its precision cannot hold.
WorldScales measure_world(const Job& job, const scene::World& world, const WorldFaces& faces,
                          std::span<const double> given, spheres::Settings& settings);

}  // namespace carom::engine
