#pragma once

#include "carom/math/dual.hpp"
#include "host/formula/graph.hpp"
#include "host/scene/description.hpp"
#include "host/scene/value.hpp"

namespace carom::scene {

/// How a scene's numbers change with some of its parameters, exactly.
///
/// The first variables of its expressions are what is added to each of those parameters, so zero.
/// A formula's own variables follow them.
class Slopes {
 public:
  /// Throws InputError for a name that is no parameter, or is given twice.
  Slopes(const Description& scene, const std::vector<std::string>& parameters);

  std::size_t count() const { return chosen_.size(); }

  /// `variables` hide parameters of the same names. Throws formula::TooLarge.
  formula::Expression expression_of(const Value& value, std::vector<std::string> variables = {});

  /// By one of the parameters. Where there is no value, it is zero. Throws InputError if it is not
  /// finite.
  double of(const Value* value, std::size_t parameter);
  /// With the derivatives from `first` on.
  Dual<double> dual(double number, const Value* value, std::size_t first);

 private:
  formula::Expression parameter(const std::string& name);

  const Description& scene_;
  std::vector<std::string> chosen_;
  formula::Graph graph_;
  std::map<std::string, formula::Expression> parameters_;
  std::map<const Value*, std::vector<double>> known_;
};

}  // namespace carom::scene
