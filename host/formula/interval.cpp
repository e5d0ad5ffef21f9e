#include "host/formula/interval.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace carom::formula {
namespace {

using enum Operation;

constexpr Interval kAnything{-HUGE_VAL, HUGE_VAL};

Interval between(double a, double b) { return {std::min(a, b), std::max(a, b)}; }

Interval magnitude(const Interval& a) {
  return {std::max({a.low, -a.high, 0.0}), std::max(-a.low, a.high)};
}

Interval product(const Interval& a, const Interval& b) {
  const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
  const auto [low, high] = std::minmax(
      {times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
  return {low, high};
}

Interval cosine(const Interval& a) {
  const auto holds_a_turn_from = [&](double angle) {
    return std::floor((a.high - angle) / (2 * kPi)) >= std::ceil((a.low - angle) / (2 * kPi));
  };
  const Interval ends = between(std::cos(a.low), std::cos(a.high));
  return {holds_a_turn_from(kPi) ? -1 : ends.low, holds_a_turn_from(0) ? 1 : ends.high};
}

/// For a function that is monotone on its domain.
std::optional<Interval> monotone(Operation operation, const Interval& a, const Interval& domain,
                                 double second = 0) {
  if (a.high < domain.low || a.low > domain.high) return std::nullopt;
  return between(compute(operation, std::max(domain.low, a.low), second),
                 compute(operation, std::min(domain.high, a.high), second));
}

std::optional<Interval> power(const Interval& a, double exponent) {
  if (exponent != std::floor(exponent)) return monotone(kPower, a, {0, HUGE_VAL}, exponent);
  if (std::fmod(exponent, 2) == 0) return monotone(kPower, magnitude(a), {0, HUGE_VAL}, exponent);
  if (a.low >= 0) return monotone(kPower, a, {0, HUGE_VAL}, exponent);
  return a.high >= 0 ? kAnything : monotone(kPower, a, kAnything, exponent);
}

std::optional<Interval> bound_of(const Node& node, const Interval& a, const Interval& b) {
  const bool is_square = node.operands[0] == node.operands[1];
  // clang-format off
  switch (node.operation) {
    case kAdd:      return Interval{a.low + b.low, a.high + b.high};
    case kMultiply: return is_square ? product(magnitude(a), magnitude(a)) : product(a, b);
    case kPower:    return power(a, b.low);
    case kMin:      return Interval{std::min(a.low, b.low), std::min(a.high, b.high)};
    case kMax:      return Interval{std::max(a.low, b.low), std::max(a.high, b.high)};
    case kAbs:      return magnitude(a);
    case kCos:      return cosine(a);
    case kSin:      return cosine({a.low - kPi / 2, a.high - kPi / 2});
    case kTan:      return cosine(a).holds(0) ? kAnything : monotone(kTan, a, kAnything);
    case kAtan2:    return Interval{-kPi, kPi};
    case kCosh:     return monotone(kCosh, magnitude(a), kAnything);
    case kLog:      return monotone(kLog, a, {0, HUGE_VAL});
    case kAsin: case kAcos: return monotone(node.operation, a, {-1, 1});
    default:        return monotone(node.operation, a, kAnything);
  }
  // clang-format on
}

}  // namespace

std::optional<Interval> bound(const Formula& formula, std::span<const Interval> variables) {
  constexpr double kLargest = std::numeric_limits<double>::max();
  std::vector<Interval> results(formula.nodes.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Node& node = formula.nodes[i];
    if (operand_count(node.operation) == 0) {
      results[i] =
          node.operation == kNumber ? Interval{node.number, node.number} : variables[node.variable];
      continue;
    }
    const auto result = bound_of(node, results[node.operands[0]], results[node.operands[1]]);
    if (!result) return std::nullopt;
    // An end that has overflowed is still finite, and a sum of such ends has a value.
    results[i] = {std::min(result->low, kLargest), std::max(result->high, -kLargest)};
  }
  return results.back();
}

}  // namespace carom::formula
