#pragma once

#include "host/scene/description.hpp"
#include "host/table/face.hpp"

namespace carom::table {

/// Cuts faces where the scene's doors on arc length begin and end, and opens what lies between. The
/// doors wrap round at `perimeter`. Throws InputError for one that is too long, too short or off
/// the boundary, or that overlaps another. `unit` is a table unit in the scene's units.
void open_doors(const scene::Description& scene, Exact perimeter, Exact unit, Exact skin,
                std::vector<Face>& faces);

}  // namespace carom::table
