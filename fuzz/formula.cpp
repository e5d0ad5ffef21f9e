#include "host/formula/formula.hpp"

#include <array>

#include "fuzz/target.hpp"
#include "host/formula/expansion.hpp"
#include "host/formula/interval.hpp"
#include "host/formula/steps.hpp"

namespace carom::fuzz {
namespace {

/// What a potential goes through on its way to a program.
void expand(const formula::Formula& parsed) {
  formula::Graph graph;
  const std::array variables{graph.variable(series::kX), graph.variable(series::kY)};
  const formula::Expression potential = graph.insert(parsed, variables);
  const formula::Expression force = -formula::derivative(potential, series::kX);
  const std::vector<formula::Interval> box(series::kTime + 1, {-1, 2});
  formula::bound(potential.extract(), box);
  formula::degree_of(potential, 2);
  formula::Expansion(graph).accelerate(series::kVx, force);
  std::vector<double> numbers;
  require(!formula::Steps(std::array{potential, force}, numbers).steps.empty());
}

}  // namespace

std::vector<std::string> seeds() {
  return {"-1/hypot(x - 0.5, y) - 2/sqrt((x + .5)^2 + y^2)",
          "1 + 0.3*cos(3*x) - sin(pi*y)/tan(2e-1 + x)",
          "max(abs(x), min(y, 1))^-2.5 + x^y + x/abs(x)",
          "atan2(y, x) * asin(x) * acos(y) / atan(x*y)",
          "exp(-x^2) + log(x) + log10(y) + sinh(x)*cosh(y)*tanh(x)",
          "floor(x) + ceil(y) - round(+x) + 1e300*x^1024",
          "x[10] - y [ 2 ]"};
}

void read(std::string_view bytes) {
  const formula::Formula parsed = formula::parse(bytes, {"x", "y"}, {"formula"});
  require(formula::names_in(bytes).size() <= 3);  // With pi.
  require(formula::stack_depth(parsed) >= 1);
  const std::array values{0.25, -3.0};
  formula::evaluate(parsed, values);
  formula::evaluate_at(formula::bind(parsed, 1, values), 0.5L);
  try {
    expand(parsed);
  } catch (const formula::TooLarge&) {  // NOLINT(bugprone-empty-catch): callers make it InputError.
  }
}

}  // namespace carom::fuzz
