#pragma once

#include "host/scene/context.hpp"
#include "host/scene/description.hpp"

namespace carom::scene {

/// Appends an obstacle like `model` for each circle in the table's `file`.
void read_scatterers(const Value& table, const Context& context, const Obstacle& model,
                     std::vector<Obstacle>& obstacles);

}  // namespace carom::scene
