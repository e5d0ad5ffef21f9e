#pragma once

#include <optional>

#include "host/scene/description.hpp"
#include "host/table/cell.hpp"
#include "host/table/frame.hpp"
#include "host/table/loops.hpp"

namespace carom::table {

/// An obstacle or, in a lattice, one of its images.
struct Body {
  std::size_t obstacle = 0;
  bool is_image = false;
  /// A closed shape is an outline by itself, whatever else ends on it.
  bool is_closed = false;
  bool is_traced = false;  ///< Its pieces were fitted to one curve.
  std::size_t first_piece = 0, last_piece = 0;
};

/// One curve of a body, in table units.
struct Piece : Link {
  std::size_t body = 0;
};

struct Drawing {
  Frame frame;
  std::optional<Cell> cell;
  std::vector<Body> bodies;
  std::vector<Piece> pieces;

  const Body& body_of(std::size_t piece) const { return bodies[pieces[piece].body]; }
};

/// A scene's pieces in the order listed. Ends that are meant to meet share a vertex and a point. A
/// lattice has all the images that can touch its cell or the obstacles as listed.
Drawing draw(const scene::Description& scene, Exact skin);

}  // namespace carom::table
