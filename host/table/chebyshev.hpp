#pragma once

#include <array>

#include "carom/math/polynomial.hpp"
#include "host/table/exact.hpp"

namespace carom::table {

/// −cos(π·step / kSteps): the points of [-1, 1] at which interpolation is nearly the best fit.
template <int kSteps>
Exact chebyshev_node(int step) {
  static const auto nodes = [] {
    std::array<Exact, std::size_t{2} * kSteps> all{};
    for (int i = 0; i < 2 * kSteps; ++i)
      all.at(i) = std::sin(kHalfTurn * (2 * i - kSteps) / (2 * kSteps));
    return all;
  }();
  return nodes[step % (2 * kSteps)];
}

/// The polynomial that equals `function` at the nodes, which include both ends. Going by
/// Chebyshev's series keeps rounding in the values from growing.
template <int kDegree, class Function>
auto interpolate(Function function) {
  using Value = decltype(function(Exact{}));
  using Terms = std::array<Exact, kDegree + 2>;
  const auto weight = [](int i) { return i == 0 || i == kDegree ? 0.5L : 1.0L; };
  std::array<Value, kDegree + 1> values;
  for (int i = 0; i <= kDegree; ++i) values[i] = function(-chebyshev_node<kDegree>(i));
  const Value level = values[kDegree / 2];

  Polynomial<Value, kDegree> result{{level}};
  Terms basis{1};
  Terms previous{0, 1};
  for (int k = 0; k <= kDegree; ++k) {
    Value sum{};
    for (int i = 0; i <= kDegree; ++i)
      sum = fma(-weight(i) * chebyshev_node<kDegree>(i * k), values[i] - level, sum);
    for (int power = k % 2; power <= k; power += 2)
      result.term[power] = fma(2 * weight(k) / kDegree * basis[power], sum, result.term[power]);
    for (int power = 0; power <= kDegree + 1; ++power)
      previous[power] = (power > 0 ? 2 * basis[power - 1] : 0) - previous[power];
    std::swap(basis, previous);
  }
  return result;
}

}  // namespace carom::table
