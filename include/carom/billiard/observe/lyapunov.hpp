#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/observe/context.hpp"
#include "carom/math/elementary.hpp"

namespace carom::observe {

/// The logarithm of no area, as a diffuse wall leaves. Any number of them can be added.
constexpr double kCollapsed = -1e100;

/// Follows a perturbation across the flight: the shift of a neighbouring orbit to the left, and its
/// turn. For mirrors this is the tangent map of Dellago, Posch and Hoover (Phys. Rev. E 53, 1485).
/// At a random surface, the neighbour meets with the same chance.
template <class Real>
class Lyapunov {
 public:
  using Double = DoubleOf<Real>;
  using Member = billiard::Particle<Double>;

  /// Its slope is irrational, so that it is the stable direction of no periodic orbit by accident.
  static CAROM_FN void prepare(const LyapunovSettings& settings, Member& member) {
    member.tangent.shift = Double(settings.first_size);
    member.tangent.turn = Double(settings.first_size * (kPi / 4));
  }

  CAROM_FN void begin(const Member& member, const LyapunovSettings& settings, bool notes_onset) {
    is_unscaled_ = convert_mask<Real>(member.tangent.onset.collisions == 0.0);
    vector_ = convert<Real>(Vec2<Double>{member.tangent.shift, member.tangent.turn});
    in_transient_ =
        convert_mask<Real>(member.tangent.origin_size_squared == 0.0) && MaskOf<Real>(!notes_onset);
    steps_to_origin_ = convert<Real>(settings.transient_collisions - member.collisions);
    path_to_origin_ = convert<Real>(settings.transient_time * member.speed - member.path);
  }

  template <template <class> class Path>
  CAROM_FN void follow(const billiard::Flight<Path, Real>& flight, bool scatters, bool notes_onset,
                       Member& member) {
    if (any(in_transient_)) [[unlikely]]
      look_for_origin(flight, member);
    vector_ = carried(flight.from, flight.hit.time);
    vector_ = select(flight.collides, rebounded(flight, scatters), vector_);

    // Powers of two rescale without rounding, and leave the logarithm for the end.
    const Real size = abs(vector_.x) + abs(vector_.y);
    const auto has_grown = flight.collides && size > Real(kRescaling);
    vector_ = rescaling(has_grown, 1, rescalings_) * vector_;
    if (notes_onset && any(has_grown && is_unscaled_)) [[unlikely]]
      note_onset(flight, has_grown, member);
    if (!scatters) [[likely]]
      return;
    vector_ = rescaling(flight.collides && size < Real(1 / kRescaling), -1, rescalings_) * vector_;
    stretch_area(flight);
  }

  CAROM_FN void end(Member& member, bool scatters) const {
    auto& tangent = member.tangent;
    tangent.shift = convert<Double>(vector_.x);
    tangent.turn = convert<Double>(vector_.y);
    tangent.rescalings = tangent.rescalings + convert<Double>(rescalings_);
    if (!scatters) return;
    for (int i = 0; i < Lanes<Real>::kCount; ++i) {
      const double area = lane(area_, i);
      const double stretch = area > 0 ? unscaled(log(area), lane(area_rescalings_, i)) : kCollapsed;
      set_lane(tangent.log_area, i, lane(tangent.log_area, i) + stretch);
    }
  }

  /// Adds a member's exponents to the run's, and gives its largest: NaN, if it has none.
  template <class Sink>
  static CAROM_FN double report(const LyapunovSettings& settings, const Member& member,
                                Sink& sink) {
    const billiard::Tangent<double>& tangent = member.tangent;
    if (!is_sound(fate_of(member.fate)) || tangent.origin_size_squared == 0) return not_a_number();
    const double size_squared = fma(tangent.shift, tangent.shift, tangent.turn * tangent.turn);
    const double growth =
        unscaled(log(size_squared / tangent.origin_size_squared) / 2, tangent.rescalings);
    const double time = (member.path - tangent.origin.path) / member.speed;
    const double collisions = member.collisions - tangent.origin.collisions;
    settings.largest[0].add(sink, growth, time);
    settings.largest[1].add(sink, growth, collisions);
    // The two exponents across the flight add up to the rate at which areas grow.
    if (tangent.log_area > kCollapsed / 2) {
      settings.other[0].add(sink, tangent.log_area - growth, time);
      settings.other[1].add(sink, tangent.log_area - growth, collisions);
    }
    return time > 0 ? growth / time : not_a_number();
  }

 private:
  static CAROM_FN double unscaled(double logarithm, double rescalings) {
    return fma(rescalings, log(double{kRescaling}), logarithm);
  }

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

  /// The factor that takes `lanes` down a step, or with −1 up.
  static CAROM_FN Real rescaling(const MaskOf<Real>& lanes, int step, Real& count) {
    count = count + zero_unless(lanes, Real(step));
    return select(lanes, Real(step > 0 ? 1 / kRescaling : kRescaling), Real(1));
  }

  /// By the determinant of `rebounded`. Flights and mirrors keep areas.
  template <class Flight>
  CAROM_FN void stretch_area(const Flight& flight) {
    const Real in =
        min(dot(flight.wall.normal, flight.arrival.direction), -flight.wall.least_rebound);
    const Real out = dot(flight.wall.normal, flight.to.ray.direction);
    area_ =
        select(flight.collides && !in_transient_, area_ * abs(flight.to.gain * out / in), area_);
    area_ = area_ * rescaling(area_ > Real(kRescaling), 1, area_rescalings_);
    area_ = area_ * rescaling(area_ < Real(1 / kRescaling), -1, area_rescalings_);
  }

  template <class Flight>
  CAROM_FN void note_onset(const Flight& flight, const MaskOf<Real>& has_grown, Member& member) {
    const auto now = convert_mask<Double>(has_grown && is_unscaled_);
    is_unscaled_ = is_unscaled_ && !has_grown;
    billiard::Age<Double>& onset = member.tangent.onset;
    onset.path =
        select(now, member.path + convert<Double>(flight.clock + flight.length), onset.path);
    onset.collisions =
        select(now, member.collisions + convert<Double>(flight.collisions) + 1.0, onset.collisions);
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
    tangent.origin.path =
        select(here, member.path + convert<Double>(flight.clock + ahead), tangent.origin.path);
    tangent.origin.collisions = select(here, member.collisions + convert<Double>(flight.collisions),
                                       tangent.origin.collisions);
  }

  Vec2<Real> vector_{};  ///< Shift and turn.
  Real rescalings_{};
  Real steps_to_origin_{}, path_to_origin_{};
  Real area_{1}, area_rescalings_{};
  MaskOf<Real> in_transient_{false}, is_unscaled_{false};
};

}  // namespace carom::observe
