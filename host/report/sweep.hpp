#pragma once

#include "carom/result.hpp"

namespace carom::report {

/// The names of the estimates that any point of a sweep has, in their order.
std::vector<std::string> estimate_names(const Result& sweep);
const Estimate* find_estimate(const Result& point, const std::string& name);

/// One row for each point, with its parameters, estimates and counts. Then each of the points' own
/// sheets, with the rows of all points in turn.
std::vector<Sheet> sheets_of_sweep(const Result& sweep);

}  // namespace carom::report
