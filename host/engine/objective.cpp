#include "host/engine/objective.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/io/choice.hpp"
#include "host/io/text.hpp"
#include "host/scene/slopes.hpp"
#include "host/scene/source.hpp"
#include "host/scene/tree.hpp"
#include "host/scene/world.hpp"

namespace carom::engine {
namespace {

using Steps = std::vector<TapeStep<double>>;

constexpr std::size_t kMostSteps = std::size_t{1} << 22;
constexpr auto kQuantityNames = std::to_array<io::Choice<Quantity>>({{"x", Quantity::kX},
                                                                     {"y", Quantity::kY},
                                                                     {"z", Quantity::kZ},
                                                                     {"vx", Quantity::kVx},
                                                                     {"vy", Quantity::kVy},
                                                                     {"vz", Quantity::kVz},
                                                                     {"colour", Quantity::kColour},
                                                                     {"door", Quantity::kDoor},
                                                                     {"t", Quantity::kTime}});

/// What a name in the loss reads of the final state. A parameter's name reads nothing.
std::optional<Objective::Variable> variable_named(std::string_view name,
                                                  const scene::Description& scene) {
  const auto refuse = [&](const std::string& cause) {
    scene.loss->fail(fmt::format("uses {}, but {}", name, cause));
  };
  const std::size_t bracket = name.find('[');
  const bool has_index = bracket != std::string_view::npos;
  const auto* const known = std::ranges::find(kQuantityNames, io::trim(name.substr(0, bracket)),
                                              &io::Choice<Quantity>::name);
  if (known == kQuantityNames.end()) return std::nullopt;
  const Quantity quantity = known->meaning;
  const bool is_absent = ((quantity == Quantity::kZ || quantity == Quantity::kVz) &&
                          (!scene.world || scene.world->dimensions == 2)) ||
                         (quantity == Quantity::kColour && !scene.world) ||
                         (quantity == Quantity::kDoor && scene.tree);
  const bool needs_index = (scene.world || scene.tree) && quantity != Quantity::kTime;
  if (scene.parameters.contains(std::string(name))) {
    if (is_absent || needs_index) return std::nullopt;
    refuse("that is both a parameter and a part of the final state; rename the parameter");
  }
  if (is_absent) refuse("the scene has no such quantity");
  if (needs_index && !has_index)
    refuse(fmt::format("must say of which {}, as in {}[0]", scene.tree ? "node" : "ball", name));

  double bodies = scene.tree ? scene.tree->nodes() : 1;
  if (scene.world) bodies = static_cast<double>(scene.world->balls.size());
  double body = 0;
  if (has_index) {
    const scene::Value index{scene.loss->key, scene.loss->where,
                             std::string(name.substr(bracket + 1, name.size() - bracket - 2))};
    body = scene.source->context.parameters.number(index);
  }
  if (body != std::floor(body) || body < 0 || body >= bodies)
    refuse(fmt::format("its indices are 0 to {}", bodies - 1));
  return Objective::Variable{body, static_cast<double>(quantity)};
}

/// Writes formulas, whose parts may be shared, as tapes among a model's numbers.
class TapeWriter {
 public:
  explicit TapeWriter(Model& model) : model_(model) {}

  /// The first `zeros` variables are zero, and the others move down into their places.
  Objective::Tape place(const formula::Formula& formula, std::size_t zeros) {
    std::vector<int> depths;
    for (const formula::Node& node : formula.nodes) {
      const auto depth_of = [&](std::size_t k) {
        return std::cmp_less(k, operand_count(node.operation)) ? depths[node.operands.at(k)] : 0;
      };
      const auto [first, second] = std::pair(depth_of(0), depth_of(1));
      depths.push_back(is_commutative(node) && second > first ? second
                                                              : std::max(first, second + 1));
    }
    if (depths.back() > kTapeDepth) throw formula::TooLarge();
    Steps steps;
    write(formula, depths, formula.nodes.size() - 1, zeros, steps);
    return {static_cast<double>(model_.place_numbers(steps)), static_cast<double>(steps.size())};
  }

 private:
  static bool is_commutative(const formula::Node& node) {
    return node.operation == Operation::kAdd || node.operation == Operation::kMultiply;
  }

  /// The deeper operand goes first where it may, which keeps the stack short.
  void write(const formula::Formula& formula, const std::vector<int>& depths, std::size_t index,
             std::size_t zeros, Steps& steps) {
    formula::Node node = formula.nodes[index];
    if (is_commutative(node) && depths[node.operands[1]] > depths[node.operands[0]])
      std::swap(node.operands[0], node.operands[1]);
    for (int k = 0; k < operand_count(node.operation); ++k)
      write(formula, depths, node.operands.at(k), zeros, steps);
    if (node.operation == Operation::kVariable && node.variable < zeros) node = {};
    if (node.operation == Operation::kVariable) node.variable -= zeros;
    steps.push_back(node.as_step<double>());
    if (++written_ > kMostSteps) throw formula::TooLarge();
  }

  Model& model_;
  std::size_t written_ = 0;
};

}  // namespace

Objective place_objective(Job& job) try {
  const scene::Value& loss = *job.scene.loss;
  std::vector<std::string> names;
  std::vector<Objective::Variable> variables;
  for (std::string& name :
       loss.is<std::string>() ? formula::names_in(loss.text()) : std::vector<std::string>{}) {
    if (const auto variable = variable_named(name, job.scene)) {
      variables.push_back(*variable);
      names.push_back(std::move(name));
    }
  }
  if (!job.scene.world && !job.scene.tree && variables.size() > kQuantities)
    loss.fail("spells the same quantities in too many ways");

  Model& model = job.model;
  TapeWriter writer(model);
  Objective objective{
      .loss = writer.place(job.scene.source->context.parameters.function(loss, names), 0),
      .variables = static_cast<u32>(variables.size()),
      .parameters = static_cast<u32>(job.options.gradient.size())};
  if (const std::size_t count = objective.parameters; count != 0) {
    scene::Slopes slopes(job.scene, job.options.gradient);
    const formula::Expression whole = slopes.expression_of(loss, names);
    const auto partial = [&](std::size_t by) {
      return writer.place(derivative(whole, by).extract(), count);
    };
    std::vector<Objective::Tape> partials(count);
    for (std::size_t k = 0; k < count; ++k) partials[k] = partial(k);
    for (std::size_t i = 0; i < variables.size(); ++i) variables[i].partial = partial(count + i);
    objective.first_partial = model.place_numbers(partials);
  }
  objective.first_variable = model.place_numbers(variables);
  objective.means = model.place_moments(1 + objective.parameters);
  return objective;
} catch (const formula::TooLarge&) {
  job.scene.loss->fail("is too long, or nested too deeply");
}

}  // namespace carom::engine
