#pragma once

#include <numbers>
#include <vector>

#include "carom/billiard/edge.hpp"

namespace carom::table {

/// Tables are built with more digits than they run in, so each of their numbers is rounded once.
using Exact = long double;
using Point = Vec2<Exact>;

constexpr Exact kHalfTurn = std::numbers::pi_v<Exact>;
constexpr Exact kFullTurn = 2 * kHalfTurn;

inline Exact distance(const Point& a, const Point& b) { return length(a - b); }

struct Box {
  Point low, high;

  static Box around(const Point& point) { return {point, point}; }
  Box with(const Box& other) const;
  bool is_near(const Box& other, Exact margin) const;
};

/// A directed segment or circular arc. A place along it is a share of its length, from 0 to 1.
struct Curve {
  Point from, to;
  Point center;
  Exact radius = 0;
  Exact sweep = 0;  ///< Counter-clockwise, in radians. Zero for a segment.

  static Curve arc(const Point& center, Exact radius, Exact first_angle, Exact sweep);
  /// Counter-clockwise from its rightmost point.
  static Curve circle(const Point& center, Exact radius);

  bool is_straight() const { return sweep == 0; }
  bool is_circle() const { return abs(sweep) == kFullTurn; }
  Exact length() const;
  /// Positive where it turns left.
  Exact turning() const;
  /// Its share of the area on the left of a loop.
  Exact swept_area() const;
  Box bounds() const;

  Point at(Exact place) const;
  Point tangent_at(Exact place) const;
  Point normal_at(Exact place) const { return left_of(tangent_at(place)); }
  Exact nearest_place(const Point& point) const;
  Point nearest(const Point& point) const { return at(nearest_place(point)); }
  /// The point that lies farthest in a direction.
  Point extreme(const Point& direction) const;

  Curve reversed() const { return {to, from, center, radius, -sweep}; }
  Curve slice(Exact first, Exact last) const;
  Curve shifted_left(Exact shift) const;
  /// The nearest like curve with these ends. An arc keeps its circle if they lie within `slack`
  /// of it, and otherwise keeps its sweep.
  Curve with_ends(const Point& new_from, const Point& new_to, Exact slack) const;

  /// Appends its stretches that are monotone in x and y.
  void append_edges(std::vector<billiard::Edge<Exact>>& edges) const;
};

}  // namespace carom::table
