#pragma once

#include <string>

#include "carom/carom.hpp"

namespace carom::report {

/// A result for people to read. Sheets longer than `most_rows` are cut short.
std::string as_text(const Result& result, std::size_t most_rows);

}  // namespace carom::report
