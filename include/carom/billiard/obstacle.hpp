#pragma once

#include "carom/billiard/bent_ray.hpp"
#include "carom/ensemble/system.hpp"

// All that a user's own obstacle includes. docs/own-obstacles.md is the tutorial.

/// Ends an obstacle's header, with the name of its template.
#ifndef CAROM_OBSTACLE
#define CAROM_OBSTACLE(Shape) static_assert(carom::Obstacle<Shape, double>)
#endif

namespace carom {

using billiard::BentRay;
using billiard::CurveHit;
using billiard::Entry;
using billiard::Quadric;
using billiard::Ray;

/// A key of the obstacle in a scene, and how many numbers it takes.
struct Key {
  const char* name;
  int numbers = 1;
  bool positive = false;
};

constexpr int kMostObstacleNumbers = 12;

template <class Real>
struct Bounds {
  Vec2<Real> low, high;
};

/// What a reflection law is told.
template <class Real>
struct Impact {
  Vec2<Real> point, direction, normal;
  Vec2<Real> random;  ///< Two numbers uniform in [0, 1), new at each collision.
};

/// One smooth wall, open or closed, in the scene's units and about its `center`. Its data members
/// are the numbers of its keys, in their order. Its front is on the left as arc length grows.
template <template <class> class Shape, class Real>
concept Obstacle = requires(const Shape<Real>& shape, const Vec2<Real>& point, const Real& number) {
  static_cast<const char*>(Shape<Real>::kType);
  Key{Shape<Real>::kKeys[0]};
  Real{shape.length()};
  Vec2<Real>{shape.point_at(/*arc_length=*/number)};
  Real{shape.arc_length_at(point)};
  Bounds<Real>{shape.bounds()};
  Real{shape.distance(point)};
  Vec2<Real>{shape.normal(point)};
  Real{shape.curvature(point)};
  CurveHit<Real>{shape.hit(Ray<Real>{}, /*skin=*/number)};
  CurveHit<Real>{shape.hit(BentRay<Real>{}, /*skin=*/number)};
} && sizeof(Shape<Real>) <= kMostObstacleNumbers * sizeof(Real);

/// An obstacle may replace the mirror law: it returns the new direction.
template <template <class> class Shape, class Real>
concept HasReflectionLaw =
    requires(const Shape<Real>& shape) { Vec2<Real>{shape.reflect(Impact<Real>{})}; };

enum class Question : unsigned char { kHit, kBentHit, kWall, kArcLength, kReflection };

/// A question to an obstacle whose type the caller does not know, and room for the answer.
template <class Scalar>
struct Inquiry {
  int type;
  const Scalar* numbers;
  Question question;
  Impact<Scalar> at;
  Scalar bend, skin;

  bool happens;
  Scalar number;
  Vec2<Scalar> vector;
};

template <template <class> class Shape, class Scalar>
  requires Obstacle<Shape, Scalar>
CAROM_FN void answer(Inquiry<Scalar>& inquiry) {
  const auto& shape = *reinterpret_cast<const Shape<Scalar>*>(inquiry.numbers);
  const Impact<Scalar>& at = inquiry.at;
  if (inquiry.question == Question::kWall) {
    inquiry.vector = shape.normal(at.point);
    inquiry.number = shape.curvature(at.point);
  } else if (inquiry.question == Question::kArcLength) {
    inquiry.number = shape.arc_length_at(at.point);
  } else if (inquiry.question == Question::kReflection) {
    if constexpr (HasReflectionLaw<Shape, Scalar>) inquiry.vector = shape.reflect(at);
  } else {
    const CurveHit<Scalar> hit =
        inquiry.question == Question::kHit
            ? shape.hit(Ray<Scalar>{at.point, at.direction}, inquiry.skin)
            : shape.hit(BentRay<Scalar>{at.point, at.direction, inquiry.bend}, inquiry.skin);
    inquiry.happens = hit.happens;
    inquiry.number = hit.time;
  }
}

/// An Oracle for types that are all known at compile time, as they are on a GPU.
template <class Scalar, template <class> class... Shapes>
CAROM_FN void answer_as_one_of([[maybe_unused]] Inquiry<Scalar>& inquiry) {
  [[maybe_unused]] int type = 0;
  ((inquiry.type == type++ ? answer<Shapes>(inquiry) : void()), ...);
}

}  // namespace carom
