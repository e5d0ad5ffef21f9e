#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

/// So many derivatives are carried at once. More take further passes.
constexpr int kSlopes = 4;

/// A number with its derivatives. Its value rounds as a plain number's does, and alone decides
/// comparisons, so the derivatives are those of the branches taken.
template <class Scalar>
struct Dual {
  Scalar value{};
  Scalar slope[kSlopes]{};

  Dual() = default;
  /// Implicit, so that constants mix with duals in a formula.
  template <Plain Number>
  CAROM_FN Dual(Number constant) : value(static_cast<Scalar>(constant)) {}
  template <class Other>
  CAROM_FN explicit Dual(const Dual<Other>& other)
      : Dual(static_cast<Scalar>(other.value),
             [&](int k) CAROM_LAMBDA { return static_cast<Scalar>(other.slope[k]); }) {}
  template <class SlopeOf>
  CAROM_FN Dual(Scalar its_value, SlopeOf slope_of) : value(its_value) {
    CAROM_UNROLL
    for (int k = 0; k < kSlopes; ++k) slope[k] = slope_of(k);
  }

#define CAROM_DUAL(value, slope) Dual(value, [&](int k) CAROM_LAMBDA { return slope; })
  friend CAROM_FN Dual operator-(const Dual& a) { return CAROM_DUAL(-a.value, -a.slope[k]); }
  friend CAROM_FN Dual operator+(const Dual& a, const Dual& b) {
    return CAROM_DUAL(a.value + b.value, a.slope[k] + b.slope[k]);
  }
  friend CAROM_FN Dual operator-(const Dual& a, const Dual& b) {
    return CAROM_DUAL(a.value - b.value, a.slope[k] - b.slope[k]);
  }
  friend CAROM_FN Dual operator*(const Dual& a, const Dual& b) {
    return CAROM_DUAL(a.value * b.value, a.value * b.slope[k] + a.slope[k] * b.value);
  }
  friend CAROM_FN Dual operator/(const Dual& a, const Dual& b) {
    const Scalar quotient = a.value / b.value;
    return CAROM_DUAL(quotient, (a.slope[k] - quotient * b.slope[k]) / b.value);
  }
  friend CAROM_FN Dual fma(const Dual& a, const Dual& b, const Dual& c) {
    return CAROM_DUAL(fma(a.value, b.value, c.value),
                      a.value * b.slope[k] + a.slope[k] * b.value + c.slope[k]);
  }
  /// At zero, where it has no derivative, it counts as constant.
  friend CAROM_FN Dual sqrt(const Dual& a) {
    const Scalar root = sqrt(a.value);
    const Scalar rate = root > 0 ? 1 / (2 * root) : 0;
    return CAROM_DUAL(root, rate * a.slope[k]);
  }
#undef CAROM_DUAL

  friend CAROM_FN bool operator==(const Dual& a, const Dual& b) { return a.value == b.value; }
  friend CAROM_FN bool operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  friend CAROM_FN bool operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
  friend CAROM_FN bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  friend CAROM_FN bool operator>=(const Dual& a, const Dual& b) { return a.value >= b.value; }

  friend CAROM_FN Dual select(bool condition, const Dual& a, const Dual& b) {
    return condition ? a : b;
  }
  friend CAROM_FN Dual min(const Dual& a, const Dual& b) { return a < b ? a : b; }
  friend CAROM_FN Dual max(const Dual& a, const Dual& b) { return a > b ? a : b; }
  friend CAROM_FN Dual abs(const Dual& a) { return a.value < 0 ? -a : a; }
  friend CAROM_FN Dual floor(const Dual& a) { return floor(a.value); }
};

template <class Number>
struct Lanes<Dual<Number>> : Lanes<Number> {};

template <Plain T>
CAROM_FN T value_of(T x) {
  return x;
}
template <class Scalar>
CAROM_FN Scalar value_of(const Dual<Scalar>& x) {
  return x.value;
}

/// `value`, with the derivatives of x.
template <class Real>
CAROM_FN Real with_value(Real x, ScalarOf<Real> value) {
  if constexpr (Plain<Real>) {
    return value;
  } else {
    x.value = value;
    return x;
  }
}

/// The time of impact, from the moment at which the values touch: zero, with the derivatives of
/// the time that a gap takes to close.
template <class Real>
CAROM_FN Real delay_of(const Real& gap, const Real& approach) {
  return approach > Real(0) ? with_value(with_value(gap, 0) / approach, 0) : Real(0);
}

}  // namespace carom
