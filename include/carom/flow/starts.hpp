#pragma once

#include "carom/billiard/starts.hpp"
#include "carom/flow/world.hpp"

namespace carom::flow {

/// Turns a member's index into its start. At a given energy, the invariant measure of a flow in the
/// plane is uniform in position, and that of its boundary map is weighted by the speed.
class Starter {
 public:
  CAROM_FN Starter(const World& world, const billiard::StartSettings& settings, double index)
      : world_(world), launching_(world.dynamics.launching), settings_(settings) {
    member_.index = index;
    member_.speed = 1;
  }

  /// Those that are drawn are tried until they fit. The host has seen that enough do.
  CAROM_FN Member<double> start(billiard::StartKind kind, const billiard::GivenStart* given) {
    using enum billiard::StartKind;
    if (kind == kUniform || kind == kBoundary) {
      CAROM_ROLLED
      for (double attempt = 0; !tries(kind, attempt);) ++attempt;
      return member_;
    }
    const billiard::GivenStart& own = given[kind == kListed ? static_cast<u64>(member_.index) : 0];
    member_.ray = own.ray;
    member_.cell = own.cell;
    if (kind == kPoint) launch(any_direction());
    if (kind == kSingle && member_.index != 0) step_aside();
    return member_;
  }

  CAROM_FN bool tries(billiard::StartKind kind, double attempt) {
    return kind == billiard::StartKind::kUniform ? tries_anywhere(attempt) : tries_a_wall(attempt);
  }

  CAROM_FN const Member<double>& member() const { return member_; }

 private:
  CAROM_FN Vec2<double> draw(Purpose purpose, double attempt) const {
    return uniform_pair<double>(settings_.seed, member_.index, purpose, attempt);
  }

  CAROM_FN Vec2<double> any_direction() const {
    return direction_at(2 * kPi * draw(Purpose::kDirection, 0).x);
  }

  /// False where the energy is too low.
  CAROM_FN bool launch(const Vec2<double>& direction) {
    const double speed = launching_.has_energy
                             ? sqrt(2 * (launching_.energy - world_.potential_of(member_)))
                             : launching_.speed;
    member_.ray.direction = speed * direction;
    return is_moderate(speed);
  }

  CAROM_FN bool is_inside() const {
    return world_.is_within_walls(member_) && world_.is_among_faces(member_.ray.origin);
  }

  CAROM_FN bool tries_anywhere(double attempt) {
    const Vec2<double> unit = draw(Purpose::kPosition, attempt);
    member_.ray.origin =
        fma(unit.x, settings_.sides[0], fma(unit.y, settings_.sides[1], settings_.corner));
    return is_inside() && launch(any_direction());
  }

  CAROM_FN bool tries_a_wall(double attempt) {
    const Vec2<double> place = draw(Purpose::kPosition, attempt);
    const Vec2<double> choice = draw(Purpose::kDirection, attempt);
    const double tile = choice.x * (launching_.tiles + launching_.tiles_for_faces);
    const double sine = fma(2.0, choice.y, -1.0);
    if (world_.has_faces() && tile >= launching_.tiles) {
      const auto departure = depart(world_.table, place.x * settings_.perimeter, sine);
      member_.ray = departure.ray;
      if (!departure.exists || !world_.is_within_walls(member_)) return false;
    } else if (!leaves(world_.record<Tile>(launching_.tiles_at, static_cast<u32>(tile)), place,
                       sine)) {
      return false;
    }
    if (!launch(member_.ray.direction)) return false;
    // A purpose has more draws than a member has attempts.
    return !launching_.has_energy ||
           length(member_.ray.direction) >=
               launching_.fastest * draw(Purpose::kDirection, attempt + 0x1p40).x;
  }

  /// A shell on both sides of a wall has an area in proportion to its length, to second order.
  CAROM_FN bool leaves(const Tile& tile, const Vec2<double>& place, double sine) {
    constexpr int kNewtonSteps = 4;
    const auto wall = static_cast<u32>(tile.watch);
    Vec2<double>& point = member_.ray.origin;
    point = fma(launching_.tile_side, place, tile.corner);
    if (world_.dynamics.is_periodic && !(world_.cell_of(point) == Vec2<double>{})) return false;
    Touch touch{};
    CAROM_ROLLED
    for (int i = 0; i < kNewtonSteps; ++i) {
      touch = world_.touch(world_.watch(wall), member_);
      if (!(abs(touch.value) < kShell * launching_.tile_side)) return false;
      point = fma(-touch.value, touch.gradient, point);
    }
    member_.ray.direction = rotate(-touch.gradient, {sqrt(fma(-sine, sine, 1.0)), -sine});
    return abs(touch.value) < world_.deepest(member_) && world_.is_within_walls(member_, wall) &&
           world_.is_among_faces(point);
  }

  /// As in a billiard, neighbours are moved and turned by about √ε.
  CAROM_FN void step_aside() {
    const double spread = sqrt(billiard::kSkin<double>) / 2;
    const billiard::Ray<double> ray = member_.ray;
    member_.ray = {
        fma(spread, draw(Purpose::kPosition, 0) - Vec2<double>{0.5, 0.5}, ray.origin),
        rotate(ray.direction, direction_at(spread * (draw(Purpose::kDirection, 0).x - 0.5)))};
    if (!is_inside()) member_.ray.origin = ray.origin;
  }

  const World& world_;
  const Launching& launching_;
  const billiard::StartSettings& settings_;
  Member<double> member_{};
};

}  // namespace carom::flow
