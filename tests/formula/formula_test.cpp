#include "host/formula/formula.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <string>

#include "tests/support/expect_error.hpp"

namespace carom::formula {
namespace {

using std::numbers::pi;

Formula parsed(const std::string& text) { return parse(text, {"x", "width"}, {"a.toml", 3}); }

/// With x = 3 and width = 0.5.
double value_of(const std::string& text) { return evaluate(parsed(text), std::array{3.0, 0.5}); }

void expect_error(const std::string& text, int column, const std::string& cause) {
  EXPECT_INPUT_ERROR(parsed(text), "a.toml:3: column " + std::to_string(column) + " of \"" + text +
                                       "\": " + cause);
}

TEST(Formula, FollowsTheUsualPrecedence) {
  EXPECT_EQ(value_of("1 + 2*3"), 7);
  EXPECT_EQ(value_of(" ( 1+2 ) * 3 "), 9);
  EXPECT_EQ(value_of("8 - 4 - 2"), 2);
  EXPECT_EQ(value_of("8 / 4 / 2"), 1);
  EXPECT_EQ(value_of("2*-x + +1 - -width"), -4.5);
}

TEST(Formula, PowersBindRightAndTighterThanMinus) {
  EXPECT_EQ(value_of("2^3^2"), 512);
  EXPECT_EQ(value_of("-x^2"), -9);
  EXPECT_EQ(value_of("2^-1"), 0.5);
  EXPECT_EQ(value_of("2^-1*4"), 2);
}

TEST(Formula, ReadsNumbersExactly) {
  EXPECT_EQ(value_of("0.1"), 0.1);
  EXPECT_EQ(value_of(".5 + 2."), 2.5);
  EXPECT_EQ(value_of("1.5E-3"), 1.5e-3);
  EXPECT_EQ(value_of("pi"), pi);
}

TEST(Formula, FunctionsHaveTheirKnownValues) {
  const std::vector<std::pair<std::string, double>> cases{
      {"sin(pi/6)", 0.5},      {"cos(pi/3)", 0.5},          {"tan(pi/4)", 1},
      {"asin(0.5)", pi / 6},   {"acos(0.5)", pi / 3},       {"atan(1)", pi / 4},
      {"atan2(1, 0)", pi / 2}, {"sinh(log(2))", 0.75},      {"cosh(log(2))", 1.25},
      {"tanh(log(2))", 0.6},   {"exp(1)", std::numbers::e}, {"log10(1000)", 3},
      {"sqrt(16)", 4},         {"hypot(x, 4)", 5},          {"abs (-2)", 2},
      {"min(x, 1)", 1},        {"max(1, min(x, 7))", 3},    {"floor(-1.5)", -2},
      {"ceil(1.25)", 2},       {"round(1.25)", 1}};
  for (const auto& [text, expected] : cases) EXPECT_NEAR(value_of(text), expected, 1e-15) << text;
}

TEST(Formula, NothingHidesANaN) {
  EXPECT_TRUE(std::isnan(value_of("min(1, sqrt(-1))")));
  EXPECT_TRUE(std::isnan(value_of("log(-1)^0")));
}

TEST(Formula, NodesFollowTheirOperands) {
  const std::vector<Node> nodes = parsed("width - 2").nodes;
  ASSERT_EQ(nodes.size(), 3);
  EXPECT_EQ(nodes[0].variable, 1);
  EXPECT_EQ(nodes[1].number, 2);
  EXPECT_EQ(nodes[2].operation, Operation::kSubtract);
  EXPECT_THAT(nodes[2].operands, testing::ElementsAre(0, 1));
}

TEST(Formula, ErrorsGiveColumnAndCause) {
  expect_error("2*widht", 3, "unknown name 'widht'; did you mean 'width'?");
  expect_error("1 + sqr(2)", 5, "unknown function 'sqr'; did you mean 'sqrt'?");
  expect_error("atan2(1)", 1, "atan2 takes two arguments");
  expect_error("sin(1, 2)", 1, "sin takes one argument");
  expect_error("", 1, "expected a number, a name or '('");
  expect_error("x**2", 3, "expected a number, a name or '('");
  expect_error("(1 + x", 7, "expected an operator or ')'");
  expect_error("2x", 2, "expected one of + - * / ^");
  expect_error("0,5", 2, "expected one of + - * / ^");
  expect_error("1e999", 1, "the number is out of range");
}

TEST(Formula, LimitsDepth) {
  EXPECT_EQ(value_of(std::string(kMaxDepth, '(') + "x" + std::string(kMaxDepth, ')')), 3);
  EXPECT_INPUT_ERROR(parsed(std::string(kMaxLength, '(')), "limit of 100 levels");
  EXPECT_INPUT_ERROR(parsed(std::string(kMaxDepth + 1, '-') + "x"), "limit of 100 levels");
}

TEST(Formula, LimitsLength) {
  std::string sum = " 1";
  while (sum.size() < kMaxLength) sum += "+1";
  EXPECT_EQ(value_of(sum), 5000);
  EXPECT_INPUT_ERROR(parsed(sum + " "), "limit of 10000 characters");
}

TEST(Formula, KnowsWhichNamesCanBeVariables) {
  EXPECT_TRUE(is_variable_name("r_2"));
  for (const char* name : {"", "2r", "stem-width", "pi"}) EXPECT_FALSE(is_variable_name(name));
}

}  // namespace
}  // namespace carom::formula
