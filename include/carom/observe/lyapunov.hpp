#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/member.hpp"
#include "carom/math/elementary.hpp"

namespace carom::observe {

/// The transient ends at whichever comes first. By then the perturbation has turned into the
/// unstable direction.
struct LyapunovSettings {
  double transient_collisions = 0;
  double transient_time = 0;
};

/// Follows a perturbation across the flight, by the tangent map of Dellago, Posch and Hoover
/// (Phys. Rev. E 53, 1485). Its shift grows by its turn along a flight, and its turn by
/// 2·curvature·shift / cos φ at a wall.
template <class Real>
class Lyapunov {
 public:
  using Double = DoubleOf<Real>;
  using Member = billiard::Particle<Double>;

  /// Its slope is irrational, so that it is the stable direction of no periodic orbit by accident.
  static CAROM_FN billiard::Tangent<Double> initial() {
    return {Double(1), Double(kPi / 4), Double(0), Double(0), Double(0), Double(0)};
  }

  CAROM_FN void begin(const Member& member, const LyapunovSettings& settings) {
    shift_ = convert<Real>(member.tangent.shift);
    turn_ = convert<Real>(member.tangent.turn);
    in_transient_ = convert_mask<Real>(member.tangent.origin_size_squared == 0.0);
    steps_to_origin_ = convert<Real>(settings.transient_collisions - member.collisions);
    path_to_origin_ = convert<Real>(settings.transient_time * member.speed - member.path);
  }

  CAROM_FN void follow(const billiard::Flight<Real>& flight, Member& member) {
    if (any(in_transient_)) look_for_origin(flight, member);
    shift_ = fma(flight.length, turn_, shift_);
    const Real cosine = abs(dot(flight.wall.normal, flight.to.direction));
    const Real focus = Real(2) * flight.wall.curvature / max(cosine, flight.wall.least_rebound);
    turn_ = select(flight.collides, fma(focus, shift_, turn_), turn_);

    // Powers of two rescale without rounding, and leave the logarithm for the end.
    const auto large = flight.collides && abs(shift_) + abs(turn_) > Real(kRescaling);
    const Real factor = select(large, Real(1 / kRescaling), Real(1));
    shift_ = shift_ * factor;
    turn_ = turn_ * factor;
    rescalings_ = select(large, rescalings_ + Real(1), rescalings_);
  }

  CAROM_FN void end(Member& member) const {
    member.tangent.shift = convert<Double>(shift_);
    member.tangent.turn = convert<Double>(turn_);
    member.tangent.rescalings = member.tangent.rescalings + convert<Double>(rescalings_);
  }

  /// The logarithm of the growth since the transient.
  static CAROM_FN double log_growth(const billiard::Tangent<double>& tangent) {
    const double size_squared = fma(tangent.shift, tangent.shift, tangent.turn * tangent.turn);
    return fma(tangent.rescalings, log(double{kRescaling}),
               log(size_squared / tangent.origin_size_squared) / 2);
  }

 private:
  static constexpr float kRescaling = 0x1p32F;

  /// The origin is the same kind of moment as the run's end, a collision or a time, since the
  /// perturbation's size is not alike at the two.
  CAROM_FN void look_for_origin(const billiard::Flight<Real>& flight, Member& member) {
    const auto at_collision = flight.collides && Real(flight.step) >= steps_to_origin_;
    const Real ahead = select(at_collision, Real(0), path_to_origin_ - flight.clock);
    const auto reached = in_transient_ && (at_collision || ahead < flight.length);
    if (!any(reached)) return;
    in_transient_ = in_transient_ && !reached;

    const auto here = convert_mask<Double>(reached);
    const Vec2<Double> vector = convert<Double>(Vec2<Real>{fma(ahead, turn_, shift_), turn_});
    auto& tangent = member.tangent;
    tangent.origin_size_squared = select(here, dot(vector, vector), tangent.origin_size_squared);
    tangent.rescalings = select(here, -convert<Double>(rescalings_), tangent.rescalings);
    tangent.origin_path =
        select(here, member.path + convert<Double>(flight.clock + ahead), tangent.origin_path);
    tangent.origin_collisions =
        select(here, member.collisions + Double(flight.step), tangent.origin_collisions);
  }

  Real shift_{}, turn_{}, rescalings_{};
  Real steps_to_origin_{}, path_to_origin_{};
  MaskOf<Real> in_transient_{false};
};

}  // namespace carom::observe
