#pragma once

#include "carom/math/repeated_sum.hpp"
#include "carom/spheres/cells.hpp"
#include "carom/spheres/faces.hpp"

// What can be done to one ball, with all that must be booked for it.

namespace carom::spheres {

/// Where a ball is at a later time, if it meets nothing. Steps are added one by one, since their
/// rounding is part of the rule.
template <class W>
CAROM_FN typename W::Vector position_at(const W& world, int index, typename W::Scalar time) {
  using Real = typename W::Real;
  const auto& ball = world.balls[index];
  if (ball.door != 0) return ball.position;
  if (!world.structure.is_stepped())
    return fma(Real(time - ball.time), ball.velocity, ball.position);

  const typename W::Vector stride = world.status->laws.dt * ball.velocity;
  const auto place =
      repeated_sum(value_of(ball.position), value_of(stride), row_at(time - ball.time));
  return W::Vector::of([&](int k) CAROM_LAMBDA {
    return with_value(fma(Real(time - ball.time), stride[k], ball.position[k]), place[k]);
  });
}

template <class W>
CAROM_FN void move_to(const W& world, int index, typename W::Scalar time) {
  world.balls[index].position = position_at(world, index, time);
  world.balls[index].time = time;
}

/// For a ball that is in no cell.
template <class W>
CAROM_FN void set_track(const W& world, int index) {
  const auto& ball = world.balls[index];
  const auto& status = *world.status;
  ++world.plans[index].turns;
  world.plans[index].face = {};
  if (ball.door != 0) return clear_track(world, index);
  const auto position = world.image_of(value_of(ball.position));
  const auto tick = world.structure.is_stepped() ? value_of(status.laws.dt) : 1;
  store_track(world, index,
              {position, tick * value_of(ball.velocity), ball.time,
               value_of(ball.radius) + status.burst.slack});
  if (!world.has_no_cells()) enter_cell(world, index, cell_at(world, position));
}

template <class W>
CAROM_FN void retrack(const W& world, int index) {
  leave_cell(world, index);
  set_track(world, index);
}

template <class Real, int kDim>
CAROM_FN double energy_of(const Ball<Real, kDim>& ball) {
  const Vec<double, kDim> velocity = convert<double>(value_of(ball.velocity));
  return static_cast<double>(value_of(ball.mass)) * dot(velocity, velocity) / 2;
}

template <class Real, int kDim>
CAROM_FN Vec<double, kDim> momentum_of(const Real& mass, const Vec<Real, kDim>& velocity) {
  return static_cast<double>(value_of(mass)) * convert<double>(value_of(velocity));
}

template <class W>
CAROM_FN void book_energy(const W& world, double change) {
  auto& ledger = world.status->ledger;
  ledger.energy += change;
  ledger.energy_moment = fma(change, world.clock(), ledger.energy_moment);
}

template <class W>
CAROM_FN void kick(const W& world, int index, const typename W::Vector& change) {
  auto& ball = world.balls[index];
  const double before = energy_of(ball);
  ball.velocity = ball.velocity + change;
  book_energy(world, energy_of(ball) - before);
}

template <class W>
CAROM_FN void kick_by_wall(const W& world, int index, const typename W::Vector& change) {
  auto& ledger = world.status->ledger;
  kick(world, index, change);
  ledger.momentum = ledger.momentum + momentum_of(world.balls[index].mass, change);
  ++ledger.walls;
}

/// A wall at the point that a ball touches.
template <class W>
struct Touch {
  typename W::Vector normal;
  typename W::Real gap, restitution;
  bool is_concave = false;
  int door = 0;

  /// The change to a velocity, of `least` at least, so that rounding cannot hold a ball.
  CAROM_FN typename W::Vector rebound(const typename W::Vector& velocity,
                                      typename W::Scalar least) const {
    using Real = typename W::Real;
    // Inelastic hops along a concave wall would flatten without end. They stop at this angle.
    constexpr float kFlattestHop = 1e-3F;
    // A ball that rolls onto one leaves at this angle, or its hops would be as short as rounding.
    constexpr float kLeastHop = sizeof(typename W::Scalar) == sizeof(float) ? 1e-3F : 1e-5F;
    const Real approach = -dot(normal, velocity);
    Real leaving = restitution * approach;
    if (is_concave) {
      const Real speed = length(velocity);
      leaving = max(leaving, clamp(approach, kLeastHop * speed, kFlattestHop * speed));
    }
    return max(approach + leaving, Real(least)) * normal;
  }

