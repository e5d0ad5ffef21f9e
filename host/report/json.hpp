#pragma once

#include <optional>
#include <string>

#include "carom/result.hpp"

namespace carom::report {

/// The summary of docs/output.md.
std::string as_json(const Result& result);

/// The `inputs` hash of a stored summary, if it is one.
std::optional<std::string> inputs_of_summary(const std::string& json);

}  // namespace carom::report
