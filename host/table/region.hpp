#pragma once

#include "host/table/face.hpp"
#include "host/table/pieces.hpp"

namespace carom::table {

/// The boundary of the region where particles live. Walls closer than about `skin` touch.
/// Throws InputError if the drawing has no such region, and Tangle.
std::vector<Loop> bound_region(const scene::Description& scene, const Drawing& drawing, Exact skin);

}  // namespace carom::table