  /// The move that undoes what rounding has put a ball into the wall. Without it, balls creep
  /// through.
  CAROM_FN typename W::Vector way_out() const {
    using Scalar = typename W::Scalar;
    return convert<typename W::Real>(clamp(-value_of(gap), Scalar(0), billiard::skin<Scalar>(16)) *
                                     value_of(normal));
  }
};

/// The wall of the box on one side of an axis.
template <class W>
CAROM_FN Touch<W> touch_of_box(const W& world, const typename W::Vector& center,
                               const typename W::Real& radius, int axis, bool is_high) {
  const auto& laws = world.status->laws;
  const typename W::Real side(is_high ? 1 : -1);
  return {W::Vector::along(axis, -side), laws.box[axis] / 2 - radius - side * center[axis],
          laws.wall_restitution};
}

template <class W>
CAROM_FN Touch<W> touch_of_face(const W& world, const typename W::Vector& center,
                                const typename W::Real& radius, u32 code) {
  const auto face = face_at<typename W::Real>(world, static_cast<int>(code - W::Next::kFace));
  const auto standing = standing_of(center, face);
  const int door = row_at(value_of(face.door));
  return {standing.normal, door != 0 ? standing.distance : standing.distance - radius,
          face.restitution, kind_of(face) == FaceKind::kConcave, door};
}

template <class W>
CAROM_FN void count_colour(const W& world, int colour, int change) {
  auto& ledger = world.status->ledger;
  int& population = world.populations[colour];
  ledger.colours_left += static_cast<int>(population == 0);
  population += change;
  ledger.colours_left -= static_cast<int>(population == 0);
  if (change < 0 && ledger.colours_left == 1 && ledger.consensus < 0)
    ledger.consensus = world.clock();
}

template <class W>
CAROM_FN void paint(const W& world, int index, int colour) {
  int& own = world.balls[index].colour;
  if (!world.structure.transfers_colour || own == colour) return;
  count_colour(world, colour, 1);
  count_colour(world, own, -1);
  own = colour;
}

/// The strictly slower of two balls takes the other's colour.
template <class W>
CAROM_FN void transfer_colour(const W& world, int i, int j) {
  const auto& a = world.balls[i];
  const auto& b = world.balls[j];
  if (a.colour == b.colour) return;
  const auto own = value_of(a.velocity);
  const auto other = value_of(b.velocity);
  if (dot(own, own) < dot(other, other)) paint(world, i, b.colour);
  if (dot(other, other) < dot(own, own)) paint(world, j, a.colour);
}

template <class W>
CAROM_FN void pocket(const W& world, int index, int door) {
  auto& ball = world.balls[index];
  ball.door = door;
  book_energy(world, -energy_of(ball));
  count_colour(world, ball.colour, -1);
  --world.status->ledger.in_play;
}

/// Takes a disk to the face that it meets at a share of its way, and gives what is left of that.
template <class W>
CAROM_FN typename W::Vector bounce_on_the_way(const W& world, int index,
                                              const typename W::Vector& way,
                                              const typename W::Next& hit) {
  using Real = typename W::Real;
  auto& ball = world.balls[index];
  const typename W::Vector start = world.image_of(ball.position);
  const Touch<W> rough =
      touch_of_face(world, fma(Real(hit.time), way, start), ball.radius, hit.code);
  const Real share = hit.time + delay_of(rough.gap, -dot(rough.normal, way));
  const Touch<W> touch = touch_of_face(world, fma(share, way, start), ball.radius, hit.code);
  ball.position = fma(share, way, ball.position);
  if (touch.door != 0) {
    pocket(world, index, touch.door);
    return {};
  }
  ball.position = ball.position + touch.way_out();
  if (dot(touch.normal, ball.velocity) < Real(0))
    kick_by_wall(world, index, touch.rebound(ball.velocity, 0));
  return (1 - share) *
         (way + touch.rebound(way, 16 * kEpsilon<typename W::Scalar> * length(value_of(way))));
}

template <class W>
CAROM_FN void carry_among_faces(const W& world, int index, const typename W::Vector& destination) {
  using Real = typename W::Real;
  using Scalar = typename W::Scalar;
  // A ball that is wedged loses the rest of its step.
  constexpr int kMostBounces = 16;
  auto& ball = world.balls[index];
  typename W::Vector way = destination - ball.position;
  for (int bounces = 0; bounces < kMostBounces && ball.door == 0;) {
    const auto hit = first_face(world, world.solo, world.image_of(value_of(ball.position)),
                                value_of(way), value_of(ball.radius), Scalar(0));
    // The faces of a periodic box are known for a quarter of a side beyond it.
    const Scalar sight =
        world.is_periodic() ? min(world.side(0), world.side(1)) / (4 * length(value_of(way))) : 1;
    if (sight < min(hit.time, Scalar(1)) && sight > Scalar(1e-6)) {
      ball.position = fma(Real(sight), way, ball.position);
      way = Real(1 - sight) * way;
    } else if (hit.time <= 1) {
      way = bounce_on_the_way(world, index, way, hit);
      ++bounces;
    } else {
      ball.position = bounces == 0 ? destination : ball.position + way;
      return;
    }
  }
}

/// Takes a stepped ball to a place in a straight line or, among faces, as far by exact bounces.
template <class W>
CAROM_APART void carry(const W& world, int index, const typename W::Vector& destination) {
  if constexpr (W::kMayHaveFaces) {
    if (world.structure.faces != 0) {
      carry_among_faces(world, index, destination);
      return;
    }
  }
  world.balls[index].position = destination;
}

}  // namespace carom::spheres
