#pragma once

#include "carom/billiard/observe/context.hpp"

namespace carom::observe {

/// The end of a particle's life, in the scene's units.
template <class Real>
struct FinalState {
  Vec2<Real> position, velocity;
  Real time, door;

  CAROM_FN Real operator()(int /*body*/, Quantity quantity) const {
    // clang-format off
    switch (quantity) {
      case Quantity::kX:    return position.x;
      case Quantity::kY:    return position.y;
      case Quantity::kVx:   return velocity.x;
      case Quantity::kVy:   return velocity.y;
      case Quantity::kDoor: return door;
      default:              return time;
    }
    // clang-format on
  }
};

template <class Sink>
CAROM_FN void report_loss(const LossSettings& settings, const double* numbers,
                          const billiard::Particle<double>& member, Sink& sink) {
  const Vec2<double> unfolded =
      fma(member.cell.x, settings.first, fma(member.cell.y, settings.second, member.ray.origin));
  const FinalState<double> state{fma(settings.length_unit, unfolded, settings.origin),
                                 member.speed * settings.speed_unit * member.ray.direction,
                                 member.path / member.speed * settings.time_unit, member.exit};
  double values[kQuantities];
  settings.objective.add_loss(sink, member.index,
                              settings.objective.evaluate(numbers, values, 0, state));
}

}  // namespace carom::observe
