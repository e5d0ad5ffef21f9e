#include "host/flow/faces.hpp"

#include "host/table/cell_lists.hpp"

namespace carom::flow {
namespace {

using table::Box;
using table::Exact;
using table::kCellsPerFace;
using table::Point;

/// So many faces are tested in turn.
constexpr std::size_t kMostWithoutGrid = 16;
constexpr double kCellsPerStride = 3;

/// The largest second derivative of a patch, as a graph over its chord. Towards a cusp it grows
/// without bound, on a stretch too short to matter.
Exact most_bow(const table::Polycurve& curve, const Point& along) {
  constexpr int kSamples = 32;
  Exact most = 0;
  for (int i = 0; i <= kSamples; ++i) {
    const Jet<Point> jet = curve.jet_at((2.0L * i / kSamples - 1) * (1 - 0x1p-12L));
    const Exact run = dot(jet.slope, along);
    const Exact bow = 2 * cross(jet.slope, jet.bow) / (run * run * run);
    if (abs(bow) > abs(most)) most = bow;
  }
  return 1.0625L * most;
}

Face face_of(const scene::Description& scene, const table::Face& side, const table::Curve& curve,
             Model& model) {
  const Box box = curve.bounds().widened(4 * billiard::kSkin<double>);
  Face face{{static_cast<double>(side.obstacle), static_cast<double>(side.door),
             scene.restitution_of(scene.surface_of(side.obstacle)),
             static_cast<double>(side.arc_at_from), static_cast<double>(side.arc_direction)},
            convert<double>(box.low),
            convert<double>(box.high)};
  if (!curve.spline) {
    const Point middle = curve.at(0.5L);
    face.place += static_cast<double>(side.arc_direction * curve.length() / 2);
    face.point = convert<double>(middle);
    face.normal = convert<double>(curve.normal_at(0.5L));
    face.curvature = static_cast<double>(-curve.turning_at(0.5L));
    face.reach =
        static_cast<double>(table::distance(middle, curve.from) * (curve.is_circle() ? 2 : 1));
    face.patch_at = -1;
    return face;
  }
  const Point along = normalized(curve.to - curve.from);
  face.point = convert<double>((curve.from + curve.to) / 2.0L);
  face.normal = convert<double>(left_of(along));
  face.curvature = static_cast<double>(-most_bow(curve.spline->curve(), along));
  face.reach = static_cast<double>(table::distance(curve.from, curve.to) / 2);
  face.patch_at = model.place_numbers(std::vector{curve.spline->as_patch<double>()});
  return face;
}

}  // namespace

void place_faces(const scene::Description& scene, const table::Geometry& geometry, Model& model,
                 Dynamics& dynamics) {
  if (geometry.faces.empty()) return;
  const bool has_grid = geometry.faces.size() > kMostWithoutGrid;
  if (has_grid) {
    const Exact side =
        sqrt(geometry.bounds.area() / (kCellsPerFace * static_cast<Exact>(geometry.faces.size())));
    dynamics.stride = std::min(dynamics.stride, kCellsPerStride * static_cast<double>(side));
  }

  std::vector<Face> faces;
  for (const table::Face& side : geometry.faces) {
    if (!geometry.cell) {
      faces.push_back(face_of(scene, side, side.curve, model));
    } else if (!side.is_image) {
      geometry.cell->for_each_step(
          side.curve.bounds(), geometry.bounds.widened(1.001L * dynamics.stride),
          [&](const Point& steps) {
            faces.push_back(
                face_of(scene, side, side.curve.moved(geometry.cell->offset(steps)), model));
          });
    }
  }
  std::vector<Box> boxes(faces.size());
  std::ranges::transform(faces, boxes.begin(), [](const Face& face) {
    return Box{table::exact(face.low), table::exact(face.high)};
  });
  const Box region = std::ranges::fold_left(boxes, boxes.front(), &Box::with);

  table::CellLists<double> cells(
      region, has_grid ? kCellsPerFace * static_cast<Exact>(faces.size()) : 0.25L, boxes);
  for (u32 i = 0; i < faces.size(); ++i) {
    const auto [left, right, bottom, top] = cells.block_of(boxes[i]);
    for (int row = bottom; row <= top; ++row) {
      for (int column = left; column <= right; ++column) cells.add(column, row, i);
    }
  }
  cells.finish();
  const billiard::Grid<double> grid = cells.view();
  dynamics.faces = {model.place_numbers(faces), grid.frame, grid.columns, grid.rows,
                    model.place_list(cells.lists()).at};
}

}  // namespace carom::flow
