#include "host/table/hull.hpp"

#include <algorithm>

namespace carom::table {
namespace {

bool is_in_front(const std::vector<Face>& faces, const Curve& wall, Exact place, Exact slack) {
  const Point point = wall.at(place);
  const Point normal = wall.normal_at(place);
  return std::ranges::all_of(faces, [&](const Face& face) {
    return dot(face.curve.extreme(-normal) - point, normal) >= -slack;
  });
}

Standing standing_of_arc(const Curve& arc, const std::vector<Face>& faces, Exact slack) {
  bool around = true;
  for (const Face& face : faces) {
    const Curve& other = face.curve;
    if (&other == &arc) continue;
    if (other.spline) return Standing::kInner;
    if (distance(other.center, arc.center) + abs(other.radius - arc.radius) <= 16 * slack)
      around = false;
    // Only these points of a curve can be the farthest from the arc's centre.
    for (const Point& point : {other.from, other.extreme(other.center - arc.center)}) {
      if (distance(point, arc.center) <= arc.radius + slack) continue;
      around = false;
      const Exact place = arc.nearest_place(point);
      if (place > 0 && place < 1) return Standing::kInner;
    }
  }
  if (around) return Standing::kAround;
  return is_in_front(faces, arc, 0, slack) && is_in_front(faces, arc, 1, slack) ? Standing::kOnHull
                                                                                : Standing::kInner;
}

}  // namespace

Standing standing_of(const Face& face, const std::vector<Face>& faces, Exact slack) {
  if (face.curve.sweep > 0) return standing_of_arc(face.curve, faces, slack);
  return face.curve.is_straight() && is_in_front(faces, face.curve, 0, slack) ? Standing::kOnHull
                                                                              : Standing::kInner;
}

std::vector<HullLine> merge_lines(const std::vector<Face>& faces, std::vector<std::size_t> on_hull,
                                  Exact slack) {
  std::ranges::stable_sort(on_hull, {}, [&](std::size_t i) { return -faces[i].curve.length(); });
  std::vector<HullLine> lines;
  std::vector<Point> normals;
  for (const std::size_t i : on_hull) {
    const Curve& curve = faces[i].curve;
    const Point normal = curve.normal_at(0);
    const auto holds_face = [&](std::size_t k) {
      const auto is_on = [&](const Point& p) {
        return abs(dot(p - lines[k].longest.from, normals[k])) <= slack;
      };
      return dot(normal, normals[k]) > 0.999L && is_on(curve.from) && is_on(curve.to);
    };
    std::size_t k = 0;
    while (k < lines.size() && !holds_face(k)) ++k;
    if (k == lines.size()) {
      lines.push_back({curve, {}});
      normals.push_back(normal);
    }
    lines[k].faces.push_back(i);
  }
  for (HullLine& line : lines) {
    const Point along = line.longest.tangent_at(0);
    std::ranges::sort(line.faces, {},
                      [&](std::size_t i) { return dot(faces[i].curve.from, along); });
  }
  return lines;
}

}  // namespace carom::table
