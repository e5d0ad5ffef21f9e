#include "host/table/curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace carom::table {
namespace {

constexpr std::array<Point, 4> kCompass{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

Point unit_at(Exact angle) { return {std::cos(angle), std::sin(angle)}; }

Exact angle_between(const Point& a, const Point& b) { return std::atan2(cross(a, b), dot(a, b)); }

/// The place at which an arc's circle points in a direction. Off the arc, it lies beyond the
/// nearer end.
Exact place_towards(const Curve& arc, const Point& direction) {
  const Exact from_start = angle_between(arc.from - arc.center, direction);
  return 0.5L + std::remainder(from_start - arc.sweep / 2, kFullTurn) / arc.sweep;
}

}  // namespace

Box Box::with(const Box& other) const {
  return {{min(low.x, other.low.x), min(low.y, other.low.y)},
          {max(high.x, other.high.x), max(high.y, other.high.y)}};
}

bool Box::is_near(const Box& other, Exact margin) const {
  return low.x - margin <= other.high.x && other.low.x - margin <= high.x &&
         low.y - margin <= other.high.y && other.low.y - margin <= high.y;
}

Curve Curve::arc(const Point& center, Exact radius, Exact first_angle, Exact sweep) {
  return {center + radius * unit_at(first_angle), center + radius * unit_at(first_angle + sweep),
          center, radius, sweep};
}

Curve Curve::circle(const Point& center, Exact radius) {
  const Point rightmost = center + Point{radius, 0};
  return {rightmost, rightmost, center, radius, kFullTurn};
}

Exact Curve::length() const { return is_straight() ? distance(from, to) : radius * abs(sweep); }

Exact Curve::turning() const { return is_straight() ? 0 : std::copysign(1 / radius, sweep); }

Exact Curve::swept_area() const {
  return (cross(from, to) + radius * radius * (sweep - std::sin(sweep))) / 2;
}

Box Curve::bounds() const {
  return {{extreme({-1, 0}).x, extreme({0, -1}).y}, {extreme({1, 0}).x, extreme({0, 1}).y}};
}

Point Curve::at(Exact place) const {
  if (place == 0) return from;
  if (place == 1) return to;
  if (is_straight()) return fma(place, to - from, from);
  return center + rotate(from - center, unit_at(place * sweep));
}

Point Curve::tangent_at(Exact place) const {
  return is_straight() ? normalized(to - from) : turning() * left_of(at(place) - center);
}

Exact Curve::nearest_place(const Point& point) const {
  const Point chord = to - from;
  const Exact place = is_straight() ? dot(point - from, chord) / dot(chord, chord)
                                    : place_towards(*this, point - center);
  return clamp(place, 0.0L, 1.0L);
}

Point Curve::extreme(const Point& direction) const {
  if (!is_straight() && dot(direction, direction) > 0) {
    const Exact place = place_towards(*this, direction);
    if (place > 0 && place < 1) return center + radius * normalized(direction);
  }
  return dot(direction, to - from) > 0 ? to : from;
}

Curve Curve::slice(Exact first, Exact last) const {
  return {at(first), at(last), center, radius, sweep * (last - first)};
}

Curve Curve::shifted_left(Exact shift) const {
  return {from + shift * normal_at(0), to + shift * normal_at(1), center,
          radius * (1 - shift * turning()), sweep};
}

Curve Curve::with_ends(const Point& new_from, const Point& new_to, Exact slack) const {
  if (is_straight()) return {new_from, new_to};
  if (abs(distance(new_from, center) - radius) <= slack &&
      abs(distance(new_to, center) - radius) <= slack) {
    const Exact added = angle_between(to - center, new_to - center) -
                        angle_between(from - center, new_from - center);
    return {new_from, new_to, center, radius, sweep + added};
  }
  const Point half_chord = (new_to - new_from) / 2.0L;
  const Point new_center = new_from + half_chord + left_of(half_chord) / std::tan(sweep / 2);
  return {new_from, new_to, new_center, distance(new_from, new_center), sweep};
}

void Curve::append_edges(std::vector<billiard::Edge<Exact>>& edges) const {
  struct Stop {
    Exact place;
    Point point;
  };
  std::vector<Stop> stops{{0, from}, {1, to}};
  if (!is_straight()) {
    for (const Point& direction : kCompass) {
      const Exact place = place_towards(*this, direction);
      if (place > 0 && place < 1) stops.push_back({place, center + radius * direction});
    }
    std::ranges::sort(stops, {}, &Stop::place);
  }
  for (std::size_t i = 1; i < stops.size(); ++i) {
    const Box box = Box::around(stops[i - 1].point).with(Box::around(stops[i].point));
    const Exact middle = (stops[i - 1].place + stops[i].place) / 2;
    edges.push_back({box.low, box.high, at(middle), normal_at(middle), -turning() / 2});
  }
}

}  // namespace carom::table
