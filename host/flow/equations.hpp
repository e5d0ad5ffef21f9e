#pragma once

#include <array>

#include "host/formula/graph.hpp"
#include "host/scene/description.hpp"

namespace carom::flow {

/// How a model's numbers become the scene's. Both units are powers of two, which round nothing.
struct Units {
  double length = 1, speed = 1;
  bool has_offset = false;  ///< Whether positions are relative to series::kOffsetX and kOffsetY.
};

/// A scene's force and implicit walls, as formulas of series::Variable.
class Equations {
 public:
  struct Wall {
    formula::Expression level;  ///< Negative where particles live.
    std::size_t obstacle;
    Vec2<double> shift;  ///< Of an image in a lattice, from the wall as it is written.
  };

  /// Throws InputError for a formula with no finite value, and formula::TooLarge.
  explicit Equations(const scene::Description& scene, const Units& units = {});

  /// A copy of a wall that is the same in every cell. `origin` is the offset of the first.
  Wall image_of(const Wall& wall, const Vec2<double>& origin, const Vec2<double>& shift);

  bool is_force_free() const { return acceleration[0].is(0) && acceleration[1].is(0); }
  /// Whether no member's energy can rise above that of its start.
  bool never_gains() const;
  bool keeps_energy() const;

  formula::Graph graph;
  std::array<formula::Expression, 2> acceleration;
  /// Zero where the force has none.
  formula::Expression potential;
  bool has_potential = true;
  std::vector<Wall> walls;

 private:
  formula::Expression insert(const scene::Located<formula::Formula>& formula,
                             const std::array<formula::Expression, 2>& offset);
  formula::Expression level_of(std::size_t obstacle,
                               const std::array<formula::Expression, 2>& offset);

  const scene::Description& scene_;
  Units units_;
};

}  // namespace carom::flow
