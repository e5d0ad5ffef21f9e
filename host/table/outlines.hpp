#pragma once

#include "host/table/pieces.hpp"

namespace carom::table {

/// A closed loop of pieces.
struct Outline {
  struct Part {
    std::size_t piece;
    bool inside_on_left;
  };

  std::vector<Part> parts;
  Exact area = 0;
  Box bounds;
  std::vector<billiard::Edge<Exact>> edges;

  bool encloses(const Point& point) const;
};

/// Where more than two ends meet, the outermost way round is the outline. What remains is searched
/// again, so that a partition belongs to no outline, and a scatterer that touches a wall to its
/// own.
std::vector<Outline> find_outlines(const std::vector<Piece>& pieces);

}  // namespace carom::table
