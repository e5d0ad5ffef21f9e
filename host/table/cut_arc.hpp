#pragma once

#include <span>

#include "host/table/face.hpp"

namespace carom::table {

/// An arc that doors have cut into several faces. It is searched as one: that takes one test, and
/// the test of a short arc would widen it by about √(τR).
struct CutArc {
  /// Where a face begins, or the second half of the arc.
  struct Cut {
    Point tangent;
    std::size_t face;
  };

  static bool is_cut_after(std::span<const Face> faces, std::size_t face);
  /// Takes the face and those that continue it.
  CutArc(std::span<const Face> faces, std::size_t first_face, Exact skin);

  std::size_t first, end;
  Curve whole;
  std::vector<Cut> cuts;
  /// The cut at its middle. Within either half, each of the others parts the faces by a line.
  std::size_t middle = 0;
};

}  // namespace carom::table
