#include "host/table/shapes.hpp"

#include <algorithm>
#include <tuple>

#include "host/table/words.hpp"

namespace carom::table {

template <class Scalar>
Shapes<Scalar>::Shapes(const scene::Description& scene, const Geometry& geometry,
                       const Choice& choice)
    : scene_(scene), geometry_(geometry), slack_(geometry.skin / 8) {
  using Real = Working<Scalar>;
  const std::vector<Face>& faces = geometry.faces;
  carriers.reserve(faces.size());
  for (const Face& face : faces) carriers.push_back(&face.curve);
  std::vector<std::size_t> on_hull;
  std::map<std::tuple<std::size_t, Exact, Exact>, u32> whole_entries;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Face& face = faces[i];
    const Curve& curve = face.curve;
    if (choice.uses_wholes && geometry.wholes.contains(face.obstacle)) {
      const auto [entry, is_new] =
          whole_entries.try_emplace({face.obstacle, face.offset.x, face.offset.y});
      if (is_new) entry->second = add_whole(i);
      hidden.emplace_back(i, entry->second);
      continue;
    }
    if (choice.joins_arcs && CutArc::is_cut_after(faces, i)) {
      const CutArc& arc = cut_arcs.emplace_back(faces, i, geometry.skin);
      add_arc(i, arc.whole, choice.uses_hull ? standing_of_whole(arc) : Standing::kInner);
      i = arc.end - 1;
      continue;
    }
    const Standing standing =
        choice.uses_hull ? standing_of(face, faces, slack_) : Standing::kInner;
    if (curve.spline) {
      add(billiard::PatchHull<Scalar>{convert<Scalar>(curve.from),
                                      convert<Scalar>(curve.spline->apex()),
                                      convert<Scalar>(curve.to)},
          {i});
    } else if (curve.is_arc()) {
      if (face.door != 0 && !face.is_image && !std::is_same_v<Scalar, Wide>) check_width(face);
      add_arc(i, curve, standing);
    } else if (standing == Standing::kOnHull) {
      on_hull.push_back(i);
    } else {
      add(billiard::Segment<Scalar>{convert<Scalar>(axis_of<Real>(curve)),
                                    convert<Scalar>(middle_of_chord<Real>(curve)),
                                    static_cast<Scalar>(curve.length() / 2)},
          {i});
    }
  }
  lines = merge_lines(faces, on_hull, slack_);
  add_hull_lines();
}

template <class Scalar>
template <class Shape>
u32 Shapes<Scalar>::add(const Shape& shape, std::initializer_list<std::size_t> faces) {
  constexpr int kKind = billiard::kKindOf<Shape, Scalar>;
  Kind& kind = std::get<kKind>(kinds);
  append(kind.words, shape);
  kind.faces.insert(kind.faces.end(), faces);
  return billiard::kEntryStride * kind.count++ + kKind;
}

template <class Scalar>
billiard::Custom<Scalar> Shapes<Scalar>::custom_of(const Face& face) const {
  const auto& custom = std::get<scene::Custom>(scene_.obstacles[face.obstacle].shape);
  const Frame& frame = geometry_.frame;
  billiard::Custom<Scalar> record{
      convert<Scalar>(frame.to_table(exact(custom.center)) + face.offset),
      static_cast<Scalar>(frame.unit), static_cast<Scalar>(custom.type)};
  std::ranges::transform(custom.numbers, record.numbers,
                         [](Exact x) { return static_cast<Scalar>(x); });
  return record;
}

template <class Scalar>
u32 Shapes<Scalar>::add_whole(std::size_t face) {
  const Face& own = geometry_.faces[face];
  const auto* ellipse = std::get_if<scene::Ellipse>(&scene_.obstacles[own.obstacle].shape);
  if (ellipse == nullptr) return add(custom_of(own), {face});
  const Frame& frame = geometry_.frame;
  return add(billiard::Ellipse<Scalar>{convert<Scalar>(frame.to_table(exact(ellipse->center)) +
                                                       own.offset),
                                       convert<Scalar>(unit_at(ellipse->angle)),
                                       convert<Scalar>(Point{frame.unit / ellipse->semi_axes.x,
                                                             frame.unit / ellipse->semi_axes.y}),
                                       static_cast<Scalar>(-own.arc_direction)},
             {face});
}

template <class Scalar>
Standing Shapes<Scalar>::standing_of_whole(const CutArc& arc) const {
  std::vector<Face> uncut = geometry_.faces;
  const auto first = uncut.begin() + static_cast<std::ptrdiff_t>(arc.first);
  uncut.erase(first + 1, uncut.begin() + static_cast<std::ptrdiff_t>(arc.end));
  first->curve = arc.whole;
  return standing_of(*first, uncut, slack_);
}

