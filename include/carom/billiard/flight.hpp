#pragma once

#include "carom/billiard/table.hpp"

namespace carom::billiard {

/// What observers are shown: one flight in each lane, and the collision that ends it.
template <class Real>
struct Flight {
  Ray<Real> from;
  Real length;            ///< Zero in lanes that have stopped.
  MaskOf<Real> collides;  ///< False there, and where time ran out before the wall.
  Ray<Real> to;           ///< Reflected, unless the wall is a door.
  IndexOf<Real> face;
  Contact<Real> wall;
  int step;    ///< The flights before it in this burst,
  Real clock;  ///< and their length.
};

}  // namespace carom::billiard
