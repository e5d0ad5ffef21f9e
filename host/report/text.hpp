#pragma once

#include <string>

#include "carom/carom.hpp"

namespace carom::report {

/// Its value, to the second digit of its error, and that error.
std::string as_text(const Estimate& estimate);

/// A result for people to read. Sheets longer than `most_rows` are cut short.
std::string as_text(const Result& result, std::size_t most_rows);

}  // namespace carom::report
