#pragma once

#include <optional>

#include "host/formula/formula.hpp"

namespace carom::formula {

struct Interval {
  double low = 0, high = 0;

  bool holds(double x) const { return low <= x && x <= high; }
};

/// Holds, but for rounding, all the values that a formula from a Graph takes while its variables
/// stay within these. None if it has no value there.
std::optional<Interval> bound(const Formula& formula, std::span<const Interval> variables);

}  // namespace carom::formula
