#pragma once

#include "carom/billiard/member.hpp"

namespace carom::flow {

template <class Real>
struct State {
  Vec2<Real> position, velocity;
};

/// A particle under forces. So that observers can serve both systems, it extends a billiard's: the
/// direction of its ray is its velocity, its speed is 1, and so its path is its time.
template <class Real>
struct Member : billiard::Particle<Real> {
  Vec2<Real> position_rest;  ///< What rounding has left out of the sum of the steps,
  Real time_rest;            ///< and of their times.
  Real unit;                 ///< The time that its next step is expected to take.
  Real free_steps;           ///< Since the last collision.
  Real idle_steps;           ///< In a row, that went almost nowhere.
  State<Real> perturbation;

  Real first_energy, energy_scale;
  Real energy_samples;
  Vec2<Real> shares;  ///< Of the next step, and of a tick, for histograms.

  CAROM_FN State<Real> state() const { return {this->ray.origin, this->ray.direction}; }
};

template <class Real>
CAROM_FN Real sum_of_sizes(const Vec2<Real>& a) {
  return abs(a.x) + abs(a.y);
}

/// The length that a position's rounding is in proportion to.
template <class Real>
CAROM_FN Real size_at(const Vec2<Real>& position) {
  return max(max(abs(position.x), abs(position.y)), Real(1));
}

constexpr double kEpsilon = 0x1p-52;

/// Whether sums can hold it, and its square. False for NaN.
CAROM_FN bool is_moderate(double x) { return abs(x) < 0x1p80; }

}  // namespace carom::flow
