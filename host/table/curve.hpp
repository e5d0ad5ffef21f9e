#pragma once

#include <memory>

#include "host/table/spline.hpp"

namespace carom::table {

/// A directed segment, circular arc or spline. A place along it is a share of its length, from 0
/// to 1.
struct Curve {
  Point from, to;
  Point center;
  Exact radius = 0;
  Exact sweep = 0;  ///< Counter-clockwise, in radians. Zero for all but arcs.
  std::shared_ptr<const Spline> spline;

  static Curve arc(const Point& center, Exact radius, Exact first_angle, Exact sweep);
  /// Counter-clockwise from its rightmost point.
  static Curve circle(const Point& center, Exact radius);
  /// The polynomial, bent to these ends.
  static Curve through(const Polycurve& curve, const Point& from, const Point& to);

  bool is_straight() const { return sweep == 0 && !spline; }
  bool is_arc() const { return sweep != 0; }
  bool is_circle() const { return abs(sweep) == kFullTurn; }
  Exact length() const;
  /// Positive where it turns left.
  Exact turning_at(Exact place) const;
  /// Its share of the area on the left of a loop.
  Exact swept_area() const;
  Box bounds() const;

  Point at(Exact place) const;
  Point tangent_at(Exact place) const;
  Point normal_at(Exact place) const { return left_of(tangent_at(place)); }
  Exact nearest_place(const Point& point) const;
  Point nearest(const Point& point) const;
  /// The point that lies farthest in a direction.
  Point extreme(const Point& direction) const;
  /// The place at which an arc's circle points in a direction. Off the arc, it lies beyond the
  /// nearer end.
  Exact place_towards(const Point& direction) const;

  Curve reversed() const;
  Curve moved(const Point& offset) const;
  Curve slice(Exact first, Exact last) const;
  Curve shifted_left(Exact shift) const;
  /// The nearest like curve with these ends. An arc keeps its circle if they lie within `slack`
  /// of it, and otherwise keeps its sweep.
  Curve with_ends(const Point& new_from, const Point& new_to, Exact slack) const;
};

}  // namespace carom::table
