#include "carom/math/tape.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "host/formula/formula.hpp"

namespace carom {
namespace {

TEST(Tape, AgreesWithTheStandardLibrary) {
  for (const char* text :
       {"sin(3*x)",  "cos(x)",   "tan(x)",       "asin(x)",     "acos(x)",
        "atan(9*x)", "sinh(x)",  "cosh(9*x)",    "tanh(40*x)",  "exp(90*x)",
        "log(x)",    "log10(x)", "sqrt(x)",      "abs(-x)",     "floor(x)",
        "ceil(x)",   "round(x)", "x^3",          "x^-2",        "x^1.5",
        "2^x",       "0^abs(x)", "atan2(x, -1)", "hypot(x, 2)", "min(x, 1)/max(x, 1)"}) {
    const formula::Formula formula = formula::parse(text, {"x"}, {"test"});
    std::vector<TapeStep<double>> steps;
    steps.reserve(formula.nodes.size());
    for (const formula::Node& node : formula.nodes)
      steps.push_back({static_cast<double>(node.operation), node.number});
    for (int i = -40; i < 40; ++i) {
      const double x = (i + 0.3) / 16;
      const double expected = formula::evaluate(formula, {&x, 1});
      const double found = run_tape(steps.data(), static_cast<int>(steps.size()), &x);
      if (std::isnan(expected)) {
        EXPECT_TRUE(std::isnan(found)) << text << " at " << x;
      } else {
        EXPECT_NEAR(found, expected, 1e-15 * (1 + std::abs(expected))) << text << " at " << x;
      }
    }
  }
}

}  // namespace
}  // namespace carom
