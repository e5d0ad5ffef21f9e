#pragma once

#include <functional>
#include <map>

#include "host/scene/slopes.hpp"

// How walls move as parameters change, in the scene's units.

namespace carom::table {

using Varied = Dual<double>;

/// A point of a wall that keeps its place along it, and the wall's course there.
struct Spot {
  Vec2<Varied> place, heading;
  Vec2<double> turning;  ///< The derivative of the heading along the wall.
};

class MovingWalls {
 public:
  /// Carries the derivatives from `first` on. Throws InputError for a wall that has none.
  MovingWalls(const scene::Description& scene, scene::Slopes& slopes, std::size_t first);

  /// Where `point` is a corner of a polygon, `beside` is a point of the side that is meant.
  Spot spot_at(std::size_t obstacle, const Vec2<double>& point, const Vec2<double>& beside) const {
    return walls_[obstacle](point, beside);
  }

  using Wall = std::function<Spot(const Vec2<double>& point, const Vec2<double>& beside)>;

 private:
  std::vector<Wall> walls_;
};

inline Vec2<double> value_of(const Vec2<Varied>& point) { return {point.x.value, point.y.value}; }

inline Vec2<Varied> with_values(const Vec2<Varied>& point, const Vec2<double>& values) {
  return {with_value(point.x, values.x), with_value(point.y, values.y)};
}

}  // namespace carom::table
