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

/// A stretch of [-1, 1] on which a function turns at most once.
template <class Real>
struct Bracket {
  Real low, high;
  MaskOf<Real> valley;  ///< Whether it falls before it rises, and not after.
};

/// Where a function rises through zero or, if it never does, where its rise comes closest. Each
/// lane takes the steps that it would take alone.
template <class Real, class JetAt>
CAROM_FN Real rising_root(JetAt jet_at, const Bracket<Real>& whole, Real u,
                          MaskOf<Real> searching = MaskOf<Real>(true)) {
  constexpr double kStep = kLastStep<ScalarOf<Real>>;
  constexpr int kParabolas = 12;  // Then bisection, which always ends.
  Real low = whole.low;
  Real high = whole.high;
  CAROM_ROLLED
  for (int round = 0; any(searching); ++round) {
    const Jet<Real> f = jet_at(u);
    const auto rises = f.slope > Real(0);
    const auto before = (rises && f.value < Real(0)) || (!rises && whole.valley);
    low = select(before, u, low);
    high = select(before, high, u);

    const Real step = step_to_rise(f);
    const Real aim = clamp(u + step, whole.low, whole.high);
    const auto astray =
        MaskOf<Real>(round >= kParabolas) || (step > Real(0)) != before || aim < low || aim > high;
    const Real next = select(astray, Real(0.5) * (low + high), aim);
    const auto moves = abs(next - u) > select(astray, Real(4 * kStep * kStep * kStep), Real(kStep));
    u = select(searching, next, u);
    searching = searching && moves;
  }
  return u;
}

/// The same for a function that rises all over [-1, 1].
template <Plain Real, class JetAt>
CAROM_FN Real rising_root(JetAt jet_at, Real guess) {
  return rising_root(jet_at, Bracket<Real>{-1, 1, guess < 0}, guess);
}

}  // namespace carom
