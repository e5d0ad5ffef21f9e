#pragma once

#include "host/table/face.hpp"
#include "host/table/sides.hpp"

namespace carom::table {

/// The boundary of the region where particles live.
struct Region {
  std::vector<Loop> loops;
  Surroundings surroundings;
  Exact arc_length = 0;  ///< In all.
};

/// Walls closer than about `skin` touch. Throws InputError if the drawing has no such region, and
/// Tangle.
Region bound_region(const scene::Description& scene, const Drawing& drawing, Exact skin);

}  // namespace carom::table
