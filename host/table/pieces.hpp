#pragma once

#include <optional>

#include "host/scene/description.hpp"
#include "host/table/frame.hpp"
#include "host/table/loops.hpp"

namespace carom::table {

/// One segment or arc of an obstacle, in table units.
struct Piece : Link {
  std::size_t obstacle = 0;
  /// A polygon or a circle is an outline by itself, whatever else ends on it.
  bool of_closed_shape = false;
};

struct Drawing {
  Frame frame;
  std::vector<Piece> pieces;
};

/// A scene's pieces in the order listed. Ends that are meant to meet share a vertex and a point.
Drawing draw(const scene::Description& scene);

}  // namespace carom::table
