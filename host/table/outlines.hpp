#pragma once

#include <variant>

#include "host/table/edges.hpp"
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
  /// A circle needs no edges.
  std::variant<Curve, Edges<Exact>> shape;

  bool encloses(const Point& point) const;
};

/// Where more than two ends meet, the outermost way round is the outline. What remains is searched
/// again, so that a partition belongs to no outline, and a scatterer that touches a wall to its
/// own.
std::vector<Outline> find_outlines(const Drawing& drawing);

}  // namespace carom::table
