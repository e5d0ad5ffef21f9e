#pragma once

#include "host/table/face.hpp"

// Faces that have the whole table in front of them, and so need fewer tests.

namespace carom::table {

enum class Standing : unsigned char {
  kInner,
  kOnHull,  ///< The table lies in front of each of its tangents.
  kAround,  ///< An arc, alone on a circle that holds the whole table.
};

/// The table may reach behind a face by `slack`.
Standing standing_of(const Face& face, const std::vector<Face>& faces, Exact slack);

/// Straight faces on one line of the hull, in their own direction.
struct HullLine {
  Curve longest;
  std::vector<std::size_t> faces;
};

std::vector<HullLine> merge_lines(const std::vector<Face>& faces, std::vector<std::size_t> on_hull,
                                  Exact slack);

}  // namespace carom::table
