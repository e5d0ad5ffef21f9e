#include "host/table/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "host/scene/limits.hpp"
#include "host/table/openings.hpp"
#include "host/table/region.hpp"
#include "host/table/seal.hpp"
#include "host/table/wholes.hpp"

namespace carom::table {
namespace {

/// The least radius, in skins: below it a circle's normals lose most of their digits.
constexpr Exact kLeastRadius = 128;
/// The least mean free path, in skins: the walls' skins then bias results by under a thousandth.
constexpr Exact kLeastFreePath = 1000;

/// Less than this, as with disks that touch, gets a warning. So do doubles, which have no remedy.
constexpr Exact kMostBiasInFloats = 0.05L;
/// Faces this far outside a lattice's cell, in skins, may still be hit from within it.
constexpr Exact kCellMargin = 64;

void add_area(Measure& measure, const Face& face, const std::optional<Cell>& cell) {
  if (face.is_outdoors) return;
  measure.area += cell ? cell->swept_area(face.curve) : face.curve.swept_area();
}

Measure measure_of(const std::vector<Face>& faces, const std::optional<Cell>& cell) {
  Measure measure;
  for (const Face& face : faces) {
    add_area(measure, face, cell);
    if (!face.is_outdoors && !face.is_image) measure.perimeter += face.curve.length();
  }
  return measure;
}

/// Replaces the faces of a lattice's obstacles by their images near the cell. A face has one at
/// least.
std::vector<Face> images_near(const Cell& cell, const std::vector<Face>& faces, Exact skin) {
  const Box target = cell.bounds().widened(kCellMargin * skin);
  const Box well_inside = Box{{0, 0}, {1, 1}}.widened(-0.01L);
  std::vector<Face> images;
  for (const Face& face : faces) {
    const Box box = face.curve.bounds();
    bool is_image = false;
    cell.for_each_step(box, target, [&](const Point& steps) {
      Face image = face;
      image.offset = cell.offset(steps);
      image.curve = face.curve.moved(image.offset);
      const bool begins_inside =
          well_inside.is_near(Box::around(cell.coordinates(image.curve.from)), 0);
      if (!begins_inside && !cell.is_near(image.curve, kCellMargin * skin)) return;
      image.is_image = std::exchange(is_image, true);
      images.push_back(std::move(image));
    });
  }
  return images;
}

Box bounds_of(const std::vector<Face>& faces) {
  Box box = faces.front().curve.bounds();
  for (const Face& face : faces | std::views::drop(1)) box = box.with(face.curve.bounds());
  return box;
}

Location place_of(const scene::Description& scene, const Drawing& drawing, const Piece& piece) {
  return scene.obstacles[drawing.bodies[piece.body].obstacle].where;
}

/// Nearly flat arcs make the table small in table units, since their whole circles must fit.
void refuse_flat_arcs(const scene::Description& scene, const Drawing& drawing, Exact skin) {
  if (drawing.frame.size >= 16 * kLeastFreePath * skin) return;
  const Piece& flattest =
      std::ranges::max(drawing.pieces, {}, [](const Piece& piece) { return piece.curve.radius; });
  throw InputError(place_of(scene, drawing, flattest),
                   "this radius is too large, beside the table, " + remedy(skin));
}

void refuse_small_circles(const scene::Description& scene, const Drawing& drawing, Exact skin) {
  for (const Piece& piece : drawing.pieces) {
    if (!piece.curve.is_arc() || piece.curve.radius >= kLeastRadius * skin) continue;
    throw InputError(place_of(scene, drawing, piece),
                     "this radius is too small, beside the table, " + remedy(skin));
  }
}

[[noreturn]] void refuse_narrow(const scene::Description& scene, Exact skin) {
  throw InputError({scene.name}, "the table is too narrow " + remedy(skin));
}

[[noreturn]] void refuse_tangle(const scene::Description& scene, const Drawing& drawing,
                                const Point& place, Exact skin) {
  const Piece& nearest = *std::ranges::min_element(drawing.pieces, {}, [&](const Piece& piece) {
    return distance(piece.curve.nearest(place), place);
  });
  throw InputError(place_of(scene, drawing, nearest),
                   fmt::format("the walls that meet at {} overlap, or lie too close together {}",
                               drawing.frame.describe(place), remedy(skin)));
}

}  // namespace

std::string remedy(Exact skin) {
  return skin == billiard::kSkin<float> ? "for f32; use f64" : "for double precision";
}

Geometry::Geometry(const scene::Description& scene, Exact skin_depth) : skin(skin_depth) {
  if (std::ranges::all_of(scene.obstacles, &scene::Obstacle::is_implicit)) return;
  const Drawing drawing = draw(scene, skin);
  frame = drawing.frame;
  cell = drawing.cell;
  refuse_flat_arcs(scene, drawing, skin);
  refuse_small_circles(scene, drawing, skin);

  try {
    const Region region = bound_region(scene, drawing, skin);
    surroundings = region.surroundings;
    faces.reserve(drawing.pieces.size());
    for (const Loop& loop : region.loops) {
      for (const Corner& corner : loop) add_area(drawn, corner.face, cell);
      faces.append_range(seal(loop, skin) | std::views::as_rvalue);
    }
    drawn.perimeter = region.arc_length;
  } catch (const Tangle& tangle) {
    refuse_tangle(scene, drawing, tangle.where, skin);
  } catch (const TooManyCrossings&) {
    throw InputError({scene.name}, fmt::format("walls cross more often than the limit of {} times",
                                               scene::kMaxCrossings));
  }
  border.reserve(faces.size());
  for (const Face& face : faces) border.push_back(face.curve);
  sealed = measure_of(faces, cell);
  std::erase_if(faces, [](const Face& face) { return face.is_image; });
  if (faces.empty()) refuse_narrow(scene, skin);

  bounds = cell ? cell->bounds() : bounds_of(faces);
  if (surroundings == Surroundings::kOpen) bounds = bounds.widened(bounds.size() / 16);
  // Around islands alone, the loops give the area that is not free.
  if (cell || surroundings == Surroundings::kOpen) {
    for (Measure* measure : {&drawn, &sealed}) measure->area += cell ? cell->area() : bounds.area();
  }
  if (sealed.mean_free_path() < kLeastFreePath * skin) refuse_narrow(scene, skin);

  if (skin == billiard::kSkin<float> && sealing_bias() > kMostBiasInFloats)
    refuse_narrow(scene, skin);

  open_doors(scene, drawn.perimeter, frame.unit, skin, faces);
  for (const Face& face : faces) door_length += face.door != 0 ? face.curve.length() : 0;
  wholes = find_wholes(scene, drawing, faces, skin);
  if (cell) faces = images_near(*cell, faces, skin);
}

}  // namespace carom::table
