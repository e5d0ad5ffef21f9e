#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/member.hpp"
#include "carom/math/random.hpp"
#include "carom/observe/axis.hpp"

namespace carom::observe {

struct DensitySettings {
  Grid grid;
  double ticks_per_time = 0;  ///< Weights are whole ticks, so that their sums are exact.
};

/// Bins the time spent at each position. One point of every flight stands for all of it, which has
/// no bias as long as the point is uniform along the flight.
template <class Real>
class Density {
 public:
  CAROM_FN explicit Density(const DensitySettings& settings)
      : settings_(settings), column_(settings.grid.columns), row_(settings.grid.rows) {}

  CAROM_FN void begin(const billiard::Particle<DoubleOf<Real>>& member, u64 seed) {
    share_ = uniform_pair<Real>(seed, member.index, Purpose::kDensityPhase, member.collisions).x;
    ticks_per_length_ = convert<Real>(settings_.ticks_per_time / member.speed);
  }

  template <class Sink>
  CAROM_FN void count(const billiard::Flight<Real>& flight, Sink& sink) {
    const Vec2<Real> point = flight.from.at(share_ * flight.length);
    sink.add(settings_.grid.first_bin, column_(point.x, row_(point.y)),
             floor(fma(flight.length, ticks_per_length_, Real(0.5))));
    // Steps of the golden ratio fill the interval evenly, and resonate with no periodic orbit.
    share_ = share_ + convert<Real>(0.6180339887498949);
    share_ = share_ - floor(share_);
  }

 private:
  const DensitySettings& settings_;
  Binner<Real> column_, row_;
  Real share_{}, ticks_per_length_{};
};

}  // namespace carom::observe
