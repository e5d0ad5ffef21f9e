#pragma once

#include "host/scene/context.hpp"
#include "host/scene/description.hpp"
#include "host/scene/value.hpp"

namespace carom::scene {

Shape read_polygon(const Value& obstacle, const Context& context);
Shape read_regular_polygon(const Value& obstacle, const Context& context);

}  // namespace carom::scene
