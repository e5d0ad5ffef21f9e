#pragma once

#include "carom/flow/member.hpp"
#include "carom/math/series.hpp"

// Finds the first root within a step, however brief the dip behind it. A bound on the second
// derivative gives a parabola that lies above the function. Going to that parabola's root can pass
// no root of the function, and converges on a simple one as fast as Newton's method.

namespace carom::flow {

struct Sloped {
  double value, slope;
};

struct Range {
  double low, high;
};

/// One lane of a series.
struct Strand {
  const double* terms;
  int spacing;
  int degree;

  template <class Real>
  static CAROM_FN Strand of(const Real* series, int degree, int lane) {
    return {reinterpret_cast<const double*>(series) + lane, Lanes<Real>::kCount, degree};
  }

  CAROM_FN double operator[](int j) const { return terms[static_cast<long>(j) * spacing]; }

  /// With `first` for its first term.
  CAROM_FN Sloped at(double s, double first) const {
    Sloped sum{(*this)[degree], 0};
    CAROM_ROLLED
    for (int j = degree - 1; j >= 0; --j)
      sum = {fma(sum.value, s, j == 0 ? first : (*this)[j]), fma(sum.slope, s, sum.value)};
    return sum;
  }
  CAROM_FN Sloped at(double s) const { return at(s, terms[0]); }
};

/// One lane of a pair of series.
struct Track {
  Strand x, y;

  template <class Real>
  static CAROM_FN Track of(const series::Room<Real>& room, u32 first, int degree, int lane) {
    return {Strand::of(room[first], degree, lane), Strand::of(room[first + 1], degree, lane)};
  }

  CAROM_FN Vec2<double> operator[](int j) const { return {x[j], y[j]}; }
  /// Its velocity is by the step's parameter.
  CAROM_FN State<double> at(double s) const {
    const Sloped along = x.at(s);
    const Sloped up = y.at(s);
    return {{along.value, up.value}, {along.slope, up.slope}};
  }
};

/// Bounds the second derivative, from 0 to `limit`, of the polynomial with these terms.
template <class TermAt>
CAROM_FN Range bow_of(TermAt term, int degree, double limit) {
  Range bow{0, 0};
  CAROM_ROLLED
  for (int j = degree; j > 2; --j) {
    const double part = j * (j - 1) * term(j);
    bow = {(bow.low + min(part, 0.0)) * limit, (bow.high + max(part, 0.0)) * limit};
  }
  return {fma(2.0, term(2), bow.low), fma(2.0, term(2), bow.high)};
}

/// Nothing happens before `at`.
struct Approach {
  enum End : unsigned char {
    kClear,      ///< It is the limit, or as far as a series holds.
    kReached,    ///< It is a root.
    kUndecided,  ///< The bound was too loose to get further. A shorter step will have a better one.
  };

  double at;
  End end;
};

/// Where f first rises through zero, or is rising beyond it. Its second derivative is at most
/// `bow`, and its values are good to `noise`.
template <class Function>
CAROM_FN Approach approach(Function f, double bow, double from, double limit, double noise) {
  constexpr int kRounds = 32;
  double at = from;
  CAROM_ROLLED
  for (int round = 0; round < kRounds; ++round) {
    Sloped here = f(at);
    const bool rises = here.slope > 0;
    const bool arrives = rises && here.value >= -noise;
    if (rises && here.value >= 0) return {at, Approach::kReached};
    // A hop that would not clear the noise ends where it is lower than it began.
    if (!rises && fma(here.slope, here.slope, -2 * bow * (here.value + noise)) <= 0)
      here.value = -noise;
    const double discriminant = fma(here.slope, here.slope, -2 * bow * here.value);
    if (rises ? discriminant < 0 : bow <= 0) return {limit, Approach::kClear};
    const double root = sqrt(discriminant);
    const double next =
        at + (rises ? -2 * here.value : root - here.slope) / (rises ? here.slope + root : bow);
    if (!(next < limit)) return {limit, Approach::kClear};
    if (arrives || (rises && next == at)) return {next, Approach::kReached};
    at = next;
  }
  return {at, Approach::kUndecided};
}

/// So many of a series' last terms show its error: by symmetry, three in a row may vanish.
constexpr int kTelling = 4;

/// The same for value + scale·(series − its first term). `error` is the share of it that its last
/// terms may be, and `decay` the ratio of successive terms there; none for a polynomial.
CAROM_CALLED Approach approach_formula(Strand series, double value, double scale, double limit,
                                       double error, double decay) {
  constexpr double kMostCancellation = 8;
  constexpr int kMostCuts = 16;
  const double first = value / scale;
  double body = 0;

  CAROM_ROLLED
  for (int cuts = 0;; ++cuts, limit *= 0.75) {
    if (cuts == kMostCuts) return {0, Approach::kUndecided};
    double rest = 0;
    double last = 0;
    double weight = decay > 0 ? 1 : 0;
    CAROM_ROLLED
    for (int j = series.degree; j > 2; --j) {
      rest = (rest + abs(series[j])) * limit;
      last = fma(weight, abs(series[j]), last) * limit;
      weight = j > series.degree - kTelling + 1 ? weight * decay : 0;
    }
    const double square = limit * limit;
    body = fma(abs(series[2]), square, fma(abs(series[1]), limit, abs(first)));
    const bool converges = last * square <= error * fma(rest, square, body);
    if (converges && (rest * square <= kMostCancellation * body || body == 0)) {
      body = fma(rest, square, body);
      break;
    }
  }
  if (body == 0) return {limit, Approach::kClear};

  // With values about 1, no scale of the formula can overflow a square.
  const double factor = times_sign(1 / body, scale);
  const Range bow =
      bow_of([&](int j) CAROM_LAMBDA { return factor * series[j]; }, series.degree, limit);
  const auto f = [&](double s) CAROM_LAMBDA {
    const Sloped plain = series.at(s, first);
    return Sloped{factor * plain.value, factor * plain.slope};
  };
  return approach(f, bow.high, 0, limit, kEpsilon);
}

}  // namespace carom::flow
