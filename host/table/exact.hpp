#pragma once

#include <cmath>
#include <numbers>

#include "carom/math/vec2.hpp"

namespace carom::table {

/// Tables are built with more digits than they run in, so each of their numbers is rounded once.
using Exact = long double;
using Point = Vec2<Exact>;

constexpr Exact kHalfTurn = std::numbers::pi_v<Exact>;
constexpr Exact kFullTurn = 2 * kHalfTurn;

inline Point exact(const Vec2<double>& point) { return convert<Exact>(point); }
inline Exact distance(const Point& a, const Point& b) { return length(a - b); }
inline Point unit_at(Exact angle) { return {std::cos(angle), std::sin(angle)}; }
inline Exact angle_between(const Point& a, const Point& b) {
  return std::atan2(cross(a, b), dot(a, b));
}

/// The place between `low` and `high` where `is_past` turns true, to about `resolution`.
template <class IsPast>
Exact bisect(Exact low, Exact high, Exact resolution, IsPast is_past) {
  while (abs(high - low) > resolution) {
    const Exact middle = (low + high) / 2;
    if (middle == low || middle == high) break;
    (is_past(middle) ? high : low) = middle;
  }
  return (low + high) / 2;
}

struct Box {
  Point low, high;

  static Box around(const Point& point) { return {point, point}; }

  Box with(const Box& other) const {
    return {{min(low.x, other.low.x), min(low.y, other.low.y)},
            {max(high.x, other.high.x), max(high.y, other.high.y)}};
  }
  Box moved(const Point& offset) const { return {low + offset, high + offset}; }
  Box widened(Exact margin) const {
    return {low - Point{margin, margin}, high + Point{margin, margin}};
  }

  Point middle() const { return (low + high) / 2.0L; }
  Exact size() const { return max(high.x - low.x, high.y - low.y); }
  Exact area() const { return (high.x - low.x) * (high.y - low.y); }

  bool is_near(const Box& other, Exact margin) const {
    return low.x - margin <= other.high.x && other.low.x - margin <= high.x &&
           low.y - margin <= other.high.y && other.low.y - margin <= high.y;
  }
};

}  // namespace carom::table
