#include "host/table/cut_circle.hpp"

namespace carom::table {

std::optional<CutCircle> CutCircle::from(const std::vector<Face>& faces, std::size_t first,
                                         Exact skin) {
  const Face& own = faces[first];
  if (!own.curve.is_arc() || own.curve.is_circle()) return std::nullopt;
  const auto follows = [&](const Face& face, const Curve& before) {
    return face.obstacle == own.obstacle && face.is_two_sided == own.is_two_sided &&
           face.is_outdoors == own.is_outdoors && face.curve.is_arc() &&
           face.curve.radius == own.curve.radius &&
           distance(face.curve.center, own.curve.center) == 0 &&
           face.curve.sweep * own.curve.sweep > 0 && distance(face.curve.from, before.to) <= skin;
  };
  // Doors' ends that lie closer together are one cut.
  const Exact slack = 8 * skin / own.curve.radius;
  std::optional<std::size_t> opposite;
  Exact turned = abs(own.curve.sweep);
  for (std::size_t i = first + 1; i < faces.size() && follows(faces[i], faces[i - 1].curve); ++i) {
    if (abs(turned - kFullTurn / 2) <= slack) opposite = i;
    turned += abs(faces[i].curve.sweep);
    if (opposite && abs(turned - kFullTurn) * own.curve.radius <= skin / 8)
      return CutCircle{first, i + 1, *opposite};
  }
  return std::nullopt;
}

}  // namespace carom::table
