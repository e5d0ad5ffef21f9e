#pragma once

#include "carom/flow/world.hpp"

// What happens to one member where its step was cut short.

namespace carom::flow {

/// A collision, as observers are told of it.
struct Impact {
  bool happens = false;
  double obstacle = 0;
  double place = 0, sine = 0;  ///< On the boundary map.
  double flight = 0;           ///< The time since the last, or 0 if there was none.
};

class Rebound {
 public:
  /// `acceleration` is that with which the member has arrived.
  CAROM_FN Rebound(const World& world, Member<double>& member, const Vec2<double>& acceleration,
                   bool doors_are_open)
      : world_(world),
        member_(member),
        acceleration_(acceleration),
        doors_are_open_(doors_are_open) {}

  /// Events are numbered: the watches, and then the faces.
  CAROM_FN Impact at(u32 event, double rate_of_watch, bool wants_place) {
    const Dynamics& dynamics = world_.dynamics;
    const Vec2<double>& point = member_.ray.origin;
    const Surface* surface = nullptr;
    Touch touch{};
    double along = 0;
    if (world_.has_faces() && event >= dynamics.watches.count) {
      const Face& face = world_.record<Face>(dynamics.faces.at, event - dynamics.watches.count);
      const FaceView view(face, world_.numbers);
      surface = &face;
      touch = World::as_depth(view.touch(point));
      if (wants_place) along = view.arc_length_at(point);
    } else {
      const Watch& watch = world_.watch(event);
      if (watch.kind == Watching::kHorizon) end_as(Fate::kEscaped);
      if (watch.kind == Watching::kKink && watch.probe.steps.count != 0)
        pass_kink(-world_.run(watch.probe, member_)[0] / rate_of_watch);
      // A wall whose formula jumps has no normal there.
      if (watch.kind == Watching::kKink && !world_.holds(member_)) end_as(Fate::kSingular);
      if (watch.kind != Watching::kWall) return {};
      surface = &world_.record<Surface>(watch.surface_at);
      touch = world_.touch(watch, member_);
      if (wants_place)
        along =
            kPi + carom::detail::any_atan2(surface->point.y - point.y, surface->point.x - point.x);
    }
    Impact impact = collide(touch, *surface);
    impact.place = fma(surface->place_slope, along, surface->place);
    return impact;
  }

 private:
  /// A collision is gentle if its hop would rise by less than this share of the table, and after so
  /// many in a row the member has settled on the wall.
  static constexpr double kLeastHop = 0x1p-44, kGentleCollisions = 4;
  /// A member leaves a wall at this angle at least, or rounding could turn it back.
  static constexpr double kLeastAngle = 0x1p-48;
  static constexpr double kLeastSpeed = 0x1p-40;

  CAROM_FN void end_as(Fate fate) { member_.fate = code_of(fate); }

  CAROM_FN Impact collide(const Touch& touch, const Surface& surface) {
    Vec2<double>& velocity = member_.ray.direction;
    const Vec2<double>& normal = touch.gradient;
    const double size = size_at(member_.ray.origin);
    const double sinking = dot_plus(normal, velocity, touch.rate);
    if (!is_moderate(sinking) || touch.value > world_.deepest(member_)) {
      end_as(is_moderate(sinking) ? Fate::kLost : Fate::kSingular);
      return {};
    }
    if (touch.value > 2 * kEpsilon * size)
      member_.ray.origin = fma(-touch.value, normal, member_.ray.origin);

    const double speed = sum_of_sizes(velocity) + abs(touch.rate);
    const double flight = member_.flight;
    member_.corners += member_.collisions > 0 && flight * speed < billiard::kSkin<double> ? 1 : 0;
    member_.collisions += 1;
    member_.flight = 0;
    if (doors_are_open_ && surface.door != 0) {
      member_.exit = surface.door;
      end_as(Fate::kEscaped);
    } else {
      const double leaving = max(max(surface.restitution * sinking, -sinking), kLeastAngle * speed);
      const Vec2<double> before = velocity;
      // 2 − |n|² is 1/|n|² to first order. Without it, the energy drifts at a straight wall.
      const double change = -(sinking + leaving);
      velocity = fma(fma(change, dot_plus(-normal, normal, 1.0), change), normal, velocity);
      if (world_.is_perturbed()) reflect_perturbation(touch, before, surface.restitution);

      const bool is_gentle = sinking * sinking <=
                             kLeastHop * fma(abs(dot(acceleration_, normal)), size, speed * speed);
      member_.idle_collisions = is_gentle ? member_.idle_collisions + 1 : 0;
      if (member_.idle_collisions >= kGentleCollisions || speed < kLeastSpeed)
        end_as(Fate::kSettled);
    }
    const double now = length(velocity);
    return {true, surface.obstacle, 0, now > 0 ? cross(normal, velocity) / now : 0, flight};
  }

  /// The neighbour meets the wall later by `delay`, and so at another place and another speed.
  CAROM_FN void reflect_perturbation(const Touch& touch, const Vec2<double>& before,
                                     double restitution) {
    State<double>& shift = member_.perturbation;
    const Vec2<double>& normal = touch.gradient;
    const double sinking = max(dot_plus(normal, before, touch.rate),
                               kLeastAngle * (sum_of_sizes(before) + kLeastSpeed));
    const double delay = -dot(normal, shift.position) / sinking;
    const Vec2<double> slide = fma(delay, before, shift.position);
    const Vec2<double> arrival = fma(delay, acceleration_, shift.velocity);
    const Vec2<double> turn =
        fma(slide.x, touch.by_x, fma(slide.y, touch.by_y, delay * touch.by_time));
    const double harder = dot(turn, before) + dot(normal, arrival) + dot(touch.by_time, slide) +
                          touch.rate_by_time * delay - 2 * sinking * dot(normal, turn);
    const Vec2<double> kick = fma(harder, normal, sinking * turn);
    shift = {fma(-delay, member_.ray.direction, slide),
             fma(-delay, world_.acceleration_of(member_), fma(-1 - restitution, kick, arrival))};
  }

  /// Where the force jumps, a neighbour that passes later keeps the old one for longer.
  CAROM_FN void pass_kink(double delay) {
    Vec2<double>& shift = member_.perturbation.velocity;
    if (is_moderate(delay))
      shift = fma(delay, acceleration_ - world_.acceleration_of(member_), shift);
  }

  const World& world_;
  Member<double>& member_;
  Vec2<double> acceleration_;
  bool doors_are_open_;
};

}  // namespace carom::flow
