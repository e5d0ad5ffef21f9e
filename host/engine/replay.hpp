#pragma once

#include "host/engine/job.hpp"

namespace carom::engine {

/// One leg of a replayed member's flight, in table units.
struct Leg {
  billiard::BentRay<double> from;
  billiard::Ray<double> arrival;
  billiard::BentRay<double> to;
  Vec2<double> cell;
  double path_before, length;
  double parameter;  ///< Of `from`, at its end.
  double speed;      ///< Relative to the slowest member.
  bool collides, is_at_a_door;
  const table::Face* face;  ///< Any of its own, on a whole shape.
  double arc_length, sine;

  billiard::Ray<double> after(double time) const {
    return ray_of(from.after(from.parameter_after(time)));
  }
};

/// Runs one member on the calling thread, to the same bits as any back end, and shows its flights.
/// Gives the member as it ends.
billiard::Particle<double> replay(const Job& job, u64 member,
                                  const std::function<void(const Leg&)>& on_leg);

/// Adds a replayed member to the counts and lifetimes of a tally.
void account(const Job& job, const billiard::Particle<double>& member, Tally& tally);

/// Where a member starts, in the scene's units.
Start start_of(const Job& job, u64 member);

}  // namespace carom::engine