template <class Scalar>
void Shapes<Scalar>::check_width(const Face& door) const {
  // Below this, its test would widen it by over 2%.
  const Exact least = 10 * sqrt(geometry_.skin * door.curve.radius);
  if (door.curve.length() >= least) return;
  Exact width = 0;
  for (const Face& face : geometry_.faces)
    width += face.door == door.door && !face.is_image ? face.curve.length() : 0;
  if (width >= least) return;
  throw InputError(scene_.obstacles[door.obstacle].where,
                   "a door on this arc is too narrow " + remedy(geometry_.skin));
}

template <class Scalar>
void Shapes<Scalar>::add_arc(std::size_t face, const Curve& curve, Standing standing) {
  using Real = Working<Scalar>;
  const Real radius = curve.radius;
  const billiard::Disk<Scalar> disk{convert<Scalar>(curve.center),
                                    static_cast<Scalar>(radius * radius),
                                    static_cast<Scalar>(geometry_.skin * radius)};
  const billiard::Rim<Scalar> rim{disk.center, disk.radius_squared, disk.skin_radius};
  const bool focusing = curve.sweep > 0;
  if (!focusing && curve.is_circle() && !geometry_.faces[face].is_two_sided) {
    add(disk, {face});
    return;
  }
  const Vec2<Real> outwards = focusing ? -axis_of<Real>(curve) : axis_of<Real>(curve);
  const Vec2<Scalar> axis = convert<Scalar>(outwards);
  // A full circle has its chord beyond all of it.
  const auto level = static_cast<Scalar>(
      curve.is_circle()
          ? -2 * radius
          : dot(outwards, middle_of_chord<Real>(curve) - convert<Real>(curve.center)));
  if (!focusing) {
    add(billiard::DispersingArc<Scalar>{disk, axis, level}, {face});
  } else if (standing == Standing::kAround) {
    add(rim, {face});
  } else if (standing == Standing::kOnHull) {
    add(billiard::HullArc<Scalar>{rim, axis, level}, {face});
  } else {
    add(billiard::FocusingArc<Scalar>{rim, axis, level}, {face});
  }
}

template <class Scalar>
void Shapes<Scalar>::add_hull_lines() {
  using Real = Working<Scalar>;
  std::vector<Point> normals;
  for (const HullLine& line : lines) {
    normals.push_back(line.longest.normal_at(0));
    // Faces that share a line must reflect alike, as only some runs tell them apart.
    for (const std::size_t face : line.faces) carriers[face] = &line.longest;
  }
  std::vector<bool> paired(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (paired[i]) continue;
    std::size_t j = scene_.bends() ? lines.size() : i + 1;
    while (
        j < lines.size() &&
        (paired[j] || abs(normals[i].x + normals[j].x) + abs(normals[i].y + normals[j].y) > slack_))
      ++j;
    if (j == lines.size()) {
      const Curve& line = lines[i].longest;
      add(billiard::Wall<Scalar>{convert<Scalar>(axis_of<Real>(line)),
                                 static_cast<Scalar>(-level_of<Real>(line))},
          {lines[i].faces.front()});
      continue;
    }
    paired[j] = true;
    const bool is_low = normals[i].x + normals[i].y > 0;
    add_slab(lines[is_low ? i : j], lines[is_low ? j : i]);
  }
}

template <class Scalar>
void Shapes<Scalar>::add_slab(const HullLine& low, const HullLine& high) {
  using billiard::Axis;
  using Real = Working<Scalar>;
  const Vec2<Real> across = axis_of<Real>(low.longest);
  const Real bottom = level_of<Real>(low.longest);
  const Real top = dot(across, middle_of_chord<Real>(high.longest));
  const auto add_along = [&]<Axis kAxis>() {
    add(billiard::Slab<Scalar, kAxis>{convert<Scalar>(across),
                                      static_cast<Scalar>((top + bottom) / 2),
                                      static_cast<Scalar>((top - bottom) / 2)},
        {low.faces.front(), high.faces.front()});
  };
  if (across.y == 0) {
    add_along.template operator()<Axis::kX>();
  } else if (across.x == 0) {
    add_along.template operator()<Axis::kY>();
  } else {
    add_along.template operator()<Axis::kOblique>();
  }
}

template class Shapes<float>;
template class Shapes<double>;
template class Shapes<Wide>;

}  // namespace carom::table
