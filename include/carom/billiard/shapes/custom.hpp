#pragma once

#include "carom/billiard/obstacle.hpp"

namespace carom::billiard {

/// A user's obstacle in a table. It changes units, by a power of two, and asks the user's code.
template <class Scalar>
struct Custom {
  Vec2<Scalar> center;
  Scalar unit;  ///< A table unit in the scene's units.
  Scalar type;
  Scalar numbers[kMostObstacleNumbers];

  template <template <class> class Path>
  CAROM_FN CurveHit<Scalar> hit(const Path<Scalar>& ray, Oracle<Scalar> oracle) const {
    const Inquiry<Scalar> answer =
        ask(oracle, Path<Scalar>::kBends ? Question::kBentHit : Question::kHit,
            {ray.origin, ray.direction}, bend_of(ray));
    return {answer.happens, not_negative(answer.number / unit)};
  }

  CAROM_FN WallPoint<Scalar> wall_at(const Vec2<Scalar>& point, Oracle<Scalar> oracle) const {
    const Inquiry<Scalar> answer = ask(oracle, Question::kWall, {point});
    return {answer.vector, answer.number * unit};
  }

  CAROM_FN Scalar arc_length_at(const Vec2<Scalar>& point, Oracle<Scalar> oracle) const {
    return ask(oracle, Question::kArcLength, {point}).number / unit;
  }

  CAROM_FN Vec2<Scalar> reflect(const Impact<Scalar>& impact, Oracle<Scalar> oracle) const {
    return ask(oracle, Question::kReflection, impact).vector;
  }

 private:
  CAROM_FN Inquiry<Scalar> ask(Oracle<Scalar> oracle, Question question, Impact<Scalar> at,
                               Scalar bend = 0) const {
    at.point = unit * (at.point - center);
    Inquiry<Scalar> inquiry{row_at(type), numbers,     question,
                            at,           bend / unit, unit * skin<Scalar>()};
    oracle(inquiry);
    return inquiry;
  }
};

}  // namespace carom::billiard
