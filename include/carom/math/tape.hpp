#pragma once

#include "carom/math/elementary.hpp"

// Formulas as data, evaluated to the same bits on every target.

namespace carom {

enum class Operation : unsigned char {
  // No operands.
  kNumber,
  kVariable,
  // One operand.
  kNegate,
  kSin,
  kCos,
  kTan,
  kAsin,
  kAcos,
  kAtan,
  kSinh,
  kCosh,
  kTanh,
  kExp,
  kLog,
  kLog10,
  kSqrt,
  kAbs,
  kFloor,
  kCeil,
  kRound,
  kSign,  ///< −1 or, from 0 on, +1. It comes of derivatives.
  // Two operands.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kPower,
  kAtan2,
  kHypot,
  kMin,
  kMax,
};

CAROM_FN constexpr int operand_count(Operation operation) {
  if (operation < Operation::kNegate) return 0;
  return operation < Operation::kAdd ? 1 : 2;
}

/// The most values that a tape may leave waiting for their operation.
constexpr int kTapeDepth = 16;

template <class Scalar>
struct TapeStep {
  Scalar operation;
  Scalar argument;  ///< A number, or the index of a variable.
};

namespace detail {

CAROM_FN double any_log(double x) {
  if (x > 0) return x > 1e308 ? x : log(x);
  return x == 0 ? -exp(1e3) : not_a_number();
}

CAROM_FN double any_atan2(double y, double x) {
  if (x != x || y != y) return not_a_number();
  return x == 0 && y == 0 ? 0 : atan2(y, x);
}

CAROM_FN double power(double base, double exponent) {
  if (exponent != floor(exponent) || abs(exponent) > 1e9) return exp(exponent * any_log(base));
  double product = 1;
  for (auto bits = static_cast<u32>(abs(exponent)); bits != 0; bits /= 2, base *= base) {
    if (bits % 2 != 0) product *= base;
  }
  return exponent < 0 ? 1 / product : product;
}

CAROM_FN double hyperbolic(Operation operation, double a) {
  const double rising = exp(operation == Operation::kTanh ? clamp(a, -20.0, 20.0) : a);
  const double falling = 1 / rising;
  if (operation == Operation::kTanh) return (rising - falling) / (rising + falling);
  return (operation == Operation::kSinh ? rising - falling : rising + falling) / 2;
}

/// The operations that packs lack.
CAROM_CALLED double apply_to_one(Operation operation, double a, double b) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case kSinh: case kCosh: case kTanh: return hyperbolic(operation, a);
    case kAsin:  return any_atan2(a, sqrt((1 - a) * (1 + a)));
    case kAcos:  return any_atan2(sqrt((1 - a) * (1 + a)), a);
    case kAtan:  return atan2(a, 1.0);
    case kExp:   return exp(a);
    case kLog:   return any_log(a);
    case kLog10: return any_log(a) / 2.302585092994046;
    case kCeil:  return -floor(-a);
    case kRound: return a < 0 ? -floor(0.5 - a) : floor(a + 0.5);
    case kPower: return power(a, b);
    case kAtan2: return any_atan2(a, b);
    case kHypot: return sqrt(fma(a, a, b * b));
    default:     return a;
  }
  // clang-format on
}

template <class Real>
CAROM_FN Real circular(Operation operation, const Real& a) {
  const Vec2<Real> turn = direction_at(a);
  if (operation == Operation::kTan) return turn.y / turn.x;
  return operation == Operation::kSin ? turn.y : turn.x;
}

template <class Real>
CAROM_FN Real apply_by_lanes(Operation operation, const Real& a, const Real& b) {
  Real result;
  for (int i = 0; i < Lanes<Real>::kCount; ++i)
    set_lane(result, i, apply_to_one(operation, lane(a, i), lane(b, i)));
  return result;
}

}  // namespace detail

/// For doubles, and packs of them.
template <class Real>
CAROM_FN Real apply(Operation operation, const Real& a, const Real& b) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case kSin: case kCos: case kTan: return detail::circular(operation, a);
    case kNegate:   return -a;
    case kSqrt:     return sqrt(a);
    case kAbs:      return abs(a);
    case kFloor:    return floor(a);
    case kSign:     return select(a < Real(0), Real(-1), Real(1));
    case kAdd:      return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide:   return a / b;
    case kMin:      return min(a, b);
    case kMax:      return max(a, b);
    default:        return detail::apply_by_lanes(operation, a, b);
  }
  // clang-format on
}

/// Runs steps in postfix order. The result is NaN if any step is.
template <class Scalar>
CAROM_APART double run_tape(const TapeStep<Scalar>* steps, int count, const double* variables) {
  double stack[kTapeDepth]{};
  int size = 0;
  CAROM_ROLLED
  for (int i = 0; i < count; ++i) {
    const auto operation = static_cast<Operation>(row_at(steps[i].operation));
    const int operands = operand_count(operation);
    size -= operands;
    double value = steps[i].argument;
    if (operation == Operation::kVariable) value = variables[row_at(value)];
    if (operands > 0) value = apply(operation, stack[size], stack[size + operands - 1]);
    if (value != value) return value;
    stack[size++] = value;
  }
  return stack[0];
}

}  // namespace carom
