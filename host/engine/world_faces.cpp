#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/engine/world_inputs.hpp"
#include "host/table/moving_walls.hpp"

namespace carom::engine {
namespace {

using spheres::FaceKind;
using table::Varied;
using table::with_values;
using Place = Vec2<double>;
using Face = spheres::Face<Varied>;

/// A face of the table, in the scene's units. `periods` take its obstacle to it.
struct Wall {
  table::Curve curve;
  std::size_t obstacle, door;
  Place periods;

  Place at(double share) const { return convert<double>(curve.at(share)); }
};

table::Curve in_scene(table::Curve curve, const table::Frame& frame) {
  for (table::Point* point : {&curve.from, &curve.to, &curve.center})
    *point = frame.to_scene(*point);
  curve.radius *= frame.unit;
  return curve;
}

/// In a periodic box: all images that a ball may reach from within it.
std::vector<Wall> walls_of(const Job& job, bool with_the_box) {
  const scene::World& world = *job.scene.world;
  const table::Point side{world.laws.box[0].value, world.laws.box[1].value};
  double radius = 0;
  for (const scene::Ball& ball : world.balls)
    radius = std::max(radius, ball.recipe.radius.high.value);
  const table::Box reach = table::Box{-0.76L * side, 0.76L * side}.widened(radius);
  std::vector<Wall> walls;
  for (const table::Face& face : job.geometry.faces) {
    const bool is_box = job.scene.obstacles[face.obstacle].table == nullptr;
    if (face.is_image || face.curve.length() == 0 || (is_box && !with_the_box)) continue;
    const table::Curve curve = in_scene(face.curve.moved(-face.offset), job.geometry.frame);
    if (!job.scene.lattice) {
      walls.push_back({curve, face.obstacle, face.door});
      continue;
    }
    table::Cell{{}, {side.x, 0}, {0, side.y}}.for_each_step(
        curve.bounds(), reach, [&](const table::Point& steps) {
          walls.push_back({curve.moved({steps.x * side.x, steps.y * side.y}), face.obstacle,
                           face.door, convert<double>(steps)});
        });
  }
  return walls;
}

/// On the wall nearest the middle, so that the way to them stays among the walls that are listed.
/// The caps of thin walls are too short to aim at.
std::array<Place, 3> probes_among(const std::vector<Wall>& walls) {
  const auto length_of = [](const Wall& wall) { return wall.curve.length(); };
  const table::Exact longest = length_of(std::ranges::max(walls, {}, length_of));
  const Wall& nearest = *std::ranges::min_element(walls, {}, [&](const Wall& wall) {
    return length_of(wall) > 1e-3L * longest ? length(wall.at(0.5)) : HUGE_VAL;
  });
  return {nearest.at(0.47), nearest.at(0.59), nearest.at(0.36)};
}

/// Turns walls into faces, with their derivatives from one on if there are any.
class Builder {
 public:
  Builder(const Job& job, scene::Slopes& slopes, std::size_t first, const std::vector<Wall>& walls)
      : scene_(job.scene),
        slopes_(slopes),
        first_(first),
        walls_(walls),
        join_distance_(static_cast<double>(job.geometry.frame.join_distance()) *
                       job.length_unit()) {
    if (slopes.count() != 0) moving_.emplace(scene_, slopes, first);
  }

  Face side_of(const Wall& wall) const {
    const table::Curve& curve = wall.curve;
    const table::Spot spot = spot_of(wall, wall.at(0.5));
    const Place normal = convert<double>(curve.normal_at(0.5));
    if (curve.is_straight()) {
      const Varied sense(dot(left_of(table::value_of(spot.heading)), normal) < 0 ? -1 : 1);
      return face(wall, FaceKind::kLine, with_values(spot.place, wall.at(0.5)),
                  with_values(sense * left_of(normalized(spot.heading)), normal),
                  curve.length() / 2, 0);
    }
    const bool is_concave = curve.sweep > 0;
    return face(wall, is_concave ? FaceKind::kConcave : FaceKind::kConvex,
                with_values(spot.place + left_of(spot.heading), convert<double>(curve.center)),
                convert<Varied>(is_concave ? -normal : normal),
                with_value(length(spot.heading), static_cast<double>(curve.radius)),
                curve.is_circle() ? -2 : std::cos(curve.sweep / 2));
  }

