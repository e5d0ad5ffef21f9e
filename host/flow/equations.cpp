#include "host/flow/equations.hpp"

#include <algorithm>
#include <cmath>

#include "carom/math/series_program.hpp"

namespace carom::flow {

using formula::Expression;
using namespace series;

Equations::Equations(const scene::Description& scene, const Units& units)
    : scene_(scene), units_(units) {
  const Expression zero = graph.number(0);
  const std::array offset = units.has_offset
                                ? std::array{graph.variable(kOffsetX), graph.variable(kOffsetY)}
                                : std::array{zero, zero};
  const double per_energy = 1 / (units.speed * units.speed);
  potential = scene.potential ? per_energy * insert(*scene.potential, offset) : zero;
  acceleration = {-derivative(potential, kX), -derivative(potential, kY)};
  if (scene.acceleration) {
    for (const u32 i : {kX, kY})
      acceleration.at(i) = units.length * per_energy * insert(scene.acceleration->at(i), offset);
    // Uniform gravity has a potential, however it is given.
    has_potential = acceleration[0].constant() && acceleration[1].constant();
    if (has_potential) {
      for (const u32 i : {kX, kY})
        potential = potential - acceleration.at(i) * (graph.variable(i) + offset.at(i));
    }
  }
  const double omega = scene.omega * units.length / units.speed;
  acceleration = {acceleration[0] - omega * graph.variable(kVy),
                  acceleration[1] + omega * graph.variable(kVx)};

  for (std::size_t i = 0; i < scene.obstacles.size(); ++i) {
    if (scene.obstacles[i].is_implicit()) walls.push_back({level_of(i, offset), i});
  }
}

Equations::Wall Equations::image_of(const Wall& wall, const Vec2<double>& origin,
                                    const Vec2<double>& shift) {
  const Vec2<double> offset = origin - shift;
  return {level_of(wall.obstacle, {graph.number(offset.x), graph.number(offset.y)}), wall.obstacle,
          shift};
}

bool Equations::never_gains() const {
  return has_potential && !depends_on(potential, kTime) &&
         std::ranges::none_of(walls, [](const Wall& w) { return depends_on(w.level, kTime); });
}

bool Equations::keeps_energy() const {
  return never_gains() && std::ranges::all_of(scene_.surfaces, [this](const scene::Surface& s) {
           return s.door != 0 || scene_.restitution_of(s) == 1;
         });
}

Expression Equations::insert(const scene::Located<formula::Formula>& formula,
                             const std::array<Expression, 2>& offset) {
  const auto [length, speed, has_offset] = units_;
  const Expression whole =
      graph.insert(formula, std::array{length * (graph.variable(kX) + offset[0]),
                                       length * (graph.variable(kY) + offset[1]),
                                       length / speed * graph.variable(kTime),
                                       speed * graph.variable(kVx), speed * graph.variable(kVy)});
  for (const std::size_t part : formula::parts_of({&whole, 1})) {
    if (!std::isfinite(graph.nodes()[part].number))
      throw InputError(formula.where, "a part of this formula is infinite or not a number");
  }
  return whole;
}

/// Only its sign counts, so a factor in front is dropped, and changes not one bit.
Expression Equations::level_of(std::size_t obstacle, const std::array<Expression, 2>& offset) {
  const auto& formula = std::get<scene::Implicit>(scene_.obstacles[obstacle].shape).level;
  const auto [factor, core] = insert(formula, offset).factored();
  if (!depends_on(core, kX) && !depends_on(core, kY))
    throw InputError(formula.where, "'f' must depend on x or y");
  return std::copysign(1.0, factor) * core;
}

}  // namespace carom::flow
