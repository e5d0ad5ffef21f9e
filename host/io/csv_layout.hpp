#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "host/io/cells.hpp"

namespace carom::io {

/// How the rows of a CSV file hold the wanted columns.
struct CsvLayout {
  char separator = ',';
  std::size_t width = 0;             ///< Cells in a row.
  std::vector<std::size_t> columns;  ///< The cell of each wanted name,
  std::vector<std::string> extras;   ///< and then of these optional ones.
};

/// Throws InputError for a line beyond the limit, as its cells would take many times its size.
void check_length(const Line& line, const std::string& source);

/// Learns the layout from the top of a file, and moves `lines` past its titles and header.
CsvLayout read_layout(Lines& lines, const std::string& source,
                      const std::vector<std::string>& names,
                      const std::vector<std::string>& optional);

}  // namespace carom::io
