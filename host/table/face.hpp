#pragma once

#include "host/table/curve.hpp"

namespace carom::table {

/// One side of a wall, with free space on its left.
struct Face {
  Curve curve;
  std::size_t obstacle = 0;
  bool is_door = false;
  bool is_two_sided = false;
  /// The arc length that it covers. Sealing may shorten the curve, but leaves this as it is.
  Exact arc_begin = 0, arc_end = 0;
  Exact arc_at_from = 0;
  /// +1 where arc length grows along the curve, −1 where it falls, and 0 on a face that sealing
  /// added.
  int arc_direction = 0;
};

struct Corner {
  Face face;
  Exact opening;         ///< The free angle between the face and the next.
  bool pinched = false;  ///< Whether two solids touch there, with more free space beyond.
};

/// The faces around one region or one island, in order.
using Loop = std::vector<Corner>;

}  // namespace carom::table
