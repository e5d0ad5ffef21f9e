#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "host/io/columns.hpp"

namespace carom::io {

/// The bytes before the data of a .npy file in C order. `dtype` is NumPy's, such as "<f8".
std::string npy_header(std::string_view dtype, const std::vector<std::size_t>& shape);

bool is_npy(std::string_view bytes);

using StoredArray = std::variant<std::vector<std::uint64_t>, std::vector<double>,
                                 std::vector<std::uint8_t>, std::vector<std::int32_t>>;
/// The elements of an array of results.
StoredArray parse_stored_array(std::string_view bytes, const std::string& source);

/// Reads an array with one column for each name. `source` names the file in messages.
Rows parse_npy(std::string_view bytes, const std::string& source,
               const std::vector<std::string>& names, std::size_t max_rows);

}  // namespace carom::io
