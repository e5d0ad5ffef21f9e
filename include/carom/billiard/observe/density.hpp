#pragma once

#include "carom/billiard/flight.hpp"

#include "carom/billiard/observe/context.hpp"
#include "carom/math/random.hpp"

namespace carom::observe {

/// Irrational steps fill the unit square evenly, and resonate with no periodic orbit.
template <class Real>
CAROM_FN Vec2<Real> next_shares(const Vec2<Real>& shares) {
  const Vec2<Real> sum =
      shares + convert<Real>(Vec2<double>{0.6180339887498949, 0.41421356237309515});
  return sum - Vec2<Real>{floor(sum.x), floor(sum.y)};
}

/// Bins the time spent at each position. One point of every leg stands for all of it, which has
/// no bias as long as the point is uniform along the leg.
template <class Real>
class Density {
 public:
  CAROM_FN explicit Density(const DensitySettings& settings)
      : settings_(settings), column_(settings.grid.columns), row_(settings.grid.rows) {}

  CAROM_FN void begin(const billiard::Particle<DoubleOf<Real>>& member, u64 seed) {
    // A long flight spans many bursts with one count of collisions.
    const DoubleOf<Real> burst = member.collisions + floor(member.flight);
    shares_ = uniform_pair<Real>(seed, member.index, Purpose::kDensityPhase, burst);
    ticks_per_length_ = convert<Real>(settings_.ticks_per_time / member.speed);
  }

  template <class Flight, class Sink>
  CAROM_FN void count(const Flight& flight, Sink& sink) {
    const Vec2<Real> point = flight.from.at(flight.from.parameter_after(shares_.x * flight.length));
    sink.add(settings_.grid.first_bin, column_(point.x, row_(point.y)),
             floor(fma(flight.length, ticks_per_length_, shares_.y * Real(1 - 0x1p-23))));
    shares_ = next_shares(shares_);
  }

 private:
  const DensitySettings& settings_;
  Binner<Real> column_, row_;
  Vec2<Real> shares_{};  ///< Of the leg, and of a tick: weights round up or down by chance.
  Real ticks_per_length_{};
};

}  // namespace carom::observe
