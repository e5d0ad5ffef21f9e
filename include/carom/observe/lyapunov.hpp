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

/// Follows a perturbation across the flight: the shift of a neighbouring orbit to the left, and its
/// turn. For mirrors this is the tangent map of Dellago, Posch and Hoover (Phys. Rev. E 53, 1485).
/// At a random surface, the neighbour meets with the same chance.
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
    vector_ = convert<Real>(Vec2<Double>{member.tangent.shift, member.tangent.turn});
    in_transient_ = convert_mask<Real>(member.tangent.origin_size_squared == 0.0);
    steps_to_origin_ = convert<Real>(settings.transient_collisions - member.collisions);
    path_to_origin_ = convert<Real>(settings.transient_time * member.speed - member.path);
  }

  template <template <class> class Path>
  CAROM_FN void follow(const billiard::Flight<Path, Real>& flight, bool scatters, Member& member) {
    if (any(in_transient_)) look_for_origin(flight, member);
    vector_ = carried(flight.from, flight.hit.time);
    vector_ = select(flight.collides, rebounded(flight, scatters), vector_);

    // Powers of two rescale without rounding, and leave the logarithm for the end.
    const Real size = abs(vector_.x) + abs(vector_.y);
    rescale(flight.collides && size > Real(kRescaling), 1 / kRescaling, 1);
    if (scatters) rescale(flight.collides && size < Real(1 / kRescaling), kRescaling, -1);
  }

  CAROM_FN void end(Member& member) const {
    member.tangent.shift = convert<Double>(vector_.x);
    member.tangent.turn = convert<Double>(vector_.y);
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

  CAROM_FN Vec2<Real> carried(const billiard::Ray<Real>& /*ray*/, const Real& time) const {
    return {fma(time, vector_.y, vector_.x), vector_.y};
  }

  /// On a circle the shift swings, once a turn.
  CAROM_FN Vec2<Real> carried(const billiard::BentRay<Real>& ray, const Real& parameter) const {
    const Vec2<Real> way = ray.travel(parameter);
    const Real cosine = fma(-ray.bend, way.y, Real(1));
    return {fma(way.x, vector_.y, cosine * vector_.x),
            fma(-ray.bend * ray.bend * way.x, vector_.x, cosine * vector_.y)};
  }

  /// The neighbour lands `slide` further along the wall, where the normal has turned by
  /// curvature·slide, and gets there later by as much as the flight runs along the wall.
  template <template <class> class Path>
  CAROM_FN Vec2<Real> rebounded(const billiard::Flight<Path, Real>& flight, bool scatters) const {
    const billiard::Contact<Real>& wall = flight.wall;
    const Vec2<Real> in = seen_along(wall.normal, flight.arrival.direction);
    const Real slide = vector_.x / min(in.x, -wall.least_rebound);
    const Real normal_turn = wall.curvature * slide;
    Real turn = vector_.y - normal_turn;
    if constexpr (Path<Real>::kBends) turn = fma(flight.from.bend * in.y, slide, turn);
    Vec2<Real> result{-vector_.x, normal_turn - turn};
    const Vec2<Real> out = seen_along(wall.normal, flight.to.ray.direction);
    if (scatters) result = {slide * out.x, fma(flight.to.gain, turn, normal_turn)};
    if constexpr (Path<Real>::kBends) result.y = fma(-flight.to.bend * out.y, slide, result.y);
    return result;
  }

  CAROM_FN void rescale(const MaskOf<Real>& lanes, float factor, int count) {
    vector_ = select(lanes, Real(factor), Real(1)) * vector_;
    rescalings_ = rescalings_ + select(lanes, Real(count), Real(0));
  }

  /// The origin is the same kind of moment as the run's end, a collision or a time, since the
  /// perturbation's size is not alike at the two.
  template <class Flight>
  CAROM_FN void look_for_origin(const Flight& flight, Member& member) {
    const auto at_collision =
        flight.length > Real(0) && convert<Real>(flight.collisions) >= steps_to_origin_;
    const Real ahead = select(at_collision, Real(0), path_to_origin_ - flight.clock);
    const auto reached = in_transient_ && (at_collision || ahead < flight.length);
    if (!any(reached)) return;
    in_transient_ = in_transient_ && !reached;

    const auto here = convert_mask<Double>(reached);
    const Vec2<Double> vector =
        convert<Double>(carried(flight.from, flight.from.parameter_after(ahead)));
    auto& tangent = member.tangent;
    tangent.origin_size_squared = select(here, dot(vector, vector), tangent.origin_size_squared);
    tangent.rescalings = select(here, -convert<Double>(rescalings_), tangent.rescalings);
    tangent.origin_path =
        select(here, member.path + convert<Double>(flight.clock + ahead), tangent.origin_path);
    tangent.origin_collisions = select(here, member.collisions + convert<Double>(flight.collisions),
                                       tangent.origin_collisions);
  }

  Vec2<Real> vector_{};  ///< Shift and turn.
  Real rescalings_{};
  Real steps_to_origin_{}, path_to_origin_{};
  MaskOf<Real> in_transient_{false};
};

}  // namespace carom::observe
