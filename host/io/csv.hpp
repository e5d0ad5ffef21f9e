#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/columns.hpp"

namespace carom::io {

/// Reads the named columns of a table in text. `source` names the file in messages.
Rows parse_csv(std::string_view text, const std::string& source,
               const std::vector<std::string>& wanted, const std::vector<std::string>& optional,
               std::size_t max_rows);

}  // namespace carom::io
