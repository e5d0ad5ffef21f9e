#include "host/plot/walls.hpp"

#include <algorithm>
#include <array>

#include "host/plot/colours.hpp"
#include "host/plot/scales.hpp"

namespace carom::drawing {
namespace {

using table::Exact;
using table::Point;

constexpr double kWallWidth = 1.4;
/// Of a lattice's obstacles. More would only blacken the picture.
constexpr double kMostImages = 2e4;
constexpr int kGridCells = 240;

void add(Layer& layer, const Vec2<double>& place) {
  layer.x.push_back(place.x);
  layer.y.push_back(place.y);
}

void lift_pen(Layer& layer) { add(layer, {NAN, NAN}); }

/// In table units.
table::Box box_of(const engine::Job& job, const Panel& view) {
  return job.geometry.frame.to_table(
      table::Box{{view.x.low, view.y.low}, {view.x.high, view.y.high}});
}

void add_curve(Layer& line, const table::Curve& curve, const Point& offset,
               const table::Frame& frame, Exact view_size) {
  const int chords = curve.is_straight()
                         ? 1
                         : static_cast<int>(std::clamp(300 * curve.length() / view_size,
                                                       4 + 4 * abs(curve.sweep), 400.0L));
  for (int i = 0; i <= chords; ++i)
    add(line, convert<double>(frame.to_scene(curve.at(static_cast<Exact>(i) / chords) + offset)));
  lift_pen(line);
}

/// Solid disks, then a layer for each kind of wall, and one for each door.
std::vector<Layer> empty_layers(const scene::Description& scene) {
  std::vector<Layer> layers{
      {.kind = Layer::Kind::kDiscs, .colours = {kPale}},
      {.colours = {kInk}, .width = kWallWidth},
      {.colours = {kGrey}, .width = 2 * kWallWidth, .label = "diffuse"},
      {.colours = {distinct_colour(5)}, .width = 1.3 * kWallWidth, .label = "refracting"}};
  constexpr std::array kDoorColours{Colour{0.8, 0.05, 0.2}, Colour{0.5, 0.2, 0.75},
                                    Colour{0.45, 0.6, 0}};
  for (std::size_t door = 0; door < scene.doors.size(); ++door) {
    const bool is_named = scene.doors.size() <= kDoorColours.size();
    layers.push_back(
        {.colours = {kDoorColours.at(is_named ? door : 0)}, .width = 2.2 * kWallWidth});
    if (is_named || door == 0) layers.back().label = is_named ? scene.doors[door] : "doors";
  }
  return layers;
}

std::size_t layer_of(const scene::Description& scene, const table::Face& face) {
  if (face.door != 0) return 3 + face.door;
  const scene::Surface& surface = scene.surface_of(face.obstacle);
  if (surface.refracts()) return 3;
  return surface.law == billiard::Law::kCosine || surface.law == billiard::Law::kUniformAngle ? 2
                                                                                              : 1;
}

/// The largest of the implicit walls' formulas, which is negative where particles live.
double level_at(const engine::Job& job, Vec2<double> place, double time) {
  if (const auto& cell = job.geometry.cell) {
    Point folded = job.geometry.frame.to_table(table::exact(place));
    cell->fold(folded);
    place = convert<double>(job.geometry.frame.to_scene(folded));
  }
  double level = -HUGE_VAL;
  for (const scene::Obstacle& obstacle : job.scene.obstacles) {
    if (const auto* wall = std::get_if<scene::Implicit>(&obstacle.shape))
      level = std::max(level, formula::evaluate(wall->level, std::array{place.x, place.y, time}));
  }
  return level;
}

/// Joins the places on the sides of a cell where a level changes its sign.
template <class Level>
void add_crossings(Layer& line, const std::array<Vec2<double>, 4>& corners,
                   const std::array<bool, 4>& is_free, Level level) {
  int crossings = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const std::size_t next = (i + 1) % 4;
    if (is_free.at(i) == is_free.at(next)) continue;
    const auto along = [&](Exact share) {
      return fma(static_cast<double>(share), corners.at(next) - corners.at(i), corners.at(i));
    };
    add(line, along(table::bisect(0, 1, 0.01L, [&](Exact share) {
          return (level(along(share)) < 0) != is_free.at(i);
        })));
    if (++crossings % 2 == 0) lift_pen(line);
  }
}

}  // namespace

