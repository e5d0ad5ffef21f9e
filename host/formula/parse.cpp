#include <tao/pegtl.hpp>

#include <algorithm>
#include <string>
#include <utility>

#include "host/formula/builder.hpp"
#include "host/formula/formula.hpp"

namespace carom::formula {
namespace {

namespace peg = tao::pegtl;

// The grammar. A rule never fails after one of its actions has run: where the text is wrong, a
// Missing rule matches and its action throws. So the builder has nothing to undo.

struct MissingValue : peg::success {};
struct MissingParenthesis : peg::success {};
struct MissingOperator : peg::success {};
struct Descend : peg::success {};
struct Ascend : peg::success {};

struct Blanks : peg::star<peg::space> {};
template <char Character>
struct Symbol : peg::seq<peg::one<Character>, Blanks> {};

struct Digits : peg::plus<peg::digit> {};
struct Mantissa : peg::sor<peg::seq<Digits, peg::opt<peg::one<'.'>, peg::opt<Digits>>>,
                           peg::seq<peg::one<'.'>, Digits>> {};
struct Exponent : peg::seq<peg::one<'e', 'E'>, peg::opt<peg::one<'+', '-'>>, Digits> {};
struct Number : peg::seq<Mantissa, peg::opt<Exponent>> {};

struct Sum;
struct Factor;

template <class Content>
struct Parenthesised : peg::seq<Symbol<'('>, Content, peg::sor<peg::one<')'>, MissingParenthesis>> {
};
struct Function : peg::seq<peg::identifier, peg::at<Blanks, peg::one<'('>>> {};
struct Subscript : peg::seq<Blanks, Symbol<'['>, peg::star<peg::not_one<']'>>, peg::one<']'>> {};
struct Call : peg::seq<Function, Blanks, Parenthesised<peg::list<Sum, Symbol<','>>>> {};
struct Name : peg::seq<peg::identifier, peg::opt<Subscript>> {};
struct Primary : peg::seq<peg::sor<Number, Call, Name, Parenthesised<Sum>, MissingValue>, Blanks> {
};

/// An operator and the operand to its right.
template <char Character, class Operand, Operation>
struct Operator : peg::seq<Symbol<Character>, Operand> {};

// An exponent is a Factor, which makes ^ bind to the right and lets it take a sign.
struct Power : peg::seq<Primary, peg::opt<Operator<'^', Factor, Operation::kPower>>> {};
struct Negation : peg::seq<Operator<'-', Factor, Operation::kNegate>> {};
struct Factor
    : peg::seq<Descend, peg::sor<Negation, peg::seq<Symbol<'+'>, Factor>, Power>, Ascend> {};
struct Product : peg::seq<Factor, peg::star<peg::sor<Operator<'*', Factor, Operation::kMultiply>,
                                                     Operator<'/', Factor, Operation::kDivide>>>> {
};
struct Sum : peg::seq<Product, peg::star<peg::sor<Operator<'+', Product, Operation::kAdd>,
                                                  Operator<'-', Product, Operation::kSubtract>>>> {
};
struct Whole : peg::seq<Blanks, Sum, peg::sor<peg::eof, MissingOperator>> {};

// What each rule tells the builder.

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <void (Builder::*Method)(std::string_view)>
struct PassToken {
  static void apply(const auto& match, Builder& builder) { (builder.*Method)(match.string_view()); }
};

template <>
struct Action<Number> : PassToken<&Builder::add_number> {};
template <>
struct Action<Name> : PassToken<&Builder::add_name> {};
template <>
struct Action<Function> : PassToken<&Builder::begin_call> {};
template <>
struct Action<Descend> : PassToken<&Builder::descend> {};

template <>
struct Action<Ascend> {
  static void apply0(Builder& builder) { builder.ascend(); }
};

template <>
struct Action<Call> {
  static void apply0(Builder& builder) { builder.end_call(); }
};

template <char Character, class Operand, Operation Kind>
struct Action<Operator<Character, Operand, Kind>> {
  static void apply0(Builder& builder) { builder.add_operation(Kind); }
};

template <>
struct Action<MissingValue> {
  static void apply(const auto& match, const Builder& builder) {
    builder.fail(match.string_view(), "expected a number, a name or '('");
  }
};

template <>
struct Action<MissingParenthesis> {
  static void apply(const auto& match, const Builder& builder) {
    builder.fail(match.string_view(), "expected an operator or ')'");
  }
};

template <>
struct Action<MissingOperator> {
  static void apply(const auto& match, const Builder& builder) {
    builder.fail(match.string_view(), "expected one of + - * / ^, or the end of the formula");
  }
};

template <class Rule>
struct ListNames : peg::nothing<Rule> {};

template <>
struct ListNames<Name> {
  static void apply(const auto& match, std::vector<std::string>& names) {
    if (!std::ranges::contains(names, match.string_view())) names.push_back(match.string());
  }
};

template <class Rule, class... State>
bool match(std::string_view text, State&... state) {
  peg::memory_input<peg::tracking_mode::lazy> input(text, "");
  return peg::parse<Rule, Action>(input, state...);
}

}  // namespace

std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> names;
  peg::memory_input<peg::tracking_mode::lazy> input(text, "");
  peg::parse<peg::star<peg::sor<Number, Function, Name, peg::any>>, ListNames>(input, names);
  return names;
}

Formula parse(std::string_view text, const std::vector<std::string>& names, const Location& where) {
  if (text.size() > kMaxLength) {
    throw InputError(where, "the formula is longer than the limit of " +
                                std::to_string(kMaxLength) + " characters");
  }
  Builder builder(text, names, where);
  match<Whole>(text, builder);
  return std::move(builder).finish();
}

bool is_variable_name(std::string_view name) {
  return name != kPiName && match<peg::seq<peg::identifier, peg::eof>>(name);
}

}  // namespace carom::formula
