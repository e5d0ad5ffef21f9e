#pragma once

#include "host/table/curve.hpp"
#include "host/table/frame.hpp"
#include "host/table/tracing.hpp"

namespace carom::table {

struct FitGoal {
  Exact skin;
  /// Circular flights need a curvature that only rises, or only falls, along each spline.
  bool monotone_curvature;
};

/// Splines that equal a tracing to rounding, end to end and in table units. They break at kinks,
/// cusps and inflections. Where it is straight they are segments, and so are the last few
/// join distances before a singular point. Throws InputError where it jumps.
std::vector<Curve> fit(const Tracing& tracing, const Frame& frame, const FitGoal& goal);

}  // namespace carom::table
