#pragma once

#include "carom/math/vec2.hpp"

namespace carom {

/// A function near a point: value + slope·s + bow·s².
template <class Value>
struct Jet {
  Value value, slope, bow;
};

/// Its terms are numbers or vectors, lowest power first.
template <class Value, int kDegree>
struct Polynomial {
  static constexpr int kTerms = kDegree + 1;

  Value term[kTerms];

  template <class Real>
  CAROM_FN Value at(const Real& u) const {
    Value sum = term[kDegree];
    CAROM_UNROLL
    for (int i = kDegree - 1; i >= 0; --i) sum = fma(u, sum, term[i]);
    return sum;
  }

  /// Of the terms up to the power `kUpTo`.
  template <int kUpTo = kDegree, class Real>
  CAROM_FN Jet<Value> jet_at(const Real& u) const {
    Jet<Value> jet{fma(u, term[kUpTo], term[kUpTo - 1]), term[kUpTo], term[kUpTo]};
    jet.slope = fma(u, jet.slope, jet.value);
    jet.value = fma(u, jet.value, term[kUpTo - 2]);
    CAROM_UNROLL
    for (int i = kUpTo - 3; i >= 0; --i) {
      jet.bow = fma(u, jet.bow, jet.slope);
      jet.slope = fma(u, jet.slope, jet.value);
      jet.value = fma(u, jet.value, term[i]);
    }
    return jet;
  }
};

}  // namespace carom
