#pragma once

#include <optional>

#include "carom/billiard/shapes/patch.hpp"
#include "host/table/exact.hpp"

namespace carom::table {

using Polycurve = billiard::Polycurve<Exact>;

/// The part from u = `first` to u = `last`, stretched to [-1, 1].
Polycurve part_of(Polycurve curve, Exact first, Exact last);
/// With a term added that is linear in u.
Polycurve with_ends(Polycurve curve, const Point& from, const Point& to);

/// A polynomial curve that turns one way, and by little, with its arc length.
class Spline {
 public:
  explicit Spline(const Polycurve& curve);

  const Polycurve& curve() const { return curve_; }
  const billiard::ArcLength<Exact>& arc_length() const { return arc_length_; }
  Exact length() const { return length_; }
  /// How far its arc length can be wrong.
  Exact length_error() const;
  /// Between it and its chord, positive if it turns left.
  Exact bulge() const;
  /// Where the tangents at its ends meet.
  Point apex() const;

  /// Between shares of its length, and u.
  Exact parameter_at(Exact place) const;
  Exact place_at(Exact parameter) const;

  /// Where, between its ends, it lies farthest in this direction or the opposite one.
  std::optional<Exact> turning_point(const Point& direction) const;

 private:
  Polycurve curve_;
  billiard::ArcLength<Exact> arc_length_{};
  Exact length_;
};

}  // namespace carom::table
