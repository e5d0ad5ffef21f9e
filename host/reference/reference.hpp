#pragma once

#include "host/table/compile.hpp"

namespace carom::reference {

/// Positions in a lattice are unfolded.
struct Collision {
  Wide length;
  billiard::BentRay<Wide> after;
  const table::Face* face;  ///< None if the flight meets no wall.
  Vec2<Wide> on_face;       ///< The point, within the cell.
};

/// A table in 113-bit arithmetic, in which every flight is tested against every face in full.
/// It shares the scene's table units with the other back ends.
class Reference {
 public:
  explicit Reference(const scene::Description& scene)
      : geometry_(finest_geometry(scene)),
        table_(table::compile<Wide>(scene, geometry_, table::Search::kReference)) {}

  const table::Geometry& geometry() const { return geometry_; }

  /// Every wall is a mirror: the caller stops at any other.
  Collision next(const billiard::BentRay<Wide>& ray) const;

 private:
  static table::Geometry finest_geometry(const scene::Description& scene);

  template <template <class> class Path>
  Collision follow(Path<Wide> ray) const;

  table::Geometry geometry_;
  table::Compiled<Wide> table_;
};

}  // namespace carom::reference
