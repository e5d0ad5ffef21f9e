#pragma once

#include "carom/billiard/edge.hpp"
#include "host/table/cell_lists.hpp"
#include "host/table/curve.hpp"

namespace carom::table {

/// The memory behind billiard::Loops, for float, double and Exact.
template <class Scalar>
struct Edges {
  /// Adds a curve's stretches that are monotone in x and y.
  void add(const Curve& curve);
  /// Once the curves form closed loops. Many edges get a grid.
  void finish();

  billiard::Loops<Scalar> view() const {
    return {edges.data(), curves.data(), static_cast<int>(edges.size()), !curves.empty(),
            cells.view()};
  }

  std::vector<billiard::Edge<Scalar>> edges;
  std::vector<billiard::Polycurve<Scalar>> curves;
  CellLists<Scalar> cells;
};

}  // namespace carom::table
