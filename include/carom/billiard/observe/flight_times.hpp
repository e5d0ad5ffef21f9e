#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/member.hpp"
#include "carom/ensemble/axis.hpp"

namespace carom::observe {

/// Bins the times of flights from wall to wall.
template <class Real>
class FlightTimes {
 public:
  CAROM_FN explicit FlightTimes(const Grid& grid)
      : first_bin_(grid.first_bin), bin_(grid.columns) {}

  CAROM_FN void begin(const billiard::Particle<DoubleOf<Real>>& member, bool starts_on_wall) {
    time_per_length_ = convert<Real>(1.0 / member.speed);
    from_wall_ = MaskOf<Real>(starts_on_wall) || convert_mask<Real>(member.collisions > 0.0);
  }

  template <class Flight, class Sink>
  CAROM_FN void count(const Flight& flight, Sink& sink) {
    sink.add(first_bin_, bin_(flight.flown * time_per_length_),
             select(from_wall_ && flight.collides, Real(1), Real(0)));
    from_wall_ = from_wall_ || flight.collides;
  }

 private:
  u32 first_bin_;
  Binner<Real> bin_;
  Real time_per_length_{};
  MaskOf<Real> from_wall_{false};
};

}  // namespace carom::observe
