#pragma once

#include "host/scene/description.hpp"
#include "host/table/face.hpp"
#include "host/table/frame.hpp"

namespace carom::table {

struct Measure {
  Exact area = 0;
  Exact perimeter = 0;  ///< Of the walls that particles can reach. Two-sided ones count twice.

  /// Santaló's formula.
  Exact mean_free_path() const { return kHalfTurn * area / perimeter; }
};

/// A scene's table, in table units, sealed for one precision.
struct Geometry {
  /// Throws InputError if the scene has no table, or one too fine for this skin.
  Geometry(const scene::Description& scene, Exact skin_depth);

  Frame frame;
  Exact skin;
  std::vector<Face> faces;
  Box bounds;
  Measure drawn;
  Measure sealed;  ///< Less than what is drawn by the tips of cusps.

  bool has_doors() const;
  /// The point of a wall nearest to a particle. On a two-sided wall it takes the side ahead.
  Point nearest_wall(const billiard::Ray<Exact>& ray) const;
};

}  // namespace carom::table
