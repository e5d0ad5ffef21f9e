#include "host/scene/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

#include "host/formula/formula.hpp"
#include "host/io/text.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {
namespace {

/// A number is the simplest formula.
formula::Formula formula_of(const Value& value, const std::vector<std::string>& names) {
  const auto constant = [](double number) { return formula::Formula{{{.number = number}}}; };
  if (value.is<std::string>()) return formula::parse(value.text(), names, value.where);
  if (value.is<double>()) return constant(std::get<double>(value.content));
  if (value.is<std::int64_t>())
    return constant(static_cast<double>(std::get<std::int64_t>(value.content)));
  value.fail("must be a number, or a formula in quotes");
}

bool is_in_range(double number) {
  return number == 0 || (std::abs(number) >= kMinMagnitude && std::abs(number) <= kMaxMagnitude);
}

/// "'radius'", with the formula if there is one, since a parameter may be the real culprit.
std::string subject_of(const Value& value) {
  if (value.is<std::string>())
    return fmt::format("'{}' = \"{}\"", value.key, io::excerpt(value.text()));
  return fmt::format("'{}'", value.key);
}

double checked(double number, const Value& source) {
  return is_in_range(number) ? number : checked_magnitude(number, subject_of(source), source.where);
}

}  // namespace

Parameters::Parameters(const Value::List& definitions)
    : values_(definitions.size(), std::numeric_limits<double>::quiet_NaN()) {
  if (definitions.size() > kMaxParameters) {
    throw InputError(definitions[kMaxParameters].where,
                     fmt::format("more parameters than the limit of {}", kMaxParameters));
  }
  for (const Value& definition : definitions) {
    if (!formula::is_variable_name(definition.key))
      definition.fail("cannot name a parameter: use a letter, then letters, digits or _; not pi");
    names_.push_back(definition.key);
  }
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; i < definitions.size(); ++i) resolve(i, definitions, waiting);
}

void Parameters::resolve(std::size_t index, const Value::List& definitions,
                         std::vector<std::size_t>& waiting) {
  if (!std::isnan(values_[index])) return;
  const Value& definition = definitions[index];
  if (auto link = std::ranges::find(waiting, index); link != waiting.end()) {
    std::string cycle;
    for (; link != waiting.end(); ++link) cycle.append(names_[*link]).append(" -> ");
    definition.fail("depends on itself: " + cycle + definition.key);
  }

  waiting.push_back(index);
  const formula::Formula parsed = formula_of(definition, names_);
  for (const formula::Node& node : parsed.nodes) {
    if (node.operation == Operation::kVariable) resolve(node.variable, definitions, waiting);
  }
  waiting.pop_back();
  values_[index] = checked(formula::evaluate(parsed, values_), definition);
}

double Parameters::number(const Value& value) const {
  const double* typed = std::get_if<double>(&value.content);
  return checked(typed != nullptr ? *typed : formula::evaluate(formula_of(value, names_), values_),
                 value);
}

double Parameters::positive(const Value& value) const {
  const double result = number(value);
  if (result <= 0) {
    throw InputError(value.where,
                     fmt::format("{} must be positive, but is {}", subject_of(value), result));
  }
  return result;
}

double Parameters::share(const Value& value) const {
  const double result = number(value);
  if (result < 0 || result > 1)
    value.fail(fmt::format("is a share from 0 to 1, but is {}", result));
  return result;
}

int Parameters::whole(const Value& value, int least, int most) const {
  const double result = number(value);
  if (result != std::floor(result) || result < least || result > most)
    value.fail(fmt::format("must be a whole number from {} to {}, but is {}", least, most, result));
  return static_cast<int>(result);
}

Vec2<double> Parameters::point(const Value& value) const {
  const Value::List& coordinates = value.pair("given as [x, y]");
  return {number(coordinates[0]), number(coordinates[1])};
}

formula::Formula Parameters::function(const Value& value,
                                      std::vector<std::string> variables) const {
  const std::size_t kept = variables.size();
  variables.append_range(names_);
  return formula::bind(formula_of(value, variables), kept, values_);
}

void Parameters::check_ranges(const Value& table) const {
  table.allow_only(names_);
  const auto limit = [this](const Value& end) {
    const double* typed = std::get_if<double>(&end.content);
    return typed != nullptr && std::isinf(*typed) ? *typed : number(end);
  };
  for (const Value& range : table.entries()) {
    const Value::List& ends = range.pair("given as [least, most]");
    const double value = values_[std::ranges::find(names_, range.key) - names_.begin()];
    if (value < limit(ends[0]) || value > limit(ends[1])) {
      range.fail(fmt::format("is {}, but this scene takes it from {} to {}", value, limit(ends[0]),
                             limit(ends[1])));
    }
  }
}

std::map<std::string, double> Parameters::by_name() const {
  std::map<std::string, double> result;
  for (std::size_t i = 0; i < names_.size(); ++i) result[names_[i]] = values_[i];
  return result;
}

double checked_magnitude(double number, const std::string& subject, const Location& where) {
  if (std::isnan(number)) throw InputError(where, subject + " is not a number (NaN)");
  if (std::isinf(number)) throw InputError(where, subject + " is infinite");
  if (!is_in_range(number)) {
    throw InputError(where, fmt::format("{} is {}, beyond the magnitudes allowed, {} to {}",
                                        subject, number, kMinMagnitude, kMaxMagnitude));
  }
  return number;
}

}  // namespace carom::scene
