#pragma once

#include "host/flow/equations.hpp"
#include "host/table/geometry.hpp"

namespace carom::flow {

/// Where a flow's members start and can go, and how fast, in the scene's units.
struct Survey {
  /// `table` has the scene's ordinary walls, if any. `starts` holds x, y, vx, vy of those that are
  /// given, whose speed is the scene's if they `are_launched`. `duration` may be infinite. Throws
  /// InputError.
  Survey(const scene::Description& scene, const table::Geometry& table,
         std::span<const double> starts, bool are_launched, double duration);

  table::Box drawn;        ///< Holds all drawn starts.
  table::Box bounds;       ///< Holds all orbits if they are confined, or else what is of interest.
  bool is_closed = false;  ///< Confined at the start, at least.
  bool is_force_free = false;
  bool keeps_measure = false;  ///< Whether it is a billiard with walls at rest.
  double speed = 0;            ///< Of the fastest start, or after a fall across the table.
};

[[noreturn]] void refuse_no_room(const scene::Description& scene);

}  // namespace carom::flow
