#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/observe/context.hpp"

namespace carom::observe {

/// The pairs of numbers that each member gives at its end T.
enum Slope : unsigned char {
  kDiagonal,  ///< The rises of x² and y² from T/4 to T.
  kMixed,     ///< Those of xy and r².
  kBending,   ///< The rise of r² from T/2 to T, and twice that from T/4 to T/2.
  kDoubling,  ///< r² at T, and at T/2.
  kSlopes,
};

/// Samples each member's displacement and velocity at given times.
template <class Scalar, class Sink>
struct Transport {
  const Context<Scalar>& run;
  Sink& sink;
  const TransportSettings& settings = run.settings.transport;

  /// When each lane's next sample is due, by the clock of the burst.
  template <class Real>
  CAROM_FN Real due(const billiard::Particle<DoubleOf<Real>>& member) const {
    Real clock;
    for (int i = 0; i < Lanes<Real>::kCount; ++i) set_lane(clock, i, due_in_lane(member, i));
    return clock;
  }

  template <template <class> class Path, class Real>
  CAROM_FN void follow(const billiard::Flight<Path, Real>& flight, Real& due,
                       billiard::Particle<DoubleOf<Real>>& member) const {
    using Double = DoubleOf<Real>;
    for (MaskOf<Real> lanes; any(lanes = flight.passes(due));) {
      const Path<Real> there = flight.from.after(flight.from.parameter_after(due - flight.clock));
      const Vec2<Double> moved = displacement(member.journey, convert<Double>(there.origin),
                                              member.cell + convert<Double>(flight.cell));
      const Double alike = correlation(member, convert<Double>(there.direction));
      for_each_lane(lanes, [&](int i) CAROM_LAMBDA {
        add_sample(member, i, lane(moved, i), lane(alike, i));
        set_lane(due, i, due_in_lane(member, i));
      });
    }
  }

  template <class Double>
  CAROM_FN void add_sample(billiard::Particle<Double>& member, int i, const Vec2<double>& way,
                           double alike) const {
    auto& journey = member.journey;
    const auto index = static_cast<u32>(lane(journey.samples, i));
    settings.samples[index].add(sink, dot(way, way), alike);
    if (index == settings.quarter) set_lane(journey.at_quarter, i, way);
    if (index == settings.half) set_lane(journey.square_at_half, i, dot(way, way));
    set_lane(journey.samples, i, index + 1.0);
  }

  CAROM_FN void report(const billiard::Particle<double>& member) const {
    if (fate_of(member.fate) != Fate::kCompleted) return;
    const Vec2<double> end = displacement(member.journey, member.ray.origin, member.cell);
    const Vec2<double>& early = member.journey.at_quarter;
    const double at_end = dot(end, end);
    const double at_half = member.journey.square_at_half;
    const double at_quarter = dot(early, early);
    settings.samples[settings.times.rungs - 1].add(sink, at_end,
                                                   correlation(member, member.ray.direction));
    settings.slopes[kDiagonal].add(sink, end.x * end.x - early.x * early.x,
                                   end.y * end.y - early.y * early.y);
    settings.slopes[kMixed].add(sink, end.x * end.y - early.x * early.y, at_end - at_quarter);
    settings.slopes[kBending].add(sink, at_end - at_half, 2 * (at_half - at_quarter));
    settings.slopes[kDoubling].add(sink, at_end, at_half);
  }

  /// The sample at the end of the run is left to `report`.
  template <class Double>
  CAROM_FN Scalar due_in_lane(const billiard::Particle<Double>& member, int i) const {
    constexpr Scalar kNoMore = 1e30F;
    const auto index = static_cast<u32>(lane(member.journey.samples, i));
    const double time = run.numbers[settings.times.first + index];
    return index + 1 == settings.times.rungs
               ? kNoMore
               : static_cast<Scalar>(time * lane(member.speed, i) - lane(member.path, i));
  }

  template <class Double>
  CAROM_FN Vec2<Double> displacement(const billiard::Journey<Double>& journey,
                                     const Vec2<Double>& point, const Vec2<Double>& cell) const {
    const Vec2<Double> cells = cell - journey.start_cell;
    return fma(cells.x, convert<Double>(settings.first),
               fma(cells.y, convert<Double>(settings.second), point - journey.start.origin));
  }

  template <class Double>
  static CAROM_FN Double correlation(const billiard::Particle<Double>& member,
                                     const Vec2<Double>& direction) {
    return member.speed * member.speed * dot(member.journey.start.direction, direction);
  }
};

}  // namespace carom::observe
