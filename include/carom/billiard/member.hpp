#pragma once

#include "carom/billiard/ray.hpp"

namespace carom::billiard {

/// A perturbation across the flight, and the point from which its growth counts.
template <class Double>
struct Tangent {
  Double shift, turn;
  Double rescalings;
  Double origin_size_squared;  ///< Zero until the transient is over.
  Double origin_path, origin_collisions;
};

/// A particle between bursts. Doubles hold a float ray exactly, and count exactly to 9e15.
template <class Double>
struct Particle {
  Double fate;
  Double index;
  Ray<Double> ray;
  Double speed;       ///< Relative to the run's slowest member.
  Double bend;        ///< The curvature of its flight.
  Vec2<Double> cell;  ///< In a lattice, the multiples of its vectors that unfold the position.
  Double path;
  Double flight;  ///< The path since the last collision.
  Double collisions;
  Double corners;
  Double idle_collisions;  ///< Since the clock last moved.
  Tangent<Double> tangent;
};

}  // namespace carom::billiard
