#pragma once

#include "host/scene/context.hpp"
#include "host/scene/description.hpp"
#include "host/scene/value.hpp"

namespace carom::scene {

/// Reads the [[obstacle]] tables of a scene's root table, if it has any.
void read_obstacles(const Value& root, const Context& context, Description& scene);

}  // namespace carom::scene
