#pragma once

#include <mutex>

#include "host/table/geometry.hpp"
#include "host/table/proximity.hpp"

namespace carom::table {

/// Finds the face at a place. Each search gives none if there is none within `reach`.
class Atlas {
 public:
  explicit Atlas(const Geometry& geometry) : geometry_(geometry) {}

  /// On a two-sided wall it takes the side ahead of the particle.
  const Face* nearest(const billiard::Ray<Exact>& ray, Exact reach) const;
  const Face* nearest_of(std::size_t obstacle, const Point& point, Exact reach) const;

 private:
  template <class Penalty>
  const Face* search(const Point& point, Exact reach, Penalty penalty) const;

  const Geometry& geometry_;
  // Most atlases are never searched, so the first search makes the index.
  mutable std::once_flag is_indexed_;
  mutable BoxIndex index_;
};

}  // namespace carom::table
