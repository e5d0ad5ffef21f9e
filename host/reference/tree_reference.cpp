#include "host/reference/tree_reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace carom::reference {

using Exact = long double;

std::vector<tree::Node<double>> TreeReference::step(std::span<const tree::Node<double>> before,
                                                    double time, double wavelength,
                                                    double magnitude) const {
  const Vec2<Exact> root = convert<Exact>(tree_.root_position);
  std::vector<tree::Node<Exact>> state(before.size());
  std::ranges::transform(before, state.begin(), [&](const auto& node) -> tree::Node<Exact> {
    return {convert<Exact>(node.position) - root, convert<Exact>(node.velocity)};
  });
  const Exact wind = Exact{tree_.force_scale} * magnitude *
                     std::sin(2 * std::numbers::pi_v<Exact> * time / wavelength);
  const int nodes = static_cast<int>(state.size());
  std::vector<tree::Node<double>> after;
  tree::for_each_node(nodes, tree_.branches(), [&](const tree::Walk& at) {
    tree::move_node<false, Exact>(laws(), at, nodes, wind, state.data(), nullptr);
    const auto& [position, velocity] = state[after.size()];
    after.push_back({convert<double>(root + position), convert<double>(velocity)});
  });
  return after;
}

double TreeReference::sensitivity() const {
  const auto of = [](const tree::Spring<Exact>& spring) {
    return static_cast<double>(std::abs(spring.stiffness) +
                               std::abs(spring.bending) / spring.length);
  };
  double most = 0;
  for (int i = 0; i < tree_.levels; ++i) {
    const tree::Level<Exact>& level = laws().levels[i];
    most = std::max(most, of(level.to_parent) + tree_.branches() * of(level.to_child));
  }
  // A parent's error reaches its children within the step.
  return most * std::pow(std::max(most, 1.0), tree_.levels - 1);
}

}  // namespace carom::reference
