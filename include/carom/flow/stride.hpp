#pragma once

#include "carom/flow/world.hpp"

// One step of the Taylor method.

namespace carom::flow {

/// Errors are relative to the speed, or to this.
constexpr double kLeastSpeedScale = 0x1p-30;

/// What ends a step, if no watch or face does.
enum NoEvent : signed char { kOwnLength = -1, kTimeIsUp = -2, kSingularity = -3 };

/// A step of one member, with its dense output. Its parameter runs from 0 to `length`.
struct Arc {
  Track position, velocity;
  double time, unit, length;

  CAROM_FN double time_at(double s) const { return fma(s, unit, time); }
  CAROM_FN State<double> at(double s) const {
    return {position.at(s).position, velocity.at(s).position};
  }
};

template <class Real>
struct Stride {
  series::Room<Real> room;
  int order;
  Real time, unit;
  Real length;  ///< In units. Zero in lanes that have ended.
  Real event;
  Real next_unit;

  CAROM_FN Vec2<Real> term(u32 first, int j) const { return {room[first][j], room[first + 1][j]}; }
  /// Of a pair of coordinates, or of their rates.
  CAROM_FN int degree_of(u32 first) const { return order + (first < series::kVx ? 2 : 1); }
  CAROM_FN Vec2<Real> change(u32 first, const Real& at) const {
    return {series::change(room[first], degree_of(first), at),
            series::change(room[first + 1], degree_of(first), at)};
  }
  /// Ends it sooner, and before its event.
  CAROM_FN void cut(const MaskOf<Real>& lanes, const Real& shorter) {
    length = select(lanes, shorter, length);
    event = select(lanes, Real(kOwnLength), event);
    next_unit = select(lanes, shorter * unit, next_unit);
  }
  CAROM_FN Track track(u32 first, int i) const {
    return Track::of(room, first, degree_of(first), i);
  }
  CAROM_FN Arc arc(int i, u32 first = series::kX) const {
    return {track(first, i), track(first + series::kVx, i), lane(time, i), lane(unit, i),
            lane(length, i)};
  }
};

}  // namespace carom::flow
