#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "carom/math/vec2.hpp"

namespace carom::io {

// Shapes are in the drawing's x and y, and angles in radians, counter-clockwise.

struct DxfArc {
  Vec2<double> center;
  double radius, from, sweep;
  bool is_whole;
};

/// center + major·cos s + minor·sin s.
struct DxfEllipse {
  Vec2<double> center, major, minor;
  double from, sweep;
  bool is_whole;
};

/// A line is one with two vertices.
struct DxfPolyline {
  struct Vertex {
    Vec2<double> place;
    double bulge;  ///< The tangent of a quarter of the turn to the next.
  };
  std::vector<Vertex> vertices;
  bool is_closed;
};

struct DxfEntity {
  std::string type, layer;
  std::size_t line;
  /// None if it is of another type, or does not lie flat.
  std::variant<std::monostate, DxfArc, DxfEllipse, DxfPolyline> shape;
};

/// All that a text DXF file has in its model space. Throws InputError, also if it has more than
/// `max_entities` entities, or vertices.
std::vector<DxfEntity> parse_dxf(std::string_view bytes, const std::string& source,
                                 std::size_t max_entities);

}  // namespace carom::io
