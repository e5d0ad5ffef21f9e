#pragma once

#include "host/table/compile.hpp"

namespace carom::reference {

struct Collision {
  Wide length;
  billiard::Ray<Wide> after;
  const table::Face* face;
};

/// A table in 113-bit arithmetic, in which every flight is tested against every face in full.
/// It shares the scene's table units with the other back ends.
class Reference {
 public:
  explicit Reference(const scene::Description& scene)
      : geometry_(scene, billiard::kSkin<Wide>),
        table_(table::compile<Wide>(geometry_, table::Search::kBruteForce)) {}

  const table::Geometry& geometry() const { return geometry_; }

  /// Doors reflect like any wall: the caller stops there.
  Collision next(const billiard::Ray<Wide>& ray) const;

 private:
  table::Geometry geometry_;
  table::Compiled<Wide> table_;
};

}  // namespace carom::reference
