#pragma once

#include "host/table/curve.hpp"
#include "host/table/tracing.hpp"

namespace carom::table {

/// An obstacle in the scene's units, before there is a frame. It is the same for every precision.
struct Sketch {
  Sketch(const scene::Description& scene, std::size_t index);

  bool is_empty() const { return curves.empty() && !tracing; }

  std::vector<Curve> curves;
  std::unique_ptr<Tracing> tracing;  ///< In place of curves.
  Box walls;
  Box reach;  ///< With its full circles.
  bool is_closed = false;
};

}  // namespace carom::table
