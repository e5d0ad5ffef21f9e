#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "carom/error.hpp"
#include "carom/math/tape.hpp"

namespace carom::formula {

inline constexpr std::size_t kMaxLength = 10'000;
/// Levels of parentheses, signs and powers within one another. It bounds the parser's stack.
inline constexpr std::size_t kMaxDepth = 100;

struct Node {
  Operation operation = Operation::kNumber;
  std::array<std::size_t, 2> operands{};  ///< Indices of earlier nodes.
  double number = 0;                      ///< For kNumber.
  std::size_t variable = 0;               ///< For kVariable: an index into the names.

  template <class Scalar>
  TapeStep<Scalar> as_step() const {
    const double argument =
        operation == Operation::kVariable ? static_cast<double>(variable) : number;
    return {static_cast<Scalar>(static_cast<int>(operation)), static_cast<Scalar>(argument)};
  }
};

/// Every node follows its operands and the last is the result, so one pass forwards evaluates a
/// formula and one pass backwards differentiates it.
struct Formula {
  std::vector<Node> nodes;
};

/// Throws an InputError at `where` that gives the column and the cause.
Formula parse(std::string_view text, const std::vector<std::string>& names, const Location& where);

/// The names that a formula uses, as they are spelt and with any subscript: "x[10]".
std::vector<std::string> names_in(std::string_view text);

/// By the standard library, for double and long double.
template <class Real>
Real compute(Operation operation, Real a, Real b);

/// `values` has one element for each name given to parse. The result is NaN if any step is.
double evaluate(const Formula& formula, std::span<const double> values);
/// For a formula of one variable, with the digits that tables are built in.
long double evaluate_at(const Formula& formula, long double value);

/// Keeps the first `kept` variables, and replaces the later ones with these values.
Formula bind(Formula formula, std::size_t kept, std::span<const double> values);

/// The most values that wait for their operation at any time.
int stack_depth(const Formula& formula);

/// Whether a formula can refer to a variable of this name.
bool is_variable_name(std::string_view name);

}  // namespace carom::formula
