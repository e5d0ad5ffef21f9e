#pragma once

#include <string>

#include "host/table/cell.hpp"

namespace carom::table {

/// The change from a scene's units to table units. Tables are centred, or floats would spend their
/// digits on the offset, and scaled by a power of two, which rounds nothing.
struct Frame {
  Point origin;
  Exact unit = 1;  ///< In the scene's units.
  Exact size = 1;  ///< The longer side of the walls' bounding box, in table units.

  /// Centred on the walls. All that their formulas work with, such as full circles, is in `reach`.
  static Frame around(const Box& walls, const Box& reach);

  Point to_table(const Point& point) const { return (point - origin) / unit; }
  Box to_table(const Box& box) const { return {to_table(box.low), to_table(box.high)}; }
  Cell to_table(const Cell& cell) const {
    return {to_table(cell.corner), cell.first / unit, cell.second / unit};
  }
  /// For segments and arcs.
  Curve to_table(const Curve& curve) const;
  Point to_scene(const Point& point) const { return fma(unit, point, origin); }
  Box to_scene(const Box& box) const { return {to_scene(box.low), to_scene(box.high)}; }

  /// Ends this close are meant to meet.
  Exact join_distance() const { return 1e-9L * size; }

  /// A point in table units, as a user knows it.
  std::string describe(const Point& point) const;
};

}  // namespace carom::table
