#pragma once

#include "carom/math/scalar.hpp"

namespace carom::observe {

/// Equal bins along one coordinate.
struct BinAxis {
  double low = 0;
  double bins_per_unit = 0;
  u32 bins = 0;
  u32 unused = 0;  ///< Padding would enter the hash of the inputs.
};

/// A BinAxis, in the precision of a run.
template <class Real>
class Binner {
 public:
  using Scalar = ScalarOf<Real>;

  CAROM_FN explicit Binner(const BinAxis& axis)
      : low_(static_cast<Scalar>(axis.low)),
        bins_per_unit_(static_cast<Scalar>(axis.bins_per_unit)),
        bins_(static_cast<Scalar>(axis.bins)) {}

  /// What rounding puts beyond the axis goes into the outer bins, and NaN into the first.
  CAROM_FN Real operator()(const Real& value) const {
    return floor(clamp((value - low_) * bins_per_unit_, Real(0), Real(bins_ - 1)));
  }

  CAROM_FN MaskOf<Real> covers(const Real& value) const {
    const Real place = (value - low_) * bins_per_unit_;
    return place >= Real(0) && place <= Real(bins_);
  }

  /// The bin of a grid whose rows run along this axis.
  CAROM_FN Real operator()(const Real& value, const Real& row) const {
    return fma(row, Real(bins_), (*this)(value));
  }

 private:
  Scalar low_, bins_per_unit_, bins_;
};

/// A histogram's axes, and its place among the bins of a run.
struct Grid {
  BinAxis columns, rows;
  u32 first_bin = 0;
};

}  // namespace carom::observe
