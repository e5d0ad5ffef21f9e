#pragma once

#include <optional>

#include "host/table/face.hpp"

namespace carom::table {

/// Faces in a row that make up a whole circle, which one test can search.
struct CutCircle {
  std::size_t first, end;
  std::size_t opposite;  ///< The face that begins half a turn after the first.

  /// That which begins with this face, if any.
  static std::optional<CutCircle> from(const std::vector<Face>& faces, std::size_t first,
                                       Exact skin);
};

}  // namespace carom::table
