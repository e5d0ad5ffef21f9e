#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "carom/billiard/surface.hpp"
#include "carom/error.hpp"
#include "carom/math/vec2.hpp"
#include "carom/options.hpp"
#include "carom/scene.hpp"
#include "host/formula/formula.hpp"

namespace carom::scene {

struct Source;
struct Tree;
struct Value;
struct World;

template <class T>
struct Located : T {
  Location where;
};

struct Segment {
  Vec2<double> from, to;
};

/// Closed: the last vertex joins the first. No vertex equals the one before it.
struct Polygon {
  std::vector<Vec2<double>> vertices;
};

struct Circle {
  Vec2<double> center;
  double radius = 0;
};

/// Counter-clockwise from one angle to the other, with 0 < to - from <= 2π.
struct Arc {
  Vec2<double> center;
  double radius = 0;
  double from = 0, to = 0;
};

struct Semicircle {
  Vec2<double> center;
  double radius = 0;
  Vec2<double> facing;  ///< Towards the open side; of any length but zero.
};

struct Ellipse {
  Vec2<double> center;
  Vec2<double> semi_axes;
  double angle = 0;  ///< Of the first semi-axis.
};

/// A curve of formulas of one variable. A polar one has its radius in `x`, and no `y`.
struct FormulaCurve {
  formula::Formula x, y;
  Vec2<double> center;
  long double from = 0, to = 0;  ///< Not equal.

  bool is_polar() const { return y.nodes.empty(); }
};

/// One of the program's added obstacles.
struct Custom {
  std::size_t type = 0;
  Vec2<double> center;
  std::vector<long double> numbers;
};

struct Implicit {
  Located<formula::Formula> level;  ///< Of x, y and t. Particles live where it is negative.
  Vec2<double> center;              ///< Of the angle that stands for its arc length.
};

using Shape = std::variant<Segment, Polygon, Circle, Arc, Semicircle, Ellipse, FormulaCurve, Custom,
                           Implicit>;

struct Surface {
  billiard::Law law = billiard::Law::kMirror;
  std::size_t door = 0;  ///< From 1, in Description::doors. A wall has 0.
  std::optional<double> restitution;
  double specular = 0;
  double index = 1;
  /// Of phi, side and omega. Those not given are empty.
  formula::Formula transmission, refraction, omega;

  bool refracts() const { return law >= billiard::Law::kRefractTm; }
  bool has_formulas() const {
    return !transmission.nodes.empty() || !refraction.nodes.empty() || !omega.nodes.empty();
  }
};

struct Obstacle {
  Shape shape;
  std::size_t surface = 0;  ///< An index of Description::surfaces.
  bool loose = false;       ///< Its free ends are meant, however close they lie to others.
  Location where;
  const Value* table = nullptr;  ///< That it was read from.

  bool is_implicit() const { return std::holds_alternative<Implicit>(shape); }
  std::size_t pieces() const {
    const auto* polygon = std::get_if<Polygon>(&shape);
    return polygon != nullptr ? polygon->vertices.size() : 1;
  }
};

/// A door on a stretch of the table's arc length.
struct Opening {
  double from = 0, to = 0;
  std::size_t door = 0;
  Location where;
};

struct Basis {
  Vec2<double> first, second;
};

/// A scene with every formula evaluated: all numbers are finite, and radii and speed positive.
struct Description {
  std::string name;
  std::map<std::string, double> parameters;
  std::vector<Obstacle> obstacles;
  std::vector<Surface> surfaces;
  std::vector<Opening> openings;
  std::vector<std::string> doors;  ///< Their names.
  std::optional<Located<Vec2<double>>> inside;
  std::optional<Located<Basis>> lattice;  ///< Its vectors are not parallel.
  double index = 1;                       ///< Outside all refracting outlines.
  double speed = 1;
  double omega = 0;
  Location omega_where;

  // Formulas are of x, y, t, vx and vy.
  std::optional<std::array<Located<formula::Formula>, 2>> acceleration;
  std::optional<Located<formula::Formula>> potential;
  std::optional<double> energy;          ///< Of drawn starts, in place of their speed.
  std::optional<double> restitution;     ///< Of walls that have none of their own.
  std::optional<Located<Basis>> bounds;  ///< Its lower left corner, and its upper right.

  std::shared_ptr<const World> world;  ///< Balls in place of a particle,
  std::shared_ptr<const Tree> tree;    ///< or else a tree.
  const Value* loss = nullptr;

  Options defaults;  ///< The [run] table.
  std::shared_ptr<const Source> source;

  const Surface& surface_of(std::size_t obstacle) const {
    return surfaces[obstacles[obstacle].surface];
  }
  /// For messages about a curve or a law.
  Location place_of(std::size_t obstacle) const {
    return {obstacles[obstacle].where.text() + ": obstacle " + std::to_string(obstacle)};
  }
  /// Whether any flight can be circular.
  bool bends() const;
  /// Whether it takes the integrator. That depends on its keys, and not on their values.
  bool is_flow() const;
  bool has_implicit_walls() const;
  double restitution_of(const Surface& surface) const {
    return surface.restitution.value_or(restitution.value_or(1));
  }
};

Description describe(const Scene& scene);

}  // namespace carom::scene
