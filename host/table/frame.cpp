#include "host/table/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace carom::table {
namespace {

Exact power_of_two_above(Exact x) {
  const Exact below = std::ldexp(1.0L, std::ilogb(x));
  return below == x ? x : 2 * below;
}

}  // namespace

Frame Frame::around(const Box& walls, const Box& reach) {
  const Exact size = walls.size();

  // An origin with few digits leaves coordinates with few digits exact.
  const Exact step = power_of_two_above(size) / 256;
  const Point middle = walls.middle() / step;
  const Point origin = step * Point{std::round(middle.x), std::round(middle.y)};

  const Point before = origin - reach.low;
  const Point after = reach.high - origin;
  // Rounding alone must not double the unit.
  const Exact unit =
      power_of_two_above(std::max({before.x, before.y, after.x, after.y}) * (1 - 1e-12L));
  return {origin, unit, size / unit};
}

Curve Frame::to_table(const Curve& curve) const {
  Curve moved{to_table(curve.from), to_table(curve.to), to_table(curve.center), curve.radius / unit,
              curve.sweep};
  if (!curve.is_arc()) return moved;
  // Far from the scene's origin, rounding has moved an arc's ends off its circle.
  for (Point* end : {&moved.from, &moved.to})
    *end = fma(moved.radius, normalized(*end - moved.center), moved.center);
  return moved;
}

std::string Frame::describe(const Point& point) const {
  const Point place = to_scene(point);
  const auto tidy = [&](Exact x) { return abs(x) < 1e-13L * unit ? 0 : static_cast<double>(x); };
  return fmt::format("({:.12g}, {:.12g})", tidy(place.x), tidy(place.y));
}

}  // namespace carom::table
