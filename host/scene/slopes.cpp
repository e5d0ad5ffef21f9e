#include "host/scene/slopes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/suggest.hpp"
#include "host/scene/source.hpp"

namespace carom::scene {

using formula::Expression;

Slopes::Slopes(const Description& scene, const std::vector<std::string>& parameters)
    : scene_(scene), chosen_(parameters) {
  for (const std::string& name : chosen_) {
    if (!scene.parameters.contains(name))
      throw InputError({"--gradient"},
                       io::unknown("parameter", name, scene.source->context.parameters.names()));
    if (std::ranges::count(chosen_, name) > 1)
      throw InputError({"--gradient"}, fmt::format("'{}' is given twice", name));
  }
}

Expression Slopes::parameter(const std::string& name) {
  if (const auto known = parameters_.find(name); known != parameters_.end()) return known->second;
  Expression result =
      expression_of(*std::ranges::find(scene_.source->definitions, name, &Value::key));
  if (const auto place = std::ranges::find(chosen_, name); place != chosen_.end())
    result = result + graph_.variable(static_cast<std::size_t>(place - chosen_.begin()));
  return parameters_[name] = result;
}

Expression Slopes::expression_of(const Value& value, std::vector<std::string> variables) {
  if (!value.is<std::string>())
    return graph_.number(scene_.source->context.parameters.number(value));
  std::vector<Expression> meanings;
  meanings.reserve(variables.size());
  for (std::size_t i = 0; i < variables.size(); ++i)
    meanings.push_back(graph_.variable(count() + i));
  for (const std::string& name : formula::names_in(value.text())) {
    if (!scene_.parameters.contains(name) || std::ranges::contains(variables, name)) continue;
    variables.push_back(name);
    meanings.push_back(parameter(name));
  }
  return graph_.insert(formula::parse(value.text(), variables, value.where), meanings);
}

double Slopes::of(const Value* value, std::size_t parameter) {
  if (value == nullptr || !value->is<std::string>()) return 0;
  std::vector<double>& slopes = known_[value];
  if (slopes.empty()) {
    const Expression whole = expression_of(*value);
    const std::vector<double> unchanged(count());
    for (std::size_t k = 0; k < count(); ++k) {
      slopes.push_back(formula::evaluate(derivative(whole, k).extract(), unchanged));
      if (!std::isfinite(slopes.back()))
        value->fail(fmt::format("has no finite derivative by {}", chosen_[k]));
    }
  }
  return slopes[parameter];
}

Dual<double> Slopes::dual(double number, const Value* value, std::size_t first) {
  return {number, [&](std::size_t k) { return first + k < count() ? of(value, first + k) : 0; }};
}

}  // namespace carom::scene
