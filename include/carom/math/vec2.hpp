#pragma once

#include "carom/math/scalar.hpp"

namespace carom {

template <class Real>
struct Vec2 {
  Real x{}, y{};

  friend CAROM_FN Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
  friend CAROM_FN Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
  friend CAROM_FN Vec2 operator-(const Vec2& a) { return {-a.x, -a.y}; }
  friend CAROM_FN Vec2 operator*(const Real& k, const Vec2& a) { return {k * a.x, k * a.y}; }
  friend CAROM_FN Vec2 operator/(const Vec2& a, const Real& k) { return {a.x / k, a.y / k}; }
};

template <Plain Real>
CAROM_FN bool operator==(const Vec2<Real>& a, const Vec2<Real>& b) {
  return a.x == b.x && a.y == b.y;
}

template <class To, class From>
CAROM_FN Vec2<To> convert(const Vec2<From>& a) {
  return {convert<To>(a.x), convert<To>(a.y)};
}

template <class Real>
CAROM_FN Vec2<ScalarOf<Real>> lane(const Vec2<Real>& a, int index) {
  return {lane(a.x, index), lane(a.y, index)};
}

template <class Real>
CAROM_FN void set_lane(Vec2<Real>& a, int index, const Vec2<ScalarOf<Real>>& value) {
  set_lane(a.x, index, value.x);
  set_lane(a.y, index, value.y);
}

// In what follows, a vector of plain numbers may meet a vector of packs.

template <class A, class B>
CAROM_FN auto dot(const Vec2<A>& a, const Vec2<B>& b) {
  return fma(a.x, b.x, a.y * b.y);
}

/// a·b + addend, in the two operations that a·b alone takes.
template <class A, class B, class C>
CAROM_FN auto dot_plus(const Vec2<A>& a, const Vec2<B>& b, const C& addend) {
  return fma(a.x, b.x, fma(a.y, b.y, addend));
}

template <class A, class B>
CAROM_FN auto cross(const Vec2<A>& a, const Vec2<B>& b) {
  return fma(a.x, b.y, -(a.y * b.x));
}

/// k·a + b.
template <class Real>
CAROM_FN Vec2<Real> fma(const Real& k, const Vec2<Real>& a, const Vec2<Real>& b) {
  return {fma(k, a.x, b.x), fma(k, a.y, b.y)};
}

/// A quarter turn counter-clockwise.
template <class Real>
CAROM_FN Vec2<Real> left_of(const Vec2<Real>& a) {
  return {-a.y, a.x};
}

/// `a` turned by the angle whose cosine and sine are `turn`.
template <class Real>
CAROM_FN Vec2<Real> rotate(const Vec2<Real>& a, const Vec2<Real>& turn) {
  return fma(turn.x, a, turn.y * left_of(a));
}

/// `a` in the frame whose x axis is the unit vector `axis`.
template <class Real>
CAROM_FN Vec2<Real> seen_along(const Vec2<Real>& axis, const Vec2<Real>& a) {
  return {dot(axis, a), cross(axis, a)};
}

template <class Real>
CAROM_FN Real length(const Vec2<Real>& a) {
  return sqrt(dot(a, a));
}

template <class Real>
CAROM_FN Vec2<Real> normalized(const Vec2<Real>& a) {
  return a / length(a);
}

/// Back to unit length, to second order, for a vector that is close to it.
template <class Real>
CAROM_FN Vec2<Real> renormalized(const Vec2<Real>& a) {
  const Real shortfall = dot_plus(-a, a, Real(1));
  return fma(shortfall * fma(shortfall, Real(0.375), Real(0.5)), a, a);
}

template <class Real>
CAROM_FN Vec2<Real> select(const MaskOf<Real>& condition, const Vec2<Real>& if_true,
                           const Vec2<Real>& if_false) {
  return {select(condition, if_true.x, if_false.x), select(condition, if_true.y, if_false.y)};
}

template <class Real>
CAROM_FN Vec2<Real> zero_unless(const MaskOf<Real>& condition, const Vec2<Real>& a) {
  return {zero_unless(condition, a.x), zero_unless(condition, a.y)};
}

}  // namespace carom
