#include "host/table/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/table/region.hpp"
#include "host/table/seal.hpp"

namespace carom::table {
namespace {

/// The least radius, in skins: below it a circle's normals lose most of their digits.
constexpr Exact kLeastRadius = 128;
/// The least mean free path, in skins: the walls' skins then bias results by under a thousandth.
constexpr Exact kLeastFreePath = 1000;

void add(Measure& measure, const Face& face) {
  measure.area += face.curve.swept_area();
  measure.perimeter += face.curve.length();
}

std::string remedy(Exact skin) {
  return skin == billiard::kSkin<float> ? "for f32; use f64" : "for double precision";
}

/// Nearly flat arcs make the table small in table units, since their whole circles must fit.
void refuse_flat_arcs(const scene::Description& scene, const Drawing& drawing, Exact skin) {
  if (drawing.frame.size >= 16 * kLeastFreePath * skin) return;
  const Piece& flattest =
      std::ranges::max(drawing.pieces, {}, [](const Piece& piece) { return piece.curve.radius; });
  throw InputError(scene.obstacles[flattest.obstacle].where,
                   "this radius is too large, beside the table, " + remedy(skin));
}

void refuse_small_circles(const scene::Description& scene, const Drawing& drawing, Exact skin) {
  for (const Piece& piece : drawing.pieces) {
    if (piece.curve.is_straight() || piece.curve.radius >= kLeastRadius * skin) continue;
    throw InputError(scene.obstacles[piece.obstacle].where,
                     "this radius is too small, beside the table, " + remedy(skin));
  }
}

[[noreturn]] void refuse_tangle(const scene::Description& scene, const Drawing& drawing,
                                const Point& place, Exact skin) {
  const Piece& nearest = *std::ranges::min_element(drawing.pieces, {}, [&](const Piece& piece) {
    return distance(piece.curve.nearest(place), place);
  });
  throw InputError(scene.obstacles[nearest.obstacle].where,
                   fmt::format("the walls that meet at {} overlap, or lie too close together {}",
                               drawing.frame.describe(place), remedy(skin)));
}

}  // namespace

Geometry::Geometry(const scene::Description& scene, Exact skin_depth) : skin(skin_depth) {
  const Drawing drawing = draw(scene);
  frame = drawing.frame;
  refuse_flat_arcs(scene, drawing, skin);
  refuse_small_circles(scene, drawing, skin);

  try {
    for (const Loop& loop : bound_region(scene, drawing, skin)) {
      for (const Corner& corner : loop) add(drawn, corner.face);
      const std::vector<Face> ring = seal(loop, skin);
      faces.insert(faces.end(), ring.begin(), ring.end());
    }
  } catch (const Tangle& tangle) {
    refuse_tangle(scene, drawing, tangle.where, skin);
  }
  for (const Face& face : faces) add(sealed, face);
  if (faces.empty() || sealed.mean_free_path() < kLeastFreePath * skin) {
    throw InputError({scene.name}, "the table is too narrow " + remedy(skin));
  }
  bounds = faces.front().curve.bounds();
  for (const Face& face : faces) bounds = bounds.with(face.curve.bounds());
}

bool Geometry::has_doors() const { return std::ranges::any_of(faces, &Face::is_door); }

Point Geometry::nearest_wall(const billiard::Ray<Exact>& ray) const {
  const Face& face = *std::ranges::min_element(faces, {}, [&](const Face& candidate) {
    const Exact place = candidate.curve.nearest_place(ray.origin);
    const Exact leaving = dot(candidate.curve.normal_at(place), ray.direction);
    return distance(candidate.curve.at(place), ray.origin) - (leaving > 0 ? skin / 16 : 0);
  });
  return face.curve.nearest(ray.origin);
}

}  // namespace carom::table
