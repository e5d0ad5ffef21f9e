#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "carom/math/vec2.hpp"
#include "host/formula/formula.hpp"
#include "host/scene/value.hpp"

namespace carom::scene {

/// The values of a scene's parameters, which turn its numbers and formulas into checked doubles.
class Parameters {
 public:
  /// Each definition is a number, or a formula of the others.
  explicit Parameters(const Value::List& definitions);

  double number(const Value& value) const;
  double positive(const Value& value) const;
  double share(const Value& value) const;  ///< From 0 to 1.
  int whole(const Value& value, int least, int most) const;
  Vec2<double> point(const Value& value) const;

  /// A formula of these variables, which hide parameters of the same names.
  formula::Formula function(const Value& value, std::vector<std::string> variables) const;

  /// Throws if a parameter lies outside its entry, [least, most], in a [ranges] table.
  void check_ranges(const Value& table) const;

  const std::vector<std::string>& names() const { return names_; }
  std::map<std::string, double> by_name() const;

 private:
  /// Evaluates a definition after those that it uses. `waiting` holds the ones that need it.
  void resolve(std::size_t index, const Value::List& definitions,
               std::vector<std::size_t>& waiting);

  std::vector<std::string> names_;
  std::vector<double> values_;  ///< NaN until resolved.
};

/// Returns a number that is zero or within the magnitudes of limits.hpp, and refuses any other.
double checked_magnitude(double number, const std::string& subject, const Location& where);

}  // namespace carom::scene
