#include "host/scene/polygons.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <utility>

#include "host/io/columns.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {
namespace {

using Vertices = std::vector<Vec2<double>>;

Vertices listed_vertices(const Value& list, const Parameters& parameters) {
  Vertices vertices;
  for (const Value& vertex : list.list("a list of points, [[x, y], ...]"))
    vertices.push_back(parameters.point(vertex));
  return vertices;
}

Vertices vertices_in_file(const Value& file, const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / file.text();
  try {
    const io::Rows rows = io::read_columns(path, {"x", "y"}, {kMaxFileBytes, kMaxPieces});
    Vertices vertices(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      vertices[row] = {checked_magnitude(rows.values[2 * row], "x", rows.where(row)),
                       checked_magnitude(rows.values[2 * row + 1], "y", rows.where(row))};
    }
    return vertices;
  } catch (const InputError& error) {
    throw InputError(file.where, error.what());
  }
}

/// cos(2π·steps/turn). The angle is folded in integers, so mirror images give the same bits and a
/// right angle gives exactly zero.
long double cosine_of_steps(int steps, int turn) {
  const int within_turn = std::abs(steps) % turn;
  const int folded = std::min(within_turn, turn - within_turn);
  return std::sin(std::numbers::pi_v<long double> * (turn - 4 * folded) / (2 * turn));
}

}  // namespace

Shape read_polygon(const Value& obstacle, const Context& context) {
  const Value* list = obstacle.find("vertices");
  const Value* file = obstacle.find("file");
  if ((list == nullptr) == (file == nullptr))
    throw InputError(obstacle.where, "a polygon needs exactly one of 'vertices' and 'file'");
  Vertices vertices = list != nullptr ? listed_vertices(*list, context.parameters)
                                      : vertices_in_file(*file, context.folder);

  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  if (vertices.size() > 1 && vertices.back() == vertices.front()) vertices.pop_back();
  if (vertices.size() < 3)
    throw InputError(obstacle.where, "a polygon needs at least 3 different vertices");
  return Polygon{std::move(vertices)};
}

Shape read_regular_polygon(const Value& obstacle, const Context& context) {
  const Parameters& parameters = context.parameters;
  const double count = parameters.number(obstacle.at("sides"));
  if (count != std::floor(count) || count < 3 || count > kMaxPieces)
    obstacle.at("sides").fail("must be a whole number from 3 to " + std::to_string(kMaxPieces));
  const int sides = static_cast<int>(count);
  const double radius = parameters.positive(obstacle.at("radius"));
  const Vec2<double> center = center_of(obstacle, context);

  // Four steps to a side make a quarter turn a whole number of steps.
  const int turn = 4 * sides;
  Polygon polygon;
  for (int steps = 4; steps <= turn; steps += 4) {
    const long double x = center.x + radius * cosine_of_steps(steps, turn);
    const long double y = center.y + radius * cosine_of_steps(steps - turn / 4, turn);
    polygon.vertices.push_back({static_cast<double>(x), static_cast<double>(y)});
  }
  if (std::ranges::adjacent_find(polygon.vertices) != polygon.vertices.end() ||
      polygon.vertices.front() == polygon.vertices.back())
    obstacle.at("radius").fail("is too small to tell the vertices apart this far from the origin");
  return polygon;
}

}  // namespace carom::scene
