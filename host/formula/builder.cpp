#include "host/formula/builder.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>

#include "host/io/choice.hpp"
#include "host/io/suggest.hpp"
#include "host/io/text.hpp"

namespace carom::formula {
namespace {

using enum Operation;

constexpr auto kFunctions = std::to_array<io::Choice<Operation>>({
    {"sin", kSin},     {"cos", kCos},     {"tan", kTan},     {"asin", kAsin},   {"acos", kAcos},
    {"atan", kAtan},   {"atan2", kAtan2}, {"sinh", kSinh},   {"cosh", kCosh},   {"tanh", kTanh},
    {"exp", kExp},     {"log", kLog},     {"log10", kLog10}, {"sqrt", kSqrt},   {"hypot", kHypot},
    {"abs", kAbs},     {"min", kMin},     {"max", kMax},     {"floor", kFloor}, {"ceil", kCeil},
    {"round", kRound},
});

}  // namespace

void Builder::add_number(std::string_view token) {
  const std::optional<double> number = io::parse_finite(token);
  if (!number) fail(token, "the number is out of range");
  add({.operation = kNumber, .number = *number});
}

void Builder::add_name(std::string_view token) {
  const std::size_t variable = std::ranges::find(names_, token) - names_.begin();
  if (variable < names_.size()) {
    add({.operation = kVariable, .variable = variable});
  } else if (token == kPiName) {
    add({.operation = kNumber, .number = std::numbers::pi});
  } else {
    std::vector<std::string> known = names_;
    known.emplace_back(kPiName);
    fail(token, io::unknown("name", token, known));
  }
}

void Builder::add_operation(Operation operation) {
  Node node{operation};
  for (std::size_t i = operand_count(operation); i-- > 0; values_.pop_back())
    node.operands[i] = values_.back();
  add(node);
}

void Builder::begin_call(std::string_view token) {
  calls_.push_back(
      {token, io::choose("function", token, kFunctions, place_of(token)), values_.size()});
}

void Builder::end_call() {
  const Call call = calls_.back();
  calls_.pop_back();
  const std::size_t wanted = operand_count(call.operation);
  if (values_.size() - call.values_before != wanted) {
    fail(call.token,
         std::string(call.token) + " takes " + (wanted == 1 ? "one argument" : "two arguments"));
  }
  add_operation(call.operation);
}

void Builder::descend(std::string_view token) {
  if (depth_++ > kMaxDepth)
    fail(token, "nested deeper than the limit of " + std::to_string(kMaxDepth) + " levels");
}

void Builder::fail(std::string_view token, const std::string& cause) const {
  throw InputError(place_of(token), cause);
}

Location Builder::place_of(std::string_view token) const {
  const std::string column = std::to_string(token.data() - text_.data() + 1);
  return {where_.text() + ": column " + column + " of \"" + io::excerpt(text_) + "\""};
}

void Builder::add(const Node& node) {
  values_.push_back(formula_.nodes.size());
  formula_.nodes.push_back(node);
}

}  // namespace carom::formula
