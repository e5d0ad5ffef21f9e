#pragma once

#include "carom/math/polynomial.hpp"

namespace carom {

/// A parabola's error is of third order, so after a step this short it is below rounding.
template <class Scalar>
constexpr double kLastStep = 0x1p-22;
template <>
inline constexpr double kLastStep<double> = 0x1p-17;
template <>
inline constexpr double kLastStep<float> = 0x1p-8;

/// The way to where a jet's parabola rises through zero or, if it never does, to its vertex.
template <class Real>
CAROM_FN Real step_to_rise(const Jet<Real>& f) {
  const Real discriminant = fma(Real(-4) * f.bow, f.value, f.slope * f.slope);
  const Real root = sqrt(max(discriminant, Real(0)));
  // Of the root's two forms, the one that does not cancel.
  const auto direct = f.slope > Real(0) && discriminant > Real(0);
  return select(direct, Real(-2) * f.value, root - f.slope) /
         select(direct, f.slope + root, Real(2) * f.bow);
}

/// As good as the parabola's step near a simple root, and with no square root.
template <class Real>
CAROM_FN Real halley_step(const Jet<Real>& f) {
  return f.value * f.slope / fma(f.value, f.bow, -(f.slope * f.slope));
}

/// A stretch of [-1, 1] on which a function turns at most once.
template <Plain Real>
struct Bracket {
  Real low, high;
  bool valley;  ///< Whether it falls before it rises, and not after.
};

/// Where a function rises through zero or, if it never does, where its rise comes closest. Its
/// third derivative may be about `roughness`.
template <Plain Real, class JetAt>
CAROM_FN Real rising_root(JetAt jet_at, const Bracket<Real>& whole, Real u, Real roughness = 1) {
  constexpr auto kStep = static_cast<Real>(kLastStep<Real>);
  constexpr int kParabolas = 12;  // Then bisection, which always ends.
  const Real last_step = kStep / sqrt(roughness);
  Real low = whole.low;
  Real high = whole.high;
  CAROM_ROLLED
  for (int round = 0;; ++round) {
    const Jet<Real> f = jet_at(u);
    const bool before = f.slope > 0 ? f.value < 0 : whole.valley;
    low = before ? u : low;
    high = before ? high : u;

    const Real step = step_to_rise(f);
    const Real aim = clamp(u + step, whole.low, whole.high);
    const bool astray = round >= kParabolas || (step > 0) != before || aim < low || aim > high;
    const Real next = astray ? (low + high) / 2 : aim;
    if (!(abs(next - u) > (astray ? 4 * kStep * kStep * kStep : last_step))) return next;
    u = next;
  }
}

/// The same for a function that rises all over [-1, 1].
template <Plain Real, class JetAt>
CAROM_FN Real rising_root(JetAt jet_at, Real guess) {
  return rising_root(jet_at, Bracket<Real>{-1, 1, guess < 0}, guess);
}

}  // namespace carom
