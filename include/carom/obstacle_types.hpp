#pragma once

#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "carom/billiard/obstacle.hpp"

// The obstacles that a program has added with carom_add_obstacle.

namespace carom {

/// An obstacle with given numbers, as tables are built from it.
struct ObstacleOutline {
  using Real = long double;

  Real (*length)(const Real* numbers);
  Vec2<Real> (*point_at)(const Real* numbers, Real arc_length);
  Real (*distance)(const Real* numbers, Vec2<Real> point);
  Bounds<Real> (*bounds)(const Real* numbers);
};

struct ObstacleType {
  std::string name;        ///< In scenes.
  std::string identifier;  ///< In its header,
  std::string header;      ///< whose text the GPU compiles.
  std::span<const Key> keys;
  bool has_reflection_law;
  ObstacleOutline outline;
  Oracle<float> in_floats;
  Oracle<double> in_doubles;
};

/// It is filled before main begins.
inline std::vector<ObstacleType>& added_obstacles() {
  static std::vector<ObstacleType> types;
  return types;
}

template <class Scalar>
void ask_added_obstacle(Inquiry<Scalar>& inquiry) {
  const ObstacleType& type = added_obstacles()[static_cast<std::size_t>(inquiry.type)];
  if constexpr (std::is_same_v<Scalar, float>) {
    type.in_floats(inquiry);
  } else {
    type.in_doubles(inquiry);
  }
}

template <template <class> class Shape>
  requires Obstacle<Shape, float> && Obstacle<Shape, double>
bool add_obstacle(const char* identifier, const char* header, Oracle<float> in_floats,
                  Oracle<double> in_doubles) {
  using Real = ObstacleOutline::Real;
  constexpr std::size_t kNumbers = [] {
    std::size_t sum = 0;
    for (const Key& key : Shape<Real>::kKeys) sum += static_cast<std::size_t>(key.numbers);
    return sum;
  }();
  static_assert(sizeof(Shape<Real>) == kNumbers * sizeof(Real),
                "an obstacle's data members must be the numbers of its keys");

  static constexpr auto kShape = [](const Real* numbers) -> const Shape<Real>& {
    return *reinterpret_cast<const Shape<Real>*>(numbers);
  };
  const ObstacleOutline outline{
      [](const Real* numbers) { return kShape(numbers).length(); },
      [](const Real* numbers, Real arc_length) { return kShape(numbers).point_at(arc_length); },
      [](const Real* numbers, Vec2<Real> point) { return kShape(numbers).distance(point); },
      [](const Real* numbers) { return kShape(numbers).bounds(); }};
  added_obstacles().push_back({Shape<Real>::kType, identifier, header, Shape<Real>::kKeys,
                               HasReflectionLaw<Shape, double>, outline, in_floats, in_doubles});
  return true;
}

}  // namespace carom
