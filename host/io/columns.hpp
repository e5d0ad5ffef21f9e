#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "carom/error.hpp"

namespace carom::io {

/// Finite numbers from a file, with the place of each row for later messages.
struct Rows {
  std::size_t width = 0;
  std::vector<double> values;  ///< Row-major.
  std::string source;
  std::vector<std::uint32_t> lines;  ///< One for each row of a text file; none for an array.
  std::vector<std::string> extras;   ///< The optional columns that it has, after the others.

  std::size_t size() const { return values.size() / width; }

  /// "starts.csv:7" for a line of text, "starts.npy[5]" for a row of an array.
  Location where(std::size_t row) const {
    if (lines.empty()) return {source + "[" + std::to_string(row) + "]"};
    return {source, lines[row]};
  }
};

/// By default, those of a file of starts.
struct FileLimits {
  std::uintmax_t bytes = std::uintmax_t{4} << 30;
  std::size_t rows = std::size_t{1} << 27;
};

inline InputError too_many_rows(const Location& where, std::size_t max_rows) {
  return {where, "more rows than the limit of " + std::to_string(max_rows)};
}

/// The columns with these lower-case names, in this order, from a CSV or .npy file as described in
/// docs/files.md. There is at least one row. Those of `optional` follow, if a header names them.
/// Throws InputError.
Rows read_columns(const std::filesystem::path& path, const std::vector<std::string>& names,
                  const FileLimits& limits = {}, const std::vector<std::string>& optional = {});

}  // namespace carom::io
