#pragma once

#include "carom/math/tape.hpp"

// Taylor series of a motion x″ = a(x, x′, t), and of formulas along it.
//
// From order 1 on, a formula's term is linear in its operands' terms of that order. The rest is a
// few "tails": convolutions of lower orders. So a program has steps, which give all values and
// weights once, and then, for each order, tails and weighted sums. No function needs a recurrence
// of its own: the compiler derives each from the function's derivative.

namespace carom::series {

constexpr int kMostOrder = 20;
/// The room for one series. Positions run two orders ahead of the formulas.
constexpr int kTerms = kMostOrder + 3;

/// Four coordinates, of which the last two are a perturbation; their rates; and the time. Each has
/// the series of its number. The offset unfolds a position, and is constant within a step.
enum Variable : unsigned char {
  kX,
  kY,
  kShiftX,
  kShiftY,
  kVx,
  kVy,
  kShiftVx,
  kShiftVy,
  kTime,
  kOffsetX,
  kOffsetY,
  kVariables,
};

/// A value, from earlier ones. For a number or a variable, `a` is its index.
struct Step {
  u32 operation, a, b;
};

/// The index of the number 1, which a compiler can then fold away.
constexpr u32 kOne = ~u32{0};

enum Convolution : unsigned char {
  kProduct,  ///< Σ a[j]·b[k − j], for j from 1 to k − 1.
  kSquare,   ///< The same, where b is a.
  kChain,    ///< The same and, in the next place, that sum with the weights j/k.
};

struct Tail {
  u32 kind;
  u32 a, b;  ///< Places among the terms.
  u32 to;    ///< A place among the tails.
};

/// A summand: a value times a tail, or times a series' term of the present order.
struct Term {
  u32 weight;
  u32 is_tail, from;
  u32 to;  ///< The place that takes the sum so far, or kGoesOn.
};
constexpr u32 kGoesOn = ~u32{0};

/// Records among a program's words.
struct List {
  u32 at = 0, count = 0;

  template <class Record, class Visit>
  CAROM_FN void for_each(const u32* code, Visit visit) const {
    const auto* records = reinterpret_cast<const Record*>(code + at);
    CAROM_ROLLED
    for (u32 i = 0, end = count; i < end; ++i) visit(records[i], i);
  }
};

struct Outline {
  u32 order = 0;
  u32 coordinates = 2;
  u32 accelerations[4]{};  ///< Their values.
  u32 series = 0, tails = 0;
  u32 reads_time = 0;
};

struct Listing : Outline {
  List steps, convolutions, terms;
};

/// A program that is read as it runs. A GPU's kernel has one of the same members written out.
struct Listed {
  const Listing& listing;
  const u32* code;

  CAROM_FN const Outline& outline() const { return listing; }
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
CAROM_FN Real value_of(const Step& step, const double* numbers, const Real* variables,
                       const Real* values) {
  const auto operation = static_cast<Operation>(step.operation);
  if (operation == Operation::kNumber) return Real(step.a == kOne ? 1 : numbers[step.a]);
  if (operation == Operation::kVariable) return variables[step.a];
  return apply(operation, values[step.a], values[step.b]);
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
  program.steps([&](const Step& step, u32 i) CAROM_LAMBDA {
    room.values[i] = value_of(step, numbers, variables, room.values);
  });
  begin(outline, variables, unit, room);
  CAROM_GPU_UNROLL
  for (int order = 1; order <= static_cast<int>(outline.order); ++order) {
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
  }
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
