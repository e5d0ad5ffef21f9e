#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "host/formula/formula.hpp"

namespace carom::formula {

/// With all their derivatives, the formulas of one scene may have so many distinct parts.
inline constexpr std::size_t kMaxParts = 20'000;
struct TooLarge : std::exception {};

class Graph;

/// A formula in a Graph. Equal ones have the same index.
struct Expression {
  Graph* graph = nullptr;
  std::size_t index = 0;

  Node node() const;
  Expression operand(std::size_t which) const { return {graph, node().operands.at(which)}; }
  std::optional<double> constant() const;
  bool is(double number) const { return constant() == number; }

  /// It is `first` times `second`, which has no constant factor.
  std::pair<double, Expression> factored() const;
  /// Its parts alone.
  Formula extract() const;

  auto operator<=>(const Expression& other) const = default;
};

/// Formulas that are simplified as they are built, and share all their common parts. Differences,
/// quotients and roots become sums, products and powers. Whole powers become products.
class Graph {
 public:
  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  // Each throws TooLarge.
  Expression number(double value);
  Expression variable(std::size_t index);
  Expression apply(Operation operation, Expression a, Expression b);
  /// A parsed formula, with these for its variables.
  Expression insert(const Formula& formula, std::span<const Expression> variables);

  /// Every node follows its operands.
  const std::vector<Node>& nodes() const { return nodes_; }

 private:
  Expression intern(const Node& node);
  Expression intern(Operation operation, Expression a, Expression b);
  Expression scaled(double factor, Expression core);
  Expression sum(Expression a, Expression b);
  Expression product(Expression a, Expression b);
  Expression power(Expression base, double exponent);

  std::vector<Node> nodes_;
  std::map<std::tuple<Operation, std::size_t, std::size_t, u64>, std::size_t> indices_;
};

inline Expression call(Operation operation, Expression a) {
  return a.graph->apply(operation, a, a);
}
inline Expression operator+(Expression a, Expression b) {
  return a.graph->apply(Operation::kAdd, a, b);
}
inline Expression operator*(Expression a, Expression b) {
  return a.graph->apply(Operation::kMultiply, a, b);
}
inline Expression operator+(double a, Expression b) { return b.graph->number(a) + b; }
inline Expression operator*(double a, Expression b) { return b.graph->number(a) * b; }
inline Expression operator-(Expression a) { return -1 * a; }
inline Expression operator-(Expression a, Expression b) { return a + -b; }
inline Expression operator-(double a, Expression b) { return a + -b; }
inline Expression pow(Expression a, double exponent) {
  return a.graph->apply(Operation::kPower, a, a.graph->number(exponent));
}

/// The indices of all that these are made of, in rising order.
std::vector<std::size_t> parts_of(std::span<const Expression> expressions);
bool depends_on(Expression f, std::size_t variable);

/// The derivative of a node by one of its operands.
Expression partial(Expression f, std::size_t operand);
/// How f changes, to first order, as some of its variables do.
Expression variation(Expression f, const std::map<std::size_t, Expression>& changes);
Expression derivative(Expression f, std::size_t variable);

}  // namespace carom::formula
