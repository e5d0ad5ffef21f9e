#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host/formula/formula.hpp"

namespace carom::formula {

inline constexpr std::string_view kPiName = "pi";

/// Turns what the parser recognises, operands before their operation, into nodes. Every `token`
/// is a view into the formula's text, which gives its column.
class Builder {
 public:
  Builder(std::string_view text, const std::vector<std::string>& names, const Location& where)
      : text_(text), names_(names), where_(where) {}

  void add_number(std::string_view token);
  void add_name(std::string_view token);
  /// Takes the latest values as its operands.
  void add_operation(Operation operation);

  /// The values added between these two are the arguments.
  void begin_call(std::string_view token);
  void end_call();

  void descend(std::string_view token);
  void ascend() { --depth_; }

  [[noreturn]] void fail(std::string_view token, const std::string& cause) const;

  Formula finish() && { return std::move(formula_); }

 private:
  struct Call {
    std::string_view token;
    Operation operation;
    std::size_t values_before;
  };

  Location place_of(std::string_view token) const;
  void add(const Node& node);

  std::string_view text_;
  const std::vector<std::string>& names_;
  const Location& where_;
  Formula formula_;
  std::vector<std::size_t> values_;  ///< Nodes that are not yet an operand of another.
  std::vector<Call> calls_;
  std::size_t depth_ = 0;
};

}  // namespace carom::formula
