#pragma once

#include <stdexcept>
#include <vector>

#include "host/table/curve.hpp"

namespace carom::table {

/// A directed curve between two numbered vertices of a plane graph.
struct Link {
  Curve curve;
  std::size_t from, to;

  Link reversed() const { return {curve.reversed(), to, from}; }
};

struct Step {
  std::size_t link;
  /// The angle, on the left, between this link and the next: 0 in a cusp, 2π around a free end.
  Exact opening;
  bool pinched;  ///< Whether other loops, or this one again, pass through that vertex.
};

/// Walls that meet in a way that has no inside and outside.
struct Tangle : std::runtime_error {
  explicit Tangle(const Point& place) : std::runtime_error("tangled walls"), where(place) {}
  Point where;
};

/// Orders links into loops, each of which keeps one region on its left.
std::vector<std::vector<Step>> trace_loops(const std::vector<Link>& links);

}  // namespace carom::table
