#pragma once

#include "carom/billiard/flight.hpp"

namespace carom::observe {

/// Counts the members that leave by each door. Bin 0 stays empty.
template <class Scalar, template <class> class Path, class Real, class Sink>
CAROM_FN void count_doors(const billiard::Table<Scalar>& table, u32 first_bin,
                          const billiard::Flight<Path, Real>& flight, Sink& sink) {
  const Real door = table.template get<Real>(billiard::Column::kDoor, flight.hit.face);
  const auto leaves = flight.collides && door > Real(0);
  if (any(leaves)) sink.add(first_bin, door, select(leaves, Real(1), Real(0)));
}

}  // namespace carom::observe
