#include "host/io/dxf.hpp"

#include <algorithm>

#include "fuzz/target.hpp"

namespace carom::fuzz {

std::vector<std::string> seeds() {
  std::vector<std::string> texts;
  for (std::string text : {"LINE 8 door 10 0 20 0 11 1 21 1,5 0 CIRCLE 67 1 10 0 20 0 40 2",
                           "ARC 10 0 20 0 40 1 50 0 51 90 230 -1 999 note",
                           "ELLIPSE 10 0 20 0 11 2 21 0 40 0.5 41 0 42 6.283185",
                           "LWPOLYLINE 90 2 70 1 10 0 20 0 42 1 10 2 20 0 42 1 101 own",
                           "POLYLINE 70 1 0 VERTEX 10 0 20 0 0 VERTEX 10 1 20 0 42 1 0 SEQEND"}) {
    text.insert(0, "0 SECTION 2 ENTITIES 0 ").append(" 0 ENDSEC 0 EOF ");
    std::ranges::replace(text, ' ', '\n');
    texts.push_back(text);
  }
  return texts;
}

void read(std::string_view bytes) {
  for (const io::DxfEntity& entity : io::parse_dxf(bytes, "table.dxf", 100))
    require(entity.line > 0);
}

}  // namespace carom::fuzz
