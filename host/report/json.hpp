#pragma once

#include <optional>
#include <string>

#include "carom/result.hpp"

namespace carom::report {

inline constexpr int kFormat = 1;

/// With U+FFFD in place of any byte that does not belong.
std::string as_valid_utf8(std::string_view text);

/// The summary of docs/output.md.
std::string as_json(const Result& result);

/// The `inputs` hash of a stored summary, if it is one.
std::optional<std::string> inputs_of_summary(const std::string& json);

}  // namespace carom::report
