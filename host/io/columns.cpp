#include "host/io/columns.hpp"

#include "host/io/csv.hpp"
#include "host/io/file.hpp"
#include "host/io/npy.hpp"

namespace carom::io {

Rows read_columns(const std::filesystem::path& path, const std::vector<std::string>& names,
                  std::uintmax_t max_bytes, const std::vector<std::string>& optional) {
  const std::string source = path.string();
  Rows rows;
  view_file(path, max_bytes, [&](std::string_view bytes) {
    rows = is_npy(bytes) ? parse_npy(bytes, source, names)
                         : parse_csv(as_text(bytes, source), source, names, optional);
  });
  if (rows.values.empty()) throw InputError({source}, "has no rows of numbers");
  return rows;
}

}  // namespace carom::io
