#pragma once

#include <algorithm>
#include <optional>

#include "carom/billiard/layout.hpp"
#include "carom/billiard/shapes/patch.hpp"
#include "host/table/exact.hpp"

namespace carom::table {

using Polycurve = billiard::Polycurve<Exact>;

/// The part from u = `first` to u = `last`, stretched to [-1, 1].
Polycurve part_of(Polycurve curve, Exact first, Exact last);
/// With a term added that is linear in u.
Polycurve with_ends(Polycurve curve, const Point& from, const Point& to);

template <class Scalar>
billiard::Polycurve<Scalar> rounded(const Polycurve& curve) {
  billiard::Polycurve<Scalar> result;
  for (int i = 0; i < Polycurve::kTerms; ++i) result.term[i] = convert<Scalar>(curve.term[i]);
  return result;
}

/// A polynomial curve that turns one way, and by little, with its arc length.
class Spline {
 public:
  explicit Spline(const Polycurve& curve);

  const Polycurve& curve() const { return curve_; }
  Exact length() const { return length_; }
  template <class Scalar>
  billiard::Patch<Scalar> as_patch() const {
    billiard::Patch<Scalar> patch{rounded<Scalar>(curve_)};
    std::ranges::transform(arc_length_.term, patch.arc_length.term,
                           [](Exact x) { return static_cast<Scalar>(x); });
    return patch;
  }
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
