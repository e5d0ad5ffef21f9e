#pragma once

#include "host/table/geometry.hpp"

namespace carom::table {

/// Ellipses and users' obstacles have hit formulas of their own. Those serve while the faces are
/// still the whole shape, unmoved, and seen from one side: this finds such obstacles. The others
/// are searched by their patches.
std::map<std::size_t, Whole> find_wholes(const scene::Description& scene, const Drawing& drawing,
                                         const std::vector<Face>& faces, Exact skin);

}  // namespace carom::table
