#include "host/scene/scatterers.hpp"

#include <fmt/format.h>

#include "host/io/columns.hpp"
#include "host/scene/limits.hpp"

namespace carom::scene {

void read_scatterers(const Value& table, const Context& context, const Obstacle& model,
                     std::vector<Obstacle>& obstacles) {
  if (const Value* center = table.find("center"))
    center->fail("cannot stand beside 'file', which gives the centres");
  const Value& file = table.at("file");
  const std::filesystem::path path = context.folder / file.text();
  const Value* radius = table.find("radius");
  const double common_radius = radius != nullptr ? context.parameters.positive(*radius) : 0;
  std::vector<std::string> columns{"x", "y"};
  if (radius == nullptr) columns.emplace_back("radius");

  try {
    const io::Rows rows = io::read_columns(path, columns, {kMaxFileBytes, kMaxPieces});
    for (std::size_t row = 0; row < rows.size(); ++row) {
      Obstacle& obstacle = obstacles.emplace_back(model);
      obstacle.where = rows.where(row);
      const auto cell = [&](std::size_t column) {
        return checked_magnitude(rows.values[row * rows.width + column], columns[column],
                                 obstacle.where);
      };
      const Circle circle{{cell(0), cell(1)}, radius != nullptr ? common_radius : cell(2)};
      if (circle.radius <= 0) {
        throw InputError(obstacle.where,
                         fmt::format("the radius must be positive, but is {}", circle.radius));
      }
      obstacle.shape = circle;
    }
  } catch (const InputError& error) {
    throw InputError(file.where, error.what());
  }
}

}  // namespace carom::scene
