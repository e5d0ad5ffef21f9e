#pragma once

#include "carom/math/dual.hpp"

namespace carom {

/// A vector in two or three dimensions.
template <class Real, int kSize>
struct Vec {
  Real part[kSize];

  template <class PartOf>
  static CAROM_FN Vec of(PartOf part_of) {
    Vec result;
    CAROM_UNROLL
    for (int k = 0; k < kSize; ++k) result.part[k] = part_of(k);
    return result;
  }

  CAROM_FN Real& operator[](int k) { return part[k]; }
  CAROM_FN const Real& operator[](int k) const { return part[k]; }

#define CAROM_VEC(part) of([&](int k) CAROM_LAMBDA { return part; })
  static CAROM_FN Vec along(int axis, const Real& size) {
    return CAROM_VEC(k == axis ? size : Real(0));
  }
  friend CAROM_FN Vec operator-(const Vec& a) { return CAROM_VEC(-a[k]); }
  friend CAROM_FN Vec operator+(const Vec& a, const Vec& b) { return CAROM_VEC(a[k] + b[k]); }
  friend CAROM_FN Vec operator-(const Vec& a, const Vec& b) { return CAROM_VEC(a[k] - b[k]); }
  friend CAROM_FN Vec operator*(const Real& x, const Vec& a) { return CAROM_VEC(x * a[k]); }
  friend CAROM_FN Vec operator/(const Vec& a, const Real& x) { return CAROM_VEC(a[k] / x); }
  /// x·a + b.
  friend CAROM_FN Vec fma(const Real& x, const Vec& a, const Vec& b) {
    return CAROM_VEC(fma(x, a[k], b[k]));
  }
#undef CAROM_VEC

  friend CAROM_FN Real dot(const Vec& a, const Vec& b) {
    Real sum = a[0] * b[0];
    CAROM_UNROLL
    for (int k = 1; k < kSize; ++k) sum = fma(a[k], b[k], sum);
    return sum;
  }
  friend CAROM_FN Real length(const Vec& a) { return sqrt(dot(a, a)); }
};

template <class To, class From, int kSize>
CAROM_FN Vec<To, kSize> convert(const Vec<From, kSize>& a) {
  return Vec<To, kSize>::of([&](int k) CAROM_LAMBDA { return convert<To>(a[k]); });
}

template <class Real, int kSize>
CAROM_FN auto value_of(const Vec<Real, kSize>& a) {
  return Vec<ScalarOf<Real>, kSize>::of([&](int k) CAROM_LAMBDA { return value_of(a[k]); });
}

}  // namespace carom
