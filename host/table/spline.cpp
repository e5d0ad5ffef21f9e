#include "host/table/spline.hpp"

#include "host/table/chebyshev.hpp"

namespace carom::table {
namespace {

using billiard::kPatchDegree;

constexpr int kSpeedDegree = billiard::ArcLength<Exact>::kTerms - 2;

}  // namespace

Polycurve part_of(Polycurve curve, Exact first, Exact last) {
  const Exact middle = (first + last) / 2;
  Exact scale = 1;
  for (int done = 0; done <= kPatchDegree; ++done, scale *= (last - first) / 2) {
    for (int i = kPatchDegree - 1; i >= done; --i)
      curve.term[i] = fma(middle, curve.term[i + 1], curve.term[i]);
    curve.term[done] = scale * curve.term[done];
  }
  return curve;
}

Polycurve with_ends(Polycurve curve, const Point& from, const Point& to) {
  const Point first = from - curve.at(-1.0L);
  const Point last = to - curve.at(1.0L);
  curve.term[0] = fma(0.5L, last + first, curve.term[0]);
  curve.term[1] = fma(0.5L, last - first, curve.term[1]);
  return curve;
}

Spline::Spline(const Polycurve& curve) : curve_(curve) {
  const auto speed =
      interpolate<kSpeedDegree>([&](Exact u) { return carom::length(curve.jet_at(u).slope); });
  for (int i = 0; i <= kSpeedDegree; ++i) arc_length_.term[i + 1] = speed.term[i] / (i + 1);
  arc_length_.term[0] = -arc_length_.at(-1.0L);
  length_ = arc_length_.at(1.0L);
}

Exact Spline::length_error() const {
  Exact worst = 0;
  for (int i = 1; i < 2 * kSpeedDegree; i += 2) {
    const Exact u = chebyshev_node<2 * kSpeedDegree>(i);
    worst = max(worst, abs(arc_length_.jet_at(u).slope - carom::length(curve_.jet_at(u).slope)));
  }
  // The error in the speed changes sign at every node.
  return worst / kSpeedDegree;
}

Exact Spline::bulge() const {
  Polycurve local = curve_;
  local.term[0] = local.term[0] - curve_.at(-1.0L);
  Exact area = 0;
  for (int i = 0; i <= kPatchDegree; ++i) {
    for (int j = 1 + i % 2; j <= kPatchDegree; j += 2)
      area += cross(local.term[i], local.term[j]) * j / (i + j);
  }
  return area;
}

Point Spline::apex() const {
  const Jet<Point> first = curve_.jet_at(-1.0L);
  const Jet<Point> last = curve_.jet_at(1.0L);
  const Point tangent = normalized(first.slope);
  const Point chord = last.value - first.value;
  // On a curve that hardly turns, rounding could put it anywhere.
  const Exact along = clamp(cross(chord, last.slope) / cross(tangent, last.slope), length_ / 1024,
                            dot(chord, tangent));
  return fma(along, tangent, first.value);
}

Exact Spline::parameter_at(Exact place) const {
  if (place == 0 || place == 1) return 2 * place - 1;
  return billiard::parameter_at_length(arc_length_, place * length_);
}

Exact Spline::place_at(Exact parameter) const {
  if (abs(parameter) == 1) return (parameter + 1) / 2;
  return clamp(arc_length_.at(parameter) / length_, 0.0L, 1.0L);
}

std::optional<Exact> Spline::turning_point(const Point& direction) const {
  const auto slope = [&](Exact u) { return dot(direction, curve_.jet_at(u).slope); };
  const Exact last = slope(1);
  if (slope(-1) * last >= 0) return std::nullopt;
  return bisect(-1, 1, 0x1p-34L, [&](Exact u) { return slope(u) * last > 0; });
}

}  // namespace carom::table
