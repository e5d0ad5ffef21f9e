#include <algorithm>
#include <cmath>
#include <utility>

#include "host/formula/formula.hpp"

namespace carom::formula {

template <class Real>
Real compute(Operation operation, Real a, Real b) {
  using enum Operation;
  // clang-format off
  switch (operation) {
    case kNumber: case kVariable: return a;
    case kNegate:   return -a;
    case kSin:      return std::sin(a);
    case kCos:      return std::cos(a);
    case kTan:      return std::tan(a);
    case kAsin:     return std::asin(a);
    case kAcos:     return std::acos(a);
    case kAtan:     return std::atan(a);
    case kSinh:     return std::sinh(a);
    case kCosh:     return std::cosh(a);
    case kTanh:     return std::tanh(a);
    case kExp:      return std::exp(a);
    case kLog:      return std::log(a);
    case kLog10:    return std::log10(a);
    case kSqrt:     return std::sqrt(a);
    case kAbs:      return std::abs(a);
    case kFloor:    return std::floor(a);
    case kCeil:     return std::ceil(a);
    case kRound:    return std::round(a);
    case kSign:     return a < 0 ? -1 : 1;
    case kAdd:      return a + b;
    case kSubtract: return a - b;
    case kMultiply: return a * b;
    case kDivide:   return a / b;
    case kPower:    return std::pow(a, b);
    case kAtan2:    return std::atan2(a, b);
    case kHypot:    return std::hypot(a, b);
    case kMin:      return std::min(a, b);
    case kMax:      return std::max(a, b);
  }
  // clang-format on
  std::unreachable();
}

template double compute(Operation, double, double);
template long double compute(Operation, long double, long double);

namespace {

template <class Real>
Real evaluate_as(const Formula& formula, std::span<const Real> values) {
  std::vector<Real> results(formula.nodes.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Node& node = formula.nodes[i];
    if (operand_count(node.operation) == 0) {
      results[i] = node.operation == Operation::kNumber ? node.number : values[node.variable];
    } else {
      results[i] = compute(node.operation, results[node.operands[0]], results[node.operands[1]]);
    }
    // Otherwise min, max or a power could hide it.
    if (std::isnan(results[i])) return results[i];
  }
  return results.back();
}

}  // namespace

double evaluate(const Formula& formula, std::span<const double> values) {
  return evaluate_as(formula, values);
}

long double evaluate_at(const Formula& formula, long double value) {
  return evaluate_as<long double>(formula, {&value, 1});
}

Formula bind(Formula formula, std::size_t kept, std::span<const double> values) {
  for (Node& node : formula.nodes) {
    if (node.operation == Operation::kVariable && node.variable >= kept)
      node = {.number = values[node.variable - kept]};
  }
  return formula;
}

int stack_depth(const Formula& formula) {
  int size = 0;
  int deepest = 0;
  for (const Node& node : formula.nodes) {
    size += 1 - operand_count(node.operation);
    deepest = std::max(deepest, size);
  }
  return deepest;
}

}  // namespace carom::formula
