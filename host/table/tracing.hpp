#pragma once

#include <functional>
#include <optional>

#include "host/scene/description.hpp"
#include "host/table/exact.hpp"

namespace carom::table {

/// A curve that is known only by its points, in the scene's units: an ellipse, formulas, or a
/// user's obstacle.
class Tracing {
 public:
  struct Sample {
    Exact parameter;
    Point point;  ///< About the centre.
  };

  /// None for other shapes. Throws InputError where a point is not finite.
  static std::optional<Tracing> of(const scene::Description& scene, std::size_t index);

  /// About the centre, whose digits then cost none of the curve's.
  Point at(Exact parameter) const;
  const Point& center() const { return center_; }
  /// Evenly spread, with both ends, and with a parameter that grows.
  const std::vector<Sample>& samples() const { return samples_; }
  Box bounds() const;
  /// Its ends may miss each other by the root of rounding, as those of r = √cos 2θ do.
  bool is_closed() const {
    return distance(samples_.front().point, samples_.back().point) <= 1e-7L * bounds().size();
  }
  /// The error of a point, as a share of its distance from the centre.
  Exact noise() const { return noise_; }

  /// Throws InputError: "the curve <complaint> at <the parameter's name and value>".
  [[noreturn]] void fail(Exact parameter, const std::string& complaint) const;

 private:
  Tracing(Location where, const char* variable, const Vec2<double>& center, Exact from, Exact to,
          int steps, std::function<Point(Exact)> point_at);

  Location where_;
  const char* variable_;
  Point center_;
  Exact direction_;  ///< −1 if the user's parameter falls.
  std::function<Point(Exact)> point_at_;
  std::vector<Sample> samples_;
  Exact noise_ = 0x1p-60L;
};

}  // namespace carom::table
