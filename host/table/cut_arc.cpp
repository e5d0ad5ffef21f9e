#include "host/table/cut_arc.hpp"

#include <utility>

namespace carom::table {

bool CutArc::is_cut_after(std::span<const Face> faces, std::size_t face) {
  // A lattice leaves out the faces that are far from its cell.
  return face + 1 < faces.size() && faces[face].curve.is_arc() && faces[face + 1].continues &&
         faces[face + 1].obstacle == faces[face].obstacle &&
         distance(faces[face + 1].offset, faces[face].offset) == 0 &&
         distance(faces[face + 1].curve.from, faces[face].curve.to) == 0;
}

CutArc::CutArc(std::span<const Face> faces, std::size_t first_face, Exact skin)
    : first(first_face), end(first + 1), whole(faces[first].curve) {
  for (; is_cut_after(faces, end - 1); ++end) whole.sweep += faces[end].curve.sweep;
  whole.to = faces[end - 1].curve.to;
  const Exact slack = skin / whole.radius;
  if (abs(whole.sweep) > kFullTurn - slack / 8) {
    whole.to = whole.from;
    whole.sweep = times_sign(kFullTurn, whole.sweep);
  }

  Exact to_middle = abs(whole.sweep) / 2;
  for (std::size_t i = first; i < end; ++i) {
    const Curve& arc = faces[i].curve;
    if (i != first) cuts.push_back({arc.tangent_at(0), i});
    const Exact before = std::exchange(to_middle, to_middle - abs(arc.sweep));
    if (before < -slack || to_middle >= -slack) continue;
    if (before > slack) cuts.push_back({whole.tangent_at(0.5L), i});
    middle = cuts.size() - 1;
  }
}

}  // namespace carom::table
