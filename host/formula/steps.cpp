#include "host/formula/steps.hpp"

#include <algorithm>
#include <cmath>

namespace carom::formula {

using enum Operation;

void Steps::extend(std::span<const Expression> wanted, std::vector<double>& numbers) {
  const std::vector<Node>& nodes = wanted.front().graph->nodes();
  const auto place_of = [&](std::size_t part) {
    if (!places_.contains(part)) places_[part] = add_number(nodes[part].number, numbers);
    return places_[part];
  };
  for (const std::size_t i : parts_of(wanted)) {
    if (places_.contains(i)) continue;
    const Node& node = nodes[i];
    const auto [a, b] = node.operands;
    if (node.operation == kVariable) {
      places_[i] = add(kVariable, static_cast<u32>(node.variable), 0);
    } else if (node.operation == kPower) {
      places_[i] = add_power(place_of(a), nodes[b].number, numbers);
    } else if (node.operation == kMultiply && nodes[a].number == -1) {
      places_[i] = add(kNegate, place_of(b), place_of(b));
    } else if (node.operation != kNumber) {
      const u32 first = place_of(a);
      places_[i] = add(node.operation, first, place_of(b));
    }
  }
  for (const Expression& whole : wanted) place_of(whole.index);
}

u32 Steps::add(Operation operation, u32 a, u32 b) {
  const auto [entry, is_new] = known_.try_emplace({operation, a, b}, steps.size());
  if (is_new) steps.push_back({static_cast<u32>(operation), a, b});
  return entry->second;
}

u32 Steps::add_number(double number, std::vector<double>& numbers) {
  if (number == 1) return add(kNumber, series::kOne, 0);
  numbers.push_back(number);
  return add(kNumber, static_cast<u32>(numbers.size() - 1), 0);
}

/// Small halves take a root and products, which are fast and round less than exp and log.
u32 Steps::add_power(u32 base, double exponent, std::vector<double>& numbers) {
  constexpr double kLargestHalf = 16;
  if (2 * exponent != std::floor(2 * exponent) || std::abs(exponent) > kLargestHalf)
    return add(kPower, base, add_number(exponent, numbers));
  if (exponent == 1) return base;
  if (exponent == 0.5) return add(kSqrt, base, base);
  if (exponent > 0) return add(kMultiply, base, add_power(base, exponent - 1, numbers));
  const u32 divisor = add_power(base, -exponent, numbers);
  return add(kDivide, add_number(1, numbers), divisor);
}

}  // namespace carom::formula
