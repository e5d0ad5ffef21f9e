#include "host/table/curve.hpp"

#include "host/table/chebyshev.hpp"

namespace carom::table {
namespace {

Jet<Point> jet_at(const Spline& spline, Exact place) {
  return spline.curve().jet_at(spline.parameter_at(place));
}

}  // namespace

Curve Curve::arc(const Point& center, Exact radius, Exact first_angle, Exact sweep) {
  return {center + radius * unit_at(first_angle), center + radius * unit_at(first_angle + sweep),
          center, radius, sweep};
}

Curve Curve::circle(const Point& center, Exact radius) {
  const Point rightmost = center + Point{radius, 0};
  return {rightmost, rightmost, center, radius, kFullTurn};
}

Curve Curve::through(const Polycurve& curve, const Point& from, const Point& to) {
  return {.from = from,
          .to = to,
          .spline = std::make_shared<Spline>(table::with_ends(curve, from, to))};
}

Exact Curve::length() const {
  if (spline) return spline->length();
  return is_straight() ? distance(from, to) : radius * abs(sweep);
}

Exact Curve::turning_at(Exact place) const {
  if (spline) return -billiard::wall_of(jet_at(*spline, place)).curvature;
  return is_straight() ? 0 : std::copysign(1 / radius, sweep);
}

Exact Curve::swept_area() const {
  if (spline) return cross(from, to) / 2 + spline->bulge();
  return (cross(from, to) + radius * radius * (sweep - (is_circle() ? 0 : std::sin(sweep)))) / 2;
}

Box Curve::bounds() const {
  if (is_circle()) return Box::around(center).widened(radius);
  if (is_straight()) return Box::around(from).with(Box::around(to));
  return {{extreme({-1, 0}).x, extreme({0, -1}).y}, {extreme({1, 0}).x, extreme({0, 1}).y}};
}

Point Curve::at(Exact place) const {
  if (place == 0) return from;
  if (place == 1) return to;
  if (spline) return jet_at(*spline, place).value;
  if (is_straight()) return fma(place, to - from, from);
  if (is_circle() && place == 0.5L) return center - (from - center);
  return center + rotate(from - center, unit_at(place * sweep));
}

Point Curve::tangent_at(Exact place) const {
  if (spline) return normalized(jet_at(*spline, place).slope);
  return is_straight() ? normalized(to - from) : turning_at(place) * left_of(at(place) - center);
}

Exact Curve::nearest_place(const Point& point) const {
  if (spline) return spline->place_at(billiard::foot_on(spline->curve(), point));
  const Point chord = to - from;
  const Exact place =
      is_straight() ? dot(point - from, chord) / dot(chord, chord) : place_towards(point - center);
  return clamp(place, 0.0L, 1.0L);
}

Point Curve::nearest(const Point& point) const {
  if (spline) return spline->curve().at(billiard::foot_on(spline->curve(), point));
  if (is_circle() && point != center) return fma(radius, normalized(point - center), center);
  return at(nearest_place(point));
}

Point Curve::extreme(const Point& direction) const {
  const Point end = dot(direction, to - from) > 0 ? to : from;
  if (const auto parameter = spline ? spline->turning_point(direction) : std::nullopt) {
    const Point between = spline->curve().at(*parameter);
    return dot(direction, between - end) > 0 ? between : end;
  }
  if (is_arc() && dot(direction, direction) > 0) {
    const Exact place = place_towards(direction);
    if (place > 0 && place < 1) return center + radius * normalized(direction);
  }
  return end;
}

Exact Curve::place_towards(const Point& direction) const {
  return 0.5L +
         std::remainder(angle_between(from - center, direction) - sweep / 2, kFullTurn) / sweep;
}

Curve Curve::reversed() const {
  // Done twice it gives the same bits, by which the two sides of a wall know each other.
  return {to,     from,
          center, radius,
          -sweep, spline ? std::make_shared<Spline>(part_of(spline->curve(), 1, -1)) : nullptr};
}

Curve Curve::moved(const Point& offset) const {
  if (spline) return through(spline->curve(), from + offset, to + offset);
  return {from + offset, to + offset, center + offset, radius, sweep};
}

Curve Curve::slice(Exact first, Exact last) const {
  if (first == 0 && last == 1) return *this;
  if (!spline) return {at(first), at(last), center, radius, sweep * (last - first)};
  return through(part_of(spline->curve(), spline->parameter_at(first), spline->parameter_at(last)),
                 at(first), at(last));
}

Curve Curve::shifted_left(Exact shift) const {
  if (shift == 0) return *this;
  const Point new_from = from + shift * normal_at(0);
  const Point new_to = to + shift * normal_at(1);
  if (!spline) return {new_from, new_to, center, radius * (1 - shift * turning_at(0)), sweep};
  Polycurve curve = spline->curve();
  const Polycurve normal = interpolate<billiard::kPatchDegree>(
      [&](Exact u) { return billiard::wall_of(curve.jet_at(u)).normal; });
  for (int i = 0; i < Polycurve::kTerms; ++i)
    curve.term[i] = fma(shift, normal.term[i], curve.term[i]);
  return through(curve, new_from, new_to);
}

Curve Curve::with_ends(const Point& new_from, const Point& new_to, Exact slack) const {
  if (new_from == from && new_to == to) return *this;
  if (spline) {
    // An end that slides along the curve must not drag the rest with it.
    const auto slid = [&](Exact u, const Point& end) {
      const Jet<Point> jet = spline->curve().jet_at(u);
      const Exact step = dot(end - jet.value, jet.slope) / dot(jet.slope, jet.slope);
      return abs(step) * carom::length(jet.bow) < carom::length(jet.slope) / 16 ? u + step : u;
    };
    return through(part_of(spline->curve(), slid(-1, new_from), slid(1, new_to)), new_from, new_to);
  }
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

}  // namespace carom::table
