#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/error.hpp"
#include "carom/math/vec2.hpp"
#include "carom/options.hpp"
#include "carom/scene.hpp"

namespace carom::scene {

struct Segment {
  Vec2<double> from, to;
};

/// Closed: the last vertex joins the first. No vertex equals the one before it.
struct Polygon {
  std::vector<Vec2<double>> vertices;
};

struct Circle {
  Vec2<double> center;
  double radius = 0;
};

/// Counter-clockwise from one angle to the other, with 0 < to - from <= 2π.
struct Arc {
  Vec2<double> center;
  double radius = 0;
  double from = 0, to = 0;
};

struct Semicircle {
  Vec2<double> center;
  double radius = 0;
  Vec2<double> facing;  ///< Towards the open side; of any length but zero.
};

using Shape = std::variant<Segment, Polygon, Circle, Arc, Semicircle>;

enum class Surface : std::uint8_t { kMirror, kDoor };

struct Obstacle {
  Shape shape;
  Surface surface = Surface::kMirror;
  bool loose = false;  ///< Its free ends are meant, however close they lie to others.
  Location where;
};

/// A scene with every formula evaluated: all numbers are finite, and radii and speed positive.
struct Description {
  std::string name;
  std::map<std::string, double> parameters;
  std::vector<Obstacle> obstacles;
  std::optional<Vec2<double>> inside;
  Location inside_where;
  double speed = 1;
  Options defaults;  ///< The [run] table.
};

Description describe(const Scene& scene);

}  // namespace carom::scene
