#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "host/scene/description.hpp"

namespace carom::scene {

using ShapeMatcher = testing::Matcher<Shape>;

inline std::vector<Shape> shapes_of(const Scene& scene) {
  std::vector<Shape> shapes;
  for (const Obstacle& obstacle : describe(scene).obstacles) shapes.push_back(obstacle.shape);
  return shapes;
}

inline ShapeMatcher is_segment(Vec2<double> from, Vec2<double> to) {
  return testing::VariantWith<Segment>(testing::FieldsAre(from, to));
}

inline ShapeMatcher is_polygon(const std::vector<Vec2<double>>& vertices) {
  return testing::VariantWith<Polygon>(testing::FieldsAre(vertices));
}

inline ShapeMatcher is_circle(Vec2<double> center, double radius) {
  return testing::VariantWith<Circle>(testing::FieldsAre(center, radius));
}

inline ShapeMatcher is_arc(Vec2<double> center, double radius, double from, double to) {
  return testing::VariantWith<Arc>(
      testing::FieldsAre(center, radius, testing::DoubleEq(from), testing::DoubleEq(to)));
}

inline ShapeMatcher is_semicircle(Vec2<double> center, double radius, Vec2<double> facing) {
  return testing::VariantWith<Semicircle>(testing::FieldsAre(center, radius, facing));
}

}  // namespace carom::scene
