#pragma once

#include "host/engine/job.hpp"

namespace carom::engine {

/// One flight of a replayed member, in table units.
struct Leg {
  billiard::Ray<double> from, to;
  double path_before, length;
  double speed;  ///< Relative to the slowest member.
  bool collides;
  const table::Face* face;
  double arc_length, sine;
};

/// Runs one member on the calling thread, to the same bits as any back end, and shows its flights.
Outcome replay(const Job& job, u64 member, const std::function<void(const Leg&)>& on_leg);

/// Where a member starts, in table units.
billiard::GivenStart start_of(const Job& job, u64 member);

}  // namespace carom::engine
