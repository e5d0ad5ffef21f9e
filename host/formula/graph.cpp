#include "host/formula/graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace carom::formula {
namespace {

using enum Operation;

constexpr double kMostMultiplied = 1024;

bool is_whole(double x) { return x == std::floor(x); }

/// u/|u| and |u|/u are a step, and not a pole.
std::optional<Expression> as_sign(Expression over, Expression under) {
  if (under.node().operation != kPower || !under.operand(1).is(-1)) return std::nullopt;
  const auto is_size_of = [](Expression size, Expression f) {
    return size.node().operation == kAbs && size.operand(0) == f;
  };
  if (is_size_of(under.operand(0), over)) return call(kSign, over);
  if (is_size_of(over, under.operand(0))) return call(kSign, under.operand(0));
  return std::nullopt;
}

}  // namespace

Node Expression::node() const { return graph->nodes()[index]; }

std::optional<double> Expression::constant() const {
  return node().operation == kNumber ? std::optional(node().number) : std::nullopt;
}

std::pair<double, Expression> Expression::factored() const {
  if (const auto whole = constant()) return {*whole, graph->number(1)};
  if (node().operation != kMultiply) return {1, *this};
  const std::optional<double> factor = operand(0).constant();
  return factor ? std::pair{*factor, operand(1)} : std::pair{1.0, *this};
}

Formula Expression::extract() const {
  const std::vector<std::size_t> parts = parts_of({this, 1});
  Formula formula;
  formula.nodes.reserve(parts.size());
  for (const std::size_t part : parts) {
    for (std::size_t& operand : formula.nodes.emplace_back(graph->nodes()[part]).operands)
      operand = std::ranges::lower_bound(parts, operand) - parts.begin();
  }
  return formula;
}

Expression Graph::number(double value) { return intern({.number = value + 0.0}); }

Expression Graph::variable(std::size_t index) {
  return intern({.operation = kVariable, .variable = index});
}

Expression Graph::apply(Operation operation, Expression a, Expression b) {
  const std::optional<double> second = b.constant();
  if (const std::optional<double> first = a.constant(); first && second)
    return number(compute(operation, *first, *second));
  // clang-format off
  switch (operation) {
    case kAdd:      return sum(a, b);
    case kMultiply: return product(a, b);
    case kNegate:   return -a;
    case kSubtract: return a - b;
    case kDivide:   return a * pow(b, -1);
    case kSqrt:     return power(a, 0.5);
    case kHypot:    return pow(a * a + b * b, 0.5);
    case kPower:    return second ? power(a, *second) : call(kExp, b * call(kLog, a));
    case kAbs:      return std::abs(a.factored().first) * intern(kAbs, a.factored().second, a.factored().second);
    case kLog10:    return std::numbers::log10e * call(kLog, a);
    case kCeil:     return -call(kFloor, -a);
    case kRound:    return call(kFloor, 0.5 + a);
    default:        return intern(operation, a, b);
  }
  // clang-format on
}

Expression Graph::insert(const Formula& formula, std::span<const Expression> variables) {
  std::vector<Expression> parts;
  parts.reserve(formula.nodes.size());
  for (const Node& node : formula.nodes) {
    if (const int operands = operand_count(node.operation); operands != 0) {
      parts.push_back(
          apply(node.operation, parts[node.operands[0]], parts[node.operands.at(operands - 1)]));
    } else {
      parts.push_back(node.operation == kNumber ? number(node.number) : variables[node.variable]);
    }
  }
  return parts.back();
}

Expression Graph::intern(const Node& node) {
  const u64 content = node.operation == kNumber ? std::bit_cast<u64>(node.number) : node.variable;
  const auto [entry, is_new] = indices_.try_emplace(
      {node.operation, node.operands[0], node.operands[1], content}, nodes_.size());
  if (is_new) nodes_.push_back(node);
  if (nodes_.size() > kMaxParts) throw TooLarge();
  return {this, entry->second};
}

Expression Graph::intern(Operation operation, Expression a, Expression b) {
  return intern({operation, {a.index, b.index}});
}

Expression Graph::scaled(double factor, Expression core) {
  if (factor == 0 || core.is(1)) return number(factor);
  return factor == 1 ? core : intern(kMultiply, number(factor), core);
}

Expression Graph::sum(Expression a, Expression b) {
  if (a.is(0) || b.is(0)) return a.is(0) ? b : a;
  const auto [first, core] = a.factored();
  const auto [second, other] = b.factored();
  if (core == other) return scaled(first + second, core);
  return intern(kAdd, std::min(a, b), std::max(a, b));
}

Expression Graph::product(Expression a, Expression b) {
  const auto [first, left] = a.factored();
  const auto [second, right] = b.factored();
  const double factor = first * second;
  if (factor == 0 || left.is(1) || right.is(1)) return scaled(factor, left.is(1) ? right : left);
  if (left.node().operation == kPower && right.node().operation == kPower &&
      left.operand(0) == right.operand(0))
    return factor *
           pow(left.operand(0), left.operand(1).node().number + right.operand(1).node().number);
  if (const std::optional<Expression> sign = as_sign(left, right)) return factor * *sign;
  if (const std::optional<Expression> sign = as_sign(right, left)) return factor * *sign;
  return scaled(factor, intern(kMultiply, std::min(left, right), std::max(left, right)));
}

Expression Graph::power(Expression base, double exponent) {
  if (exponent == 0 || exponent == 1) return exponent == 0 ? number(1) : base;
  if (const auto [factor, core] = base.factored();
      factor != 1 && (factor > 0 || is_whole(exponent)))
    return std::pow(factor, exponent) * power(core, exponent);
  if (base.node().operation == kPower) {
    const double inner = base.operand(1).node().number;
    // A root of an even power would lose its sign.
    if (is_whole(exponent) || !is_whole(inner)) return power(base.operand(0), inner * exponent);
  }
  if (base.node().operation == kMultiply && base.operand(0) == base.operand(1) && exponent < 0 &&
      is_whole(exponent))
    return power(base.operand(0), 2 * exponent);
  // The recurrence of a power divides by its base, which may well pass through zero.
  if (!is_whole(exponent) || exponent < 0 || exponent > kMostMultiplied)
    return intern(kPower, base, number(exponent));
  const Expression half = power(base, std::floor(exponent / 2));
  return is_whole(exponent / 2) ? half * half : half * half * base;
}

std::vector<std::size_t> parts_of(std::span<const Expression> expressions) {
  const std::vector<Node>& nodes = expressions.front().graph->nodes();
  std::vector<bool> is_used(nodes.size());
  for (const Expression& whole : expressions) is_used[whole.index] = true;
  std::vector<std::size_t> parts;
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (!is_used[i]) continue;
    parts.push_back(i);
    for (int k = 0; k < operand_count(nodes[i].operation); ++k)
      is_used[nodes[i].operands.at(k)] = true;
  }
  std::ranges::reverse(parts);
  return parts;
}

bool depends_on(Expression f, std::size_t variable) {
  const std::size_t wanted = f.graph->variable(variable).index;
  return std::ranges::binary_search(parts_of({&f, 1}), wanted);
}

}  // namespace carom::formula
