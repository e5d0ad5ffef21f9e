#pragma once

#include "carom/math/vec.hpp"
#include "carom/spheres/settings.hpp"
#include "carom/spheres/team.hpp"

// The parts of a world's memory. Times count from the beginning of the burst.

namespace carom::spheres {

/// The spacing of numbers next to 1.
template <class Scalar>
constexpr float kEpsilon = sizeof(Scalar) == sizeof(float) ? 0x1p-23F : 0x1p-52F;

/// A ball is moved only when something may happen to it.
template <class Real, int kDim>
struct Ball {
  Vec<Real, kDim> position, velocity;
  Real radius, mass;
  ScalarOf<Real> time;  ///< Of its position.
  int colour;
  int door;  ///< That it left by, and where it stays. Zero while it is in play.
};

/// What forecasts know of a ball: no derivatives, and a position within a periodic box. That of a
/// ball which is not in play is NaN, and so near nothing.
template <class Scalar, int kDim>
struct Track {
  Vec<Scalar, kDim> position, velocity;
  Scalar time;
  Scalar reach;  ///< Its radius, and in a stepped world a little more.

  CAROM_FN Vec<Scalar, kDim> at(const Scalar& when) const {
    return fma(when - time, velocity, position);
  }
};

/// A cell and those that touch it, or a periodic box and its nearest images.
template <int kDim>
constexpr int kAround = kDim == 2 ? 9 : 27;

template <class Scalar, int kDim>
struct Period {
  Vec<Scalar, kDim> shift;
};

template <class Scalar, int kDim>
struct Plan {
  u32 code;              ///< Of the ball's next event.
  u32 turns;             ///< How often its track has changed.
  u32 turns_of_partner;  ///< When the event was forecast.
  Vec<int, kDim> cell;
  Event<Scalar> face;  ///< The first on its track. A stepped ball's track goes on behind that.
};

/// What one step of the impulse rule does to a ball.
template <class Real, int kDim>
struct Change {
  Vec<Real, kDim> shift, kick;
  Vec<double, kDim> from_walls;
  double virial;
  int pairs, walls, colour;
};

/// Cells no smaller than a ball. The outer ones have no end, unless the box is periodic.
template <class Scalar, int kDim>
struct Cells {
  Vec<Scalar, kDim> low, side, per_length;
  Vec<int, kDim> count;
};

struct Totals {
  double time, pairs, virial, thermal_integral;
};

/// A world's accounts, which its physics never reads.
template <int kDim>
struct Ledger {
  double pairs, walls;  ///< Collisions.
  double virial;
  double energy;           ///< Of the balls in play.
  double energy_moment;    ///< The sum of its changes, each times its time.
  double energy_of_drift;  ///< Of the centre of mass, where no walls stop it.
  double first_energy, momentum_scale;
  Vec<double, kDim> momentum;  ///< The first, and all that walls have given since.

  bool is_warm;
  Totals when_warm;
  int samples;
  int in_play, colours_left;
  double consensus;  ///< Its time, or negative.

  CAROM_FN double collisions() const { return pairs + walls; }
  CAROM_FN Totals totals_at(double time) const {
    return {time, pairs, virial, (energy - energy_of_drift) * time - energy_moment};
  }
};

/// A stretch of a world's life, which begins and ends with all its balls at one time.
template <class Scalar>
struct Burst {
  Scalar now, horizon;
  Scalar last_step;
  Scalar fastest, calm;  ///< Speeds. An impact slower than `calm` is elastic.
  Scalar slack;          ///< How far stepped balls can stray from their tracks, by rounding.
  int events_left;
  int stale;  ///< So many balls need a forecast.
  double collisions_before;
};

template <class Real, int kDim>
struct Status {
  Fate fate;
  u32 failures;  ///< A bit for each fate that a ball has met.
  Misfit misfit;
  bool time_is_up;
  double index;
  u32 first_slope;

  double epoch;  ///< When the burst began.
  Real delay;    ///< Of the latest collision: see delay_of.
  int idle_bursts, stuck_bursts;
  ScalarOf<Real> calm_share;  ///< Of the root mean square speed.

  Laws<Real> laws;
  Vec<ScalarOf<Real>, kDim> per_side;  ///< Of the box.
  Burst<ScalarOf<Real>> burst;
  Cells<ScalarOf<Real>, kDim> cells;
  Ledger<kDim> ledger;
};

}  // namespace carom::spheres
