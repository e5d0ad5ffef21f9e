#pragma once

#include "carom/billiard/observe/gates.hpp"

namespace carom::observe {

/// Bins the crossings of a segment by their place (columns) and sine (rows).
template <class Real, class Sink>
CAROM_FN void count_crossings(const SectionSettings& settings, const double* numbers,
                              const billiard::BentRay<Real>& ray, const Real& limit, Sink& sink) {
  const Binner<Real> column(settings.grid.columns);
  const Binner<Real> row(settings.grid.rows);
  for_each_crossing(settings.gates, numbers, ray, limit,
                    [&](const Crossing<Real>& crossing) CAROM_LAMBDA {
                      const Real bin = column(crossing.place, row(crossing.sine));
                      for_each_lane(crossing.happens, [&](int i) CAROM_LAMBDA {
                        sink.count(settings.grid.first_bin + static_cast<u32>(lane(bin, i)), 1);
                      });
                    });
}

}  // namespace carom::observe
