#include "host/table/pieces.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/scene/limits.hpp"
#include "host/table/fit.hpp"
#include "host/table/proximity.hpp"
#include "host/table/sketch.hpp"

namespace carom::table {
namespace {

/// An arc keeps its circle if its ends lie as close to it as doubles can put them.
constexpr Exact kRounding = billiard::kSkin<double> / 8;
/// Images are drawn this share of a cell beyond where they are needed.
constexpr Exact kImageMargin = 1.0L / 32;

struct Placement {
  std::size_t obstacle;
  Point steps;
};

template <class Wanted>
std::optional<Box> bounds_of(const std::vector<Sketch>& sketches, Wanted wanted) {
  std::optional<Box> box;
  for (const Sketch& sketch : sketches) {
    if (!sketch.is_empty() && wanted(sketch)) box = sketch.walls.with(box.value_or(sketch.walls));
  }
  return box;
}

[[noreturn]] void refuse_count(const Location& where) {
  throw InputError(where,
                   fmt::format("with the images in the lattice and the parts of curves, there are "
                               "more pieces than the limit of {}",
                               2 * scene::kMaxPieces));
}

/// Images of open pieces reach further, so that any outline that they close together is whole.
std::vector<Placement> place_images(const scene::Description& scene,
                                    const std::vector<Sketch>& sketches, const Cell& cell,
                                    const Box& listed) {
  const Box needed = cell.bounds().with(listed).widened(kImageMargin * cell.bounds().size());
  const auto open = bounds_of(sketches, [](const Sketch& sketch) { return !sketch.is_closed; });
  std::vector<Placement> placements;
  for (std::size_t i = 0; i < sketches.size(); ++i) {
    if (sketches[i].is_empty()) continue;
    const Box target = needed.widened(sketches[i].is_closed ? 0 : open.value().size());
    const Box steps = cell.range_of(target.widened(sketches[i].walls.size())).widened(1);
    if (steps.area() + static_cast<Exact>(placements.size()) > 2 * scene::kMaxPieces)
      refuse_count(scene.lattice.value().where);
    cell.for_each_step(sketches[i].walls, target,
                       [&](const Point& step) { placements.push_back({i, step}); });
  }
  return placements;
}

/// Gives ends that meet one vertex and one point: that of a segment if there is one, as it is
/// likelier to have been typed than computed.
void join_ends(Drawing& drawing) {
  std::vector<Piece>& pieces = drawing.pieces;
  std::vector<Point> ends;
  for (const Piece& piece : pieces) ends.insert(ends.end(), {piece.curve.from, piece.curve.to});
  const std::vector<std::size_t> vertex = weld(ends, drawing.frame.join_distance());

  std::vector<const Point*> places(ends.size());
  for (const bool straight : {true, false}) {
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (pieces[i / 2].curve.is_straight() == straight && places[vertex[i]] == nullptr)
        places[vertex[i]] = &ends[i];
    }
  }
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Piece& piece = pieces[i];
    piece.from = vertex[2 * i];
    piece.to = vertex[2 * i + 1];
    if (piece.from == piece.to) continue;
    piece.curve = piece.curve.with_ends(*places[piece.from], *places[piece.to], kRounding);
  }
  std::erase_if(pieces, [](const Piece& p) { return p.from == p.to && !p.curve.is_circle(); });
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Body& body = drawing.bodies[pieces[i].body];
    if (i == 0 || pieces[i - 1].body != pieces[i].body) body.first_piece = i;
    body.last_piece = i;
  }
}

std::vector<Curve> curves_in(const Frame& frame, const Sketch& sketch, const FitGoal& goal) {
  if (sketch.tracing) return fit(*sketch.tracing, frame, goal);
  std::vector<Curve> curves(sketch.curves.size());
  std::ranges::transform(sketch.curves, curves.begin(),
                         [&](const Curve& c) { return frame.to_table(c); });
  return curves;
}

}  // namespace

Drawing draw(const scene::Description& scene, Exact skin) {
  std::vector<Sketch> sketches;
  sketches.reserve(scene.obstacles.size());
  for (std::size_t i = 0; i < scene.obstacles.size(); ++i) sketches.emplace_back(scene, i);
  const auto listed = bounds_of(sketches, [](const Sketch& /*sketch*/) { return true; });
  if (!listed) throw InputError({scene.name}, "every wall has zero length");

  Cell cell{};
  Box walls = *listed;
  std::vector<Placement> placements;
  if (scene.lattice) {
    cell = Cell::reduced(exact(scene.lattice->first), exact(scene.lattice->second), walls.middle());
    walls = walls.with(cell.bounds());
    placements = place_images(scene, sketches, cell, *listed);
  } else {
    for (std::size_t i = 0; i < sketches.size(); ++i) {
      if (!sketches[i].is_empty()) placements.push_back({i});
    }
  }
  Box reach = walls;
  for (const auto& [obstacle, steps] : placements)
    reach = reach.with(sketches[obstacle].reach.moved(cell.offset(steps)));

  Drawing drawing{Frame::around(walls, reach)};
  const Frame& frame = drawing.frame;
  cell = frame.to_table(cell);
  if (scene.lattice) drawing.cell = cell;

  std::vector<Curve> curves;
  const FitGoal goal{skin, scene.bends()};
  drawing.pieces.reserve(placements.size());
  for (const auto& [obstacle, steps] : placements) {
    const Sketch& sketch = sketches[obstacle];
    if (drawing.bodies.empty() || drawing.bodies.back().obstacle != obstacle)
      curves = curves_in(frame, sketch, goal);
    const bool is_image = steps != Point{};
    for (const Curve& curve : curves)
      drawing.pieces.push_back(
          {{is_image ? curve.moved(cell.offset(steps)) : curve, 0, 0}, drawing.bodies.size()});
    drawing.bodies.push_back({obstacle, is_image, sketch.is_closed, sketch.tracing != nullptr});
    if (curves.empty())
      throw InputError(scene.obstacles[obstacle].where,
                       "this curve is too small, beside the table");
    if (drawing.pieces.size() > 2 * scene::kMaxPieces)
      refuse_count(scene.obstacles[obstacle].where);
  }
  join_ends(drawing);
  if (drawing.pieces.empty())
    throw InputError({scene.name}, "every wall is too short, beside the size of the table");
  return drawing;
}

}  // namespace carom::table