Panel plan_view() { return {.x = {label_of("x")}, .y = {label_of("y")}, .is_to_scale = true}; }

void fit_with_table(Panel& panel, const engine::Job& job) {
  const table::Geometry& geometry = job.geometry;
  Layer reach;
  const auto include = [&](const table::Box& box) {
    for (const Point& corner : {box.low, box.high})
      add(reach, convert<double>(geometry.frame.to_scene(corner)));
  };
  for (const table::Face& face : geometry.faces) include(face.curve.bounds());
  if (geometry.cell) include(geometry.cell->bounds());
  if (job.scene.has_implicit_walls()) include(geometry.bounds);
  panel.layers.push_back(std::move(reach));
  fit(panel);
  if (job.scene.has_implicit_walls() && !geometry.cell) {
    // The walls may close a little beyond where particles can go.
    Panel around{.x = panel.x, .y = panel.y};
    Extent{panel.x.low, panel.x.high}.set(around.x, 0.5);
    Extent{panel.y.low, panel.y.high}.set(around.y, 0.5);
    const Layer walls = implicit_walls_of(job, around, 0);
    const auto is_closed = [](const std::vector<double>& places, const Scale& scale) {
      return std::ranges::none_of(
          places, [&](double place) { return std::abs(scale.share_of(place) - 0.5) > 0.49; });
    };
    if (is_closed(walls.x, around.x) && is_closed(walls.y, around.y)) {
      panel.layers.push_back(walls);
      fit(panel);
      panel.layers.pop_back();
    }
  }
  panel.layers.pop_back();
}

std::vector<Layer> walls_of(const engine::Job& job, const Panel& view) {
  const table::Geometry& geometry = job.geometry;
  const table::Box box = box_of(job, view);
  std::vector<Layer> layers = empty_layers(job.scene);
  if (geometry.cell &&
      box.area() / geometry.cell->area() * static_cast<Exact>(job.scene.obstacles.size()) >
          kMostImages)
    return {};
  for (const table::Face& face : geometry.faces) {
    if (face.is_image) continue;
    const auto add_at = [&](const Point& offset) {
      const std::size_t layer = layer_of(job.scene, face);
      add_curve(layers[layer], face.curve, offset, geometry.frame, box.size());
      if (!face.curve.is_circle() || face.curve.sweep > 0 || layer == 3) return;
      add(layers[0], convert<double>(geometry.frame.to_scene(face.curve.center + offset)));
      layers[0].spans.push_back(static_cast<double>(face.curve.radius) * job.length_unit());
    };
    if (const auto& cell = geometry.cell) {
      cell->for_each_step(face.curve.bounds(), box,
                          [&](const Point& steps) { add_at(cell->offset(steps)); });
    } else {
      add_at({});
    }
  }
  // Many small obstacles take a finer pen.
  layers[1].width *=
      std::clamp(25 / std::sqrt(static_cast<double>(layers[0].x.size()) + 1), 0.1, 1.0);
  std::erase_if(layers, [](const Layer& layer) { return layer.x.empty(); });
  return layers;
}

Layer implicit_walls_of(const engine::Job& job, const Panel& view, double time) {
  Layer line{.colours = {kInk}, .width = kWallWidth};
  if (!job.scene.has_implicit_walls()) return line;
  const auto level = [&](const Vec2<double>& place) { return level_at(job, place, time); };
  const auto corner = [&](std::size_t column, std::size_t row) -> Vec2<double> {
    return {std::lerp(view.x.low, view.x.high, static_cast<double>(column) / kGridCells),
            std::lerp(view.y.low, view.y.high, static_cast<double>(row) / kGridCells)};
  };
  std::array<bool, kGridCells + 1> below{};
  std::array<bool, kGridCells + 1> above{};
  for (std::size_t row = 0; row <= kGridCells; ++row, below = above) {
    for (std::size_t column = 0; column <= kGridCells; ++column) {
      above.at(column) = level(corner(column, row)) < 0;
      if (row == 0 || column == 0) continue;
      add_crossings(
          line,
          {corner(column - 1, row - 1), corner(column, row - 1), corner(column, row),
           corner(column - 1, row)},
          {below.at(column - 1), below.at(column), above.at(column), above.at(column - 1)}, level);
    }
  }
  return line;
}

}  // namespace carom::drawing
