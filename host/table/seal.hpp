#pragma once

#include "host/table/face.hpp"

namespace carom::table {

/// Makes a loop safe for particles that rounding puts up to `skin` behind a wall.
///
/// - Two-sided walls, the sides of spikes sharper than 10°, and walls that end where two solids
///   touch move out by two skins. Otherwise a particle that leaves one face is still within the
///   skin of a face behind it.
/// - Wedges sharper than 10°, and cusps, are cut off where they are four skins wide. Otherwise
///   particles stall in them, or leak through their tips.
///
/// Each face of the result ends exactly where the next begins. A loop that is nowhere wider than
/// such a cut has no faces left. Throws Tangle where a face is too short to survive the move.
std::vector<Face> seal(const Loop& loop, Exact skin);

}  // namespace carom::table
