#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "carom/result.hpp"

namespace carom::test {

/// Whether an estimate lies within four standard errors of a value, which may have one of its own.
inline ::testing::AssertionResult agrees(const Estimate& estimate, double value, double error = 0) {
  const double combined = std::hypot(estimate.error.value_or(0), error);
  if (std::abs(estimate.value - value) <= 4 * combined) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure()
         << estimate.name << " is " << estimate.value << ", not " << value << " ± " << combined;
}

/// The same, for one of the checks in literature.json.
inline ::testing::AssertionResult confirms(const Estimate& estimate, const nlohmann::json& known,
                                           std::size_t check = 0) {
  return agrees(estimate, known.at("check").at(check).at("value"),
                known.at("check").at(check).at("error"));
}

/// Whether nothing was lost and every check passed, or else which did not.
inline ::testing::AssertionResult succeeded(const Result& result) {
  if (result.succeeded()) return ::testing::AssertionSuccess();
  auto failure = ::testing::AssertionFailure()
                 << result.counts.lost << " lost, " << result.counts.frozen << " frozen";
  for (const Check& check : result.checks) {
    if (!check.passed) failure << "; " << check.name << ": " << check.detail;
  }
  return failure;
}

}  // namespace carom::test
