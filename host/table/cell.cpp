#include "host/table/cell.hpp"

#include <algorithm>

#include "host/table/meetings.hpp"

namespace carom::table {

Cell Cell::reduced(Point first, Point second, const Point& middle) {
  // Lagrange's reduction. A basis that is as good already, to rounding, stays as it was given.
  const auto shorten = [](Point& vector, const Point& other) {
    const Exact multiple = dot(vector, other) / dot(other, other);
    if (abs(multiple) < 0.501L) return false;
    vector = fma(-std::round(multiple), other, vector);
    return true;
  };
  while (shorten(first, second) || shorten(second, first)) {
  }
  if (cross(first, second) < 0) std::swap(first, second);
  return {middle - (first + second) / 2.0L, first, second};
}

Box Cell::bounds() const {
  Box box = Box::around(corner);
  for (const Point& side : {first, second, first + second})
    box = box.with(Box::around(corner + side));
  return box;
}

Point Cell::coordinates(const Point& point) const {
  return Point{cross(point - corner, second), cross(first, point - corner)} / area();
}

Box Cell::range_of(const Box& offsets) const {
  const auto& [low, high] = offsets;
  Box range = Box::around(coordinates(corner + low));
  for (const Point& other : {high, Point{low.x, high.y}, Point{high.x, low.y}})
    range = range.with(Box::around(coordinates(corner + other)));
  return range;
}

bool Cell::is_near(const Curve& curve, Exact margin) const {
  const auto reaches = [&](const Point& point, const Point& side) {
    const Point inwards = left_of(normalized(side));
    return dot(curve.extreme(inwards) - point, inwards) >= -margin;
  };
  const Point far = corner + first + second;
  return reaches(corner, first) && reaches(corner, -second) && reaches(far, -first) &&
         reaches(far, second);
}

// By Green's theorem the area is ∮ clamp(α, 0, 1) dβ, over the stretches with β from 0 to 1.
Exact Cell::swept_area(const Curve& curve) const {
  const Box range = range_of(curve.bounds().moved(-corner));
  std::vector<Exact> cuts{0, 1};
  const auto cut_by = [&](const Point& from, const Point& to) {
    const Curve line{corner + offset(from), corner + offset(to)};
    for (const Meeting& meeting : meetings(curve, line, {0x1p-54L, 0x1p-60L}))
      cuts.push_back(curve.nearest_place(meeting.point));
  };
  for (const Exact level : {0.0L, 1.0L}) {
    if (range.low.x < level && level < range.high.x)
      cut_by({level, range.low.y - 1}, {level, range.high.y + 1});
    if (range.low.y < level && level < range.high.y)
      cut_by({range.low.x - 1, level}, {range.high.x + 1, level});
  }
  std::ranges::sort(cuts);

  Exact sum = 0;
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i] - cuts[i - 1] < 0x1p-54L) continue;
    const Curve part = curve.slice(cuts[i - 1], cuts[i]);
    // Not its middle, which may be where it touches a side.
    const Point within = coordinates(part.at(0.382L));
    const Point from = coordinates(part.from);
    const Point to = coordinates(part.to);
    if (within.x < 0 || within.y < 0 || within.y > 1) continue;
    sum += within.x > 1
               ? area() * (to.y - from.y)
               : part.moved(-corner).swept_area() + area() * (to.x * to.y - from.x * from.y) / 2;
  }
  return sum;
}

}  // namespace carom::table
