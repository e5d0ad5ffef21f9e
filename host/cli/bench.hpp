#pragma once

#include <ostream>

#include "carom/options.hpp"

namespace carom::cli {

/// Times the workloads with this word in their name, and writes their rates.
void bench(const std::string& word, const Options& options, bool as_json, std::ostream& out);

}  // namespace carom::cli
