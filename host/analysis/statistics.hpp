#pragma once

#include <optional>

#include "carom/result.hpp"
#include "kernels/backend.hpp"

// Estimates over independent members. Successive collisions are correlated, and are never samples.

namespace carom::analysis {

struct Measured {
  double value = 0;
  std::optional<double> error;

  Measured operator*(double factor) const;
  Estimate named(std::string name, std::string unit, std::string note = "") const;
  /// For a table.
  double error_or_nan() const { return error.value_or(not_a_number()); }
};

/// The sums over some members of two numbers that each has, x and y.
struct Sums {
  Wide terms = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  static Sums in(const Tally& tally, const Moments& place);
  static Sums of(double x, double y);
  Sums& operator+=(const Sums& other);

  /// Σx / Σy, with its error to first order. None if Σy is zero.
  std::optional<Measured> ratio() const;
  /// The mean of a·x + b·y. There must be terms.
  Measured mean(double a, double b) const;
  Measured mean_x() const { return mean(1, 0); }
  Measured mean_y() const { return mean(0, 1); }
};

/// The share of members that something holds for.
Measured share_of(u64 count, u64 members);

}  // namespace carom::analysis
