#pragma once

#include "carom/math/tape.hpp"

// Taylor series of a motion x″ = a(x, x′, t), and of formulas along it.
//
// From order 1 on, a formula's term is linear in its operands' terms of that order. The rest is a
// few "tails": convolutions of lower orders. So a program has steps, which give all values and
// weights once, and then, for each order, tails and weighted sums. No function needs a recurrence
// of its own: the compiler derives each from the function's derivative.

namespace carom::series {

constexpr int kMostOrder = 19;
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
  u32 audited = 0;  ///< So many of the first steps give the force and the walls.
};

struct Listing : Outline {
  List steps, convolutions, terms;
};

}  // namespace carom::series
