#include "host/io/npy.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/target.hpp"

namespace carom::fuzz {

std::vector<std::string> seeds() {
  const std::string data(48, '\x01');
  std::string by_column = io::npy_header("<f8", {2, 3}) + data;
  by_column.replace(by_column.find("False"), 5, "True ");
  return {by_column,
          io::npy_header("<f8", {2, 3}) + data,
          io::npy_header("<f4", {4, 3}) + data,
          io::npy_header("<i8", {2, 3}) + data,
          io::npy_header("<i4", {3}) + data.substr(0, 12),
          io::npy_header("<u8", {6}) + data,
          io::npy_header("|b1", {6, 8}) + data};
}

void read(std::string_view bytes) {
  try {
    const io::StoredArray stored = io::parse_stored_array(bytes, "result.npy");
    require(std::visit([](const auto& values) { return values.size(); }, stored) < bytes.size());
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): it may still be a table.
  }
  if (!io::is_npy(bytes)) return;
  const io::Rows rows = io::parse_npy(bytes, "starts.npy", {"x", "y", "angle"}, 100);
  require(rows.values.size() == 3 * rows.size());
  require(std::ranges::all_of(rows.values, [](double value) { return std::isfinite(value); }));
}

}  // namespace carom::fuzz
