#pragma once

#include "host/table/face.hpp"

namespace carom::table {

/// Makes a loop safe for particles that rounding puts up to `skin` behind a wall.
///
/// - Two-sided walls, and the sides of spikes sharper than 10°, move out by two skins. Otherwise
///   a particle that leaves one face is still within the skin of the face behind it.
/// - Wedges sharper than 10°, and cusps, are cut off where they are four skins wide. Otherwise
///   particles stall in them, or leak through their tips.
///
/// Each face of the result ends exactly where the next begins. A loop that is nowhere wider than
/// such a cut has no faces left.
std::vector<Face> seal(const Loop& loop, Exact skin);

}  // namespace carom::table
