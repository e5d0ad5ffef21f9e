#pragma once

#include "carom/billiard/boundary.hpp"
#include "carom/billiard/flight.hpp"
#include "carom/ensemble/axis.hpp"

namespace carom::observe {

/// Bins collisions by arc length (columns) and sin φ (rows).
template <class Real>
class BoundaryMap {
 public:
  using Table = billiard::Table<ScalarOf<Real>>;

  CAROM_FN BoundaryMap(const Table& table, const Grid& grid)
      : table_(table), grid_(grid), column_(grid.columns), row_(grid.rows) {}

  template <class Flight, class Sink>
  CAROM_FN void count(const Flight& flight, Sink& sink) const {
    sink.add(grid_.first_bin, column_(arc_length(flight), row(flight)),
             select(flight.collides, Real(1), Real(0)));
  }

  /// Only notes that the box was visited. A bit for each lets far finer grids stay in cache.
  template <class Flight, class Sink>
  CAROM_FN void mark(const Flight& flight, const DoubleOf<Real>& member, Sink& sink) const {
    sink.mark(flight.collides, member, row(flight), column_(arc_length(flight)),
              grid_.columns.bins);
  }

 private:
  template <class Flight>
  CAROM_FN Real arc_length(const Flight& flight) const {
    return billiard::arc_length_at(table_, flight.hit, flight.arrival.origin, flight.wall);
  }

  template <class Flight>
  CAROM_FN Real row(const Flight& flight) const {
    return row_(flight.sine(table_.layout()));
  }

  const Table& table_;
  const Grid& grid_;
  Binner<Real> column_, row_;
};

}  // namespace carom::observe
