#pragma once

#include "carom/math/polynomial.hpp"
#include "carom/math/series_program.hpp"

// The recurrences that a program of series runs on: for a GPU, for packs and for the reference.

namespace carom::series {

/// A program that is read as it runs. A GPU's kernel has one of the same members written out.
struct Listed {
  const Listing& listing;
  const u32* code;

  CAROM_FN const Outline& outline() const { return listing; }
  template <class Visit>
  CAROM_FN void orders(Visit visit) const {
    CAROM_ROLLED
    for (u32 order = 1, last = listing.order; order <= last; ++order)
      visit(static_cast<int>(order));
  }
  template <class Visit>
  CAROM_FN void steps(Visit visit) const {
    listing.steps.for_each<Step>(code, visit);
  }
  template <class Visit>
  CAROM_FN void convolutions(Visit visit) const {
    listing.convolutions.for_each<Tail>(code, visit);
  }
  template <class Visit>
  CAROM_FN void terms(Visit visit) const {
    listing.terms.for_each<Term>(code, visit);
  }
};

template <class Real>
struct Room {
  Real* values;
  Real* tails;
  Real* terms;

  CAROM_FN Real* operator[](u32 series) const { return terms + u64{series} * kTerms; }
};

template <class Real>
CAROM_FN void take(const Step& step, const double* numbers, const Real* variables, Real* values,
                   u32 index) {
  const auto operation = static_cast<Operation>(step.operation);
  // The commonest come first, each with a store of its own: packs that meet again pass through
  // memory.
  if (operation == Operation::kMultiply) {
    values[index] = values[step.a] * values[step.b];
  } else if (operation == Operation::kAdd) {
    values[index] = values[step.a] + values[step.b];
  } else if (operation == Operation::kNumber) {
    values[index] = Real(step.a == kOne ? 1 : numbers[step.a]);
  } else if (operation == Operation::kNegate) {
    values[index] = -values[step.a];
  } else if (operation == Operation::kVariable) {
    values[index] = variables[step.a];
  } else {
    values[index] = apply(operation, values[step.a], values[step.b]);
  }
}

template <class Real>
CAROM_FN void convolve(const Tail& tail, int order, const Room<Real>& room) {
  const Real* a = room.terms + tail.a;
  const Real* b = room.terms + tail.b + order;
  Real sum(0);
  if (tail.kind == kProduct) {
    CAROM_GPU_UNROLL
    for (int j = order - 1; j > 0; --j) sum = fma(a[j], b[-j], sum);
  } else if (tail.kind == kSquare) {
    CAROM_GPU_UNROLL
    for (int j = (order - 1) / 2; j > 0; --j) sum = fma(a[j], b[-j], sum);
    sum = sum + sum;
    if (order % 2 == 0) sum = fma(a[order / 2], a[order / 2], sum);
  } else {
    // Product j is in j of the partial sums, which weighs it at the cost of an addition.
    Real weighed(0);
    CAROM_GPU_UNROLL
    for (int j = order - 1; j > 0; --j) {
      sum = fma(a[j], b[-j], sum);
      weighed = weighed + sum;
    }
    room.tails[tail.to + 1] = weighed * Real(ScalarOf<Real>{1} / order);
  }
  room.tails[tail.to] = sum;
}

/// Integrates twice. The velocities' terms of the next order hold the accelerations' of this one.
template <class Real>
CAROM_FN void integrate(u32 coordinates, int order, const Real& unit, const Room<Real>& room) {
  const Real once = unit * Real(ScalarOf<Real>{1} / (order + 1));
  const Real twice = unit * Real(ScalarOf<Real>{1} / (order + 2));
  CAROM_GPU_UNROLL
  for (u32 i = 0; i < coordinates; ++i) {
    const Real velocity = room[kVx + i][order + 1] * once;
    room[kVx + i][order + 1] = velocity;
    room[kX + i][order + 2] = velocity * twice;
  }
}

/// The series of the variables, as far as the values give them.
template <class Real>
CAROM_FN void begin(const Outline& outline, const Real* variables, const Real& unit,
                    const Room<Real>& room) {
  CAROM_GPU_UNROLL
  for (u32 i = 0; i < outline.coordinates; ++i) {
    room[kX + i][0] = variables[kX + i];
    room[kX + i][1] = variables[kVx + i] * unit;
    room[kVx + i][0] = variables[kVx + i];
    room[kVx + i][1] = room.values[outline.accelerations[i]];
  }
  integrate(outline.coordinates, 0, unit, room);
}

/// Expands in the time from now, counted in `unit`. With a unit near the step, no term overflows.
template <class Program, class Real>
CAROM_FN void expand(const Program& program, const double* numbers, const Real* variables,
                     const Real& unit, const Room<Real> room) {
  const Outline outline = program.outline();
  program.steps([&](const Step& step, u32 i)
                    CAROM_LAMBDA { take(step, numbers, variables, room.values, i); });
  begin(outline, variables, unit, room);
  program.orders([&](int order) CAROM_LAMBDA {
    if (outline.reads_time) room[kTime][order] = order == 1 ? unit : Real(0);
    program.convolutions([&](const Tail& tail, u32 /*index*/)
                             CAROM_LAMBDA { convolve(tail, order, room); });
    Real* now = room.terms + order;
    Real sum(0);
    program.terms([&](const Term& term, u32 /*index*/) CAROM_LAMBDA {
      sum = fma(room.values[term.weight], (term.is_tail != 0 ? room.tails : now)[term.from], sum);
      if (term.to == kGoesOn) return;
      now[term.to] = sum;
      sum = Real(0);
    });
    integrate(outline.coordinates, order, unit, room);
  });
}

/// Without its bow.
template <class Real>
CAROM_FN Jet<Real> jet_at(const Real* terms, int degree, const Real& at) {
  Jet<Real> jet{terms[degree], Real(0), Real(0)};
  CAROM_GPU_UNROLL
  for (int j = degree - 1; j >= 0; --j) {
    jet.slope = fma(jet.slope, at, jet.value);
    jet.value = fma(jet.value, at, terms[j]);
  }
  return jet;
}

/// How far a series has moved from its first term, at `at`.
template <class Real>
CAROM_FN Real change(const Real* terms, int degree, const Real& at) {
  Real sum = terms[degree];
  CAROM_GPU_UNROLL
  for (int j = degree - 1; j > 0; --j) sum = fma(sum, at, terms[j]);
  return sum * at;
}

}  // namespace carom::series
