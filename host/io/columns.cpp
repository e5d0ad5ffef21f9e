#include "host/io/columns.hpp"

#include "host/io/csv.hpp"
#include "host/io/file.hpp"
#include "host/io/npy.hpp"

namespace carom::io {

Rows read_columns(const std::filesystem::path& path, const std::vector<std::string>& names,
                  const FileLimits& limits, const std::vector<std::string>& optional) {
  const std::string source = path.string();
  Rows rows;
  view_file(path, limits.bytes, [&](std::string_view bytes) {
    rows = is_npy(bytes) ? parse_npy(bytes, source, names, limits.rows)
                         : parse_csv(as_text(bytes, source), source, names, optional, limits.rows);
  });
  if (rows.values.empty()) throw InputError({source}, "has no rows of numbers");
  return rows;
}

}  // namespace carom::io
