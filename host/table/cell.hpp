#pragma once

#include "host/table/curve.hpp"

namespace carom::table {

/// The cell of a lattice: corner + α·first + β·second, with α and β from 0 to 1.
struct Cell {
  Point corner;
  Point first, second;  ///< Counter-clockwise.

  /// The least skewed cell of a lattice, about this middle.
  static Cell reduced(Point first, Point second, const Point& middle);

  static Cell of(const Box& box) {
    return {box.low, {box.high.x - box.low.x, 0}, {0, box.high.y - box.low.y}};
  }

  Exact area() const { return cross(first, second); }
  Box bounds() const;
  Point offset(const Point& steps) const { return steps.x * first + steps.y * second; }
  /// α and β.
  Point coordinates(const Point& point) const;

  /// Moves a point into the cell, and gives the steps that it was away.
  Point fold(Point& point) const {
    const Point place = coordinates(point);
    const Point steps{floor(place.x), floor(place.y)};
    point = point - offset(steps);
    return steps;
  }

  /// Calls `visit` with each step that makes a box meet the target.
  template <class Visit>
  void for_each_step(const Box& box, const Box& target, Visit visit) const {
    const Box steps = range_of({target.low - box.high, target.high - box.low});
    for (long i = std::lround(std::ceil(steps.low.x)); i <= steps.high.x; ++i) {
      for (long j = std::lround(std::ceil(steps.low.y)); j <= steps.high.y; ++j) {
        const Point step = convert<Exact>(Vec2<long>{i, j});
        if (box.moved(offset(step)).is_near(target, 0)) visit(step);
      }
    }
  }

  /// A box of the steps whose offsets can lie in a box.
  Box range_of(const Box& offsets) const;
  bool is_near(const Curve& curve, Exact margin) const;

  /// A curve's share of the area within the cell that lies on the left of its loop.
  Exact swept_area(const Curve& curve) const;
};

}  // namespace carom::table
