#include "host/io/csv.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/target.hpp"
#include "host/io/file.hpp"

namespace carom::fuzz {

std::vector<std::string> seeds() {
  return {"x,y,radius,mass\n0.5,1e-3,0.1,2\n-1,+2,0.2,3\n",
          "\xEF\xBB\xBFtitle\r\n\"X (mm)\";\"Y [mm]\";r\r\n1,5;2,5;1\r\n#N/A;1;2\r\n",
          "# y x color\n1.0 2.0 3\n\n3.0  4.0 5\n", "A star\n1\t2\t\n3\t4\t\n",
          "name,x,y\n\"a, \"\"b\"\"\",1,2\r"};
}

void read(std::string_view bytes) {
  const io::Rows rows = io::parse_csv(io::as_text(bytes, "table.csv"), "table.csv", {"x", "y"},
                                      {"radius", "mass", "colour"}, 100);
  require(rows.width == 2 + rows.extras.size());
  require(rows.values.size() == rows.width * rows.lines.size());
  require(std::ranges::is_sorted(rows.lines));
  require(std::ranges::all_of(rows.values, [](double value) { return std::isfinite(value); }));
}

}  // namespace carom::fuzz
