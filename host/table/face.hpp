#pragma once

#include <vector>

#include "host/table/curve.hpp"

namespace carom::table {

/// One side of a wall, with free space on its left.
struct Face {
  Curve curve;
  std::size_t obstacle = 0;
  std::size_t door = 0;  ///< From 1. A wall has 0.
  Point offset;          ///< In a lattice, from the obstacle as listed.
  bool is_image = false;
  bool continues = false;  ///< Whether only the cut for a door parts it from the face before.
  bool is_two_sided = false;
  bool is_outdoors = false;  ///< Whether it faces away from a cavity.
  /// Whether its arc length is that of its twin, as for the outside of a cavity.
  bool borrows_arc = false;
  bool is_on_the_outside = false;  ///< Of its own outline, or on the right of a piece in none.
  double index_ratio = 1;          ///< The refractive index here over that behind it.

  Exact arc_at_from = 0;
  /// +1 where arc length grows along the curve, −1 where it falls, and 0 on a face that sealing
  /// added.
  int arc_direction = 0;

  bool is_bridge() const { return arc_direction == 0; }
  /// Whether it is the one face that stands for its stretch of arc length.
  bool owns_its_arc() const { return !is_image && !is_bridge() && !borrows_arc; }
  Exact arc_at_to() const { return arc_at_from + arc_direction * curve.length(); }

  Face slice(Exact first, Exact last) const {
    Face part = *this;
    part.arc_at_from += arc_direction * first * curve.length();
    part.curve = curve.slice(first, last);
    return part;
  }
};

struct Corner {
  Face face;
  Exact opening;         ///< The free angle between the face and the next.
  bool pinched = false;  ///< Whether two solids touch there, with more free space beyond.
};

/// The faces around one region or one island, in order.
using Loop = std::vector<Corner>;

}  // namespace carom::table