  /// It moves as the crossing of the walls that meet there. Where they are parallel, it moves with
  /// a door's end.
  Face corner_of(const Wall& wall, double end) const {
    const Place point = wall.at(end);
    const table::Spot own = spot_of(wall, point);
    Vec2<Varied> place = own.place;
    for (const Wall& other : moving_ ? std::span(walls_) : std::span<const Wall>{}) {
      if (length(convert<double>(end == 0 ? other.curve.to : other.curve.from) - point) >
          join_distance_)
        continue;
      const table::Spot next = spot_of(other, point);
      const Varied sine = cross(normalized(own.heading), normalized(next.heading));
      if (other.door != 0) place = next.place;
      if (abs(sine) > 1e-6)
        place = fma(cross(next.place - own.place, next.heading) / cross(own.heading, next.heading),
                    own.heading, own.place);
    }
    return face(wall, FaceKind::kCorner, with_values(place, point), {}, 0, -2);
  }

 private:
  Varied varied(const scene::Number& number) const {
    return slopes_.dual(number.value, number.source, first_);
  }

  table::Spot spot_of(const Wall& wall, const Place& point) const {
    if (!moving_) return {.heading = {1, 0}};
    const auto& box = scene_.world->laws.box;
    const Vec2<Varied> offset{wall.periods.x * varied(box[0]), wall.periods.y * varied(box[1])};
    table::Spot spot = moving_->spot_at(wall.obstacle, point - table::value_of(offset),
                                        wall.at(0.5) - table::value_of(offset));
    spot.place = spot.place + offset;
    return spot;
  }

  Face face(const Wall& wall, FaceKind kind, const Vec2<Varied>& center, const Vec2<Varied>& axis,
            const Varied& size, const Varied& cosine) const {
    scene::Number restitution = scene_.world->laws.wall_restitution;
    if (const std::optional<double> own = scene_.surface_of(wall.obstacle).restitution)
      restitution = {*own, scene_.obstacles[wall.obstacle].table->find("restitution")};
    return {static_cast<int>(kind), wall.door, varied(restitution), center, axis, size, cosine};
  }

  const scene::Description& scene_;
  scene::Slopes& slopes_;
  std::size_t first_;
  const std::vector<Wall>& walls_;
  double join_distance_;
  std::optional<table::MovingWalls> moving_;
};

template <class Part>
std::vector<spheres::Face<double>> parts_of(const std::vector<Face>& faces, Part part) {
  std::vector<spheres::Face<double>> parts;
  parts.reserve(faces.size());
  for (const auto& [kind, door, restitution, center, axis, size, cosine] : faces) {
    parts.push_back({part(kind),
                     part(door),
                     part(restitution),
                     {part(center.x), part(center.y)},
                     {part(axis.x), part(axis.y)},
                     part(size),
                     part(cosine)});
  }
  return parts;
}

}  // namespace

WorldFaces faces_of_world(const Job& job, scene::Slopes& slopes) {
  const scene::World& world = *job.scene.world;
  WorldFaces result{.has_the_box =
                        world.boundary == spheres::Boundary::kWalls && !job.scene.doors.empty()};
  const std::vector<Wall> walls = walls_of(job, result.has_the_box);
  if (walls.empty()) return result;
  scene::check_pieces_among_balls(walls.size(), {job.scene.name});
  if (slopes.count() != 0 && !job.scene.openings.empty()) {
    throw InputError(job.scene.openings.front().where,
                     "--gradient cannot follow the ends of this door; draw it as an obstacle");
  }
  result.probes = probes_among(walls);

  for (std::size_t first = 0; first == 0 || first < slopes.count(); first += kSlopes) {
    const Builder builder(job, slopes, first, walls);
    std::vector<Face> faces;
    std::set<std::tuple<double, double, bool>> corners;
    result.obstacles.clear();
    for (const Wall& wall : walls) {
      faces.push_back(builder.side_of(wall));
      for (const double end : {0, 1}) {
        // A stepped ball must also wake where it may just pass the end of a door.
        if ((wall.door == 0 || world.is_stepped()) && !wall.curve.is_circle() &&
            corners.emplace(wall.at(end).x, wall.at(end).y, wall.door == 0).second)
          faces.push_back(builder.corner_of(wall, end));
      }
      result.obstacles.resize(faces.size(), wall.obstacle);
    }
    result.faces = parts_of(faces, [](const Varied& x) { return x.value; });
    for (std::size_t k = 0; k < kSlopes && first + k < slopes.count(); ++k)
      result.slopes.push_back(parts_of(faces, [k](const Varied& x) { return x.slope[k]; }));
  }
  return result;
}

}  // namespace carom::engine
