#pragma once

#include "carom/billiard/ray.hpp"

namespace carom::billiard {

/// A point of a member's life.
template <class Double>
struct Age {
  Double path, collisions;
};

/// A perturbation across the flight, and the point from which its growth counts.
template <class Double>
struct Tangent {
  Double shift, turn;
  Double rescalings;
  Double origin_size_squared;  ///< Zero until the transient is over.
  Age<Double> origin;
  Double log_area;    ///< How much surfaces have stretched the phase space since.
  Age<Double> onset;  ///< When it was first rescaled, if that is asked.
};

/// What transport keeps of a member's past.
template <class Double>
struct Journey {
  Ray<Double> start;
  Vec2<Double> start_cell;
  Double samples;
  Vec2<Double> at_quarter;  ///< The displacement after a quarter of the run.
  Double square_at_half;
};

/// A member's entries into a region.
template <class Double>
struct Visits {
  Double count;
  Age<Double> first, last;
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
  Double entrance, exit;   ///< Doors, from 1.

  // Only their observers touch these.
  Tangent<Double> tangent;
  Journey<Double> journey;
  Visits<Double> visits;
};

/// Those of a Particle that come before its observers'.
constexpr int kPlainFields = (sizeof(Particle<double>) - sizeof(Tangent<double>) -
                              sizeof(Journey<double>) - sizeof(Visits<double>)) /
                             sizeof(double);

}  // namespace carom::billiard
