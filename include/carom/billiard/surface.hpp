#pragma once

#include "carom/billiard/hit.hpp"
#include "carom/math/random.hpp"
#include "carom/math/tape.hpp"

// What walls do that are neither mirrors nor doors.

namespace carom::billiard {

enum class Law : unsigned char { kMirror, kOwn, kCosine, kUniformAngle, kRefractTm, kRefractTe };

/// A user's formulas for a refracting wall, as ranges of tape steps. Empty ones are not given.
template <class Scalar>
struct Splitter {
  struct Tape {
    Scalar first, steps;
  };
  Tape transmission, refraction, omega;
};

/// The variables of those formulas, in their order.
struct SplitterVariables {
  double phi, side, omega;
};

/// What a collision leaves.
template <class Real>
struct Rebound {
  Ray<Real> ray;
  Real bend;
  Real gain{-1};  ///< The derivative of the outgoing angle by the incoming one.
};

/// A collision, and the chance that decides it.
template <class Real>
struct Arrival {
  Ray<Real> ray;
  Contact<Real> wall;
  IndexOf<Real> face;
  Vec2<Real> random;
  DoubleOf<Real> omega_per_bend;
};

template <class Real>
CAROM_FN Real sine_of_angle(const Vec2<Real>& direction, const Vec2<Real>& normal) {
  return cross(direction, normal);
}

/// The direction with this sine from the normal, on the normal's side if `side` is +1.
template <class Real>
CAROM_FN Vec2<Real> direction_from(const Contact<Real>& wall, const Real& sine, int side) {
  const Real cosine = max(sqrt(max(fma(-sine, sine, Real(1)), Real(0))), wall.least_rebound);
  return normalized(rotate(wall.normal, {Real(side) * cosine, -sine}));
}

/// Circles any smaller would lose their digits.
template <class Scalar>
constexpr double kMostBend = 1 / (128 * kSkin<Scalar>);

namespace detail {

template <class Real>
CAROM_FN Real code_of(Law law) {
  return Real(static_cast<int>(law));
}

template <class Real>
struct Passage {
  Real probability;
  Real sine;  ///< Beyond the wall. From ±1 on, and for NaN, the reflection is total.
  Real gain;
  Real bend;
};

/// Snell's law and Fresnel's. TM has the electric field normal to the table's plane.
template <class Real>
CAROM_FN Passage<Real> fresnel(const Real& sine, const Real& cosine, const Real& index_ratio,
                               const MaskOf<Real>& is_tm, const Real& bend) {
  const Real far_sine = index_ratio * sine;
  const Real far_cosine = sqrt(abs(fma(-far_sine, far_sine, Real(1))));
  const Real near = select(is_tm, index_ratio * cosine, cosine);
  const Real far = select(is_tm, far_cosine, index_ratio * far_cosine);
  return {Real(4) * near * far / ((near + far) * (near + far)), far_sine,
          index_ratio * cosine / far_cosine, bend};
}

/// The step of the central differences that stand for the derivatives of users' laws.
template <class Scalar>
constexpr double kDifference = sizeof(Scalar) == sizeof(float) ? 0x1p-8 : 0x1p-17;

template <class Scalar, class Real>
CAROM_FN void apply_formulas(const Table<Scalar>& table, const Arrival<Real>& arrival, int i,
                             Passage<Real>& passage) {
  const int face = lane(arrival.face, i);
  const int record = row_at(table.template get<Scalar>(Column::kLawRecord, face));
  if (record < 0) return;
  const auto& formulas = table.template records<Splitter<Scalar>>(table.layout().splitters)[record];
  const Vec2<double> incoming =
      convert<double>(seen_along(-lane(arrival.wall.normal, i), lane(arrival.ray.direction, i)));
  const double omega_per_bend = lane(arrival.omega_per_bend, i);
  const auto value = [&](const typename Splitter<Scalar>::Tape& tape, double nudge) CAROM_LAMBDA {
    const SplitterVariables variables{atan2(incoming.y, incoming.x) + nudge,
                                      table.template get<Scalar>(Column::kSide, face),
                                      lane(passage.bend, i) * omega_per_bend};
    const auto* steps = table.template records<TapeStep<Scalar>>(table.layout().tapes);
    return run_tape(steps + row_at(tape.first), row_at(tape.steps), &variables.phi);
  };

  if (formulas.transmission.steps > 0)
    set_lane(passage.probability, i, static_cast<Scalar>(value(formulas.transmission, 0)));
  if (formulas.refraction.steps > 0) {
    constexpr double kStep = kDifference<double>;
    const double angle = value(formulas.refraction, 0);
    const double gain =
        (value(formulas.refraction, kStep) - value(formulas.refraction, -kStep)) / (2 * kStep);
    set_lane(passage.sine, i,
             static_cast<Scalar>(abs(angle) < kPi / 2 ? direction_at(angle).y : 1));
    set_lane(passage.gain, i, static_cast<Scalar>(abs(gain) < 1 / kStep ? gain : 1));
  }
  if (formulas.omega.steps > 0) {
    const double bend = value(formulas.omega, 0) / omega_per_bend;
    const double most = kMostBend<Scalar>;
    if (bend == bend) set_lane(passage.bend, i, static_cast<Scalar>(clamp(bend, -most, most)));
  }
}

template <class Scalar, class Real>
CAROM_FN void refract(const Table<Scalar>& table, const Arrival<Real>& arrival,
                      const MaskOf<Real>& lanes, const Real& law, Rebound<Real>& rebound) {
  const Contact<Real>& wall = arrival.wall;
  Passage<Real> passage = fresnel(sine_of_angle(arrival.ray.direction, wall.normal),
                                  abs(dot(arrival.ray.direction, wall.normal)),
                                  table.template get<Real>(Column::kLawValue, arrival.face),
                                  law == code_of<Real>(Law::kRefractTm), rebound.bend);
  if (table.layout().splitters.count != 0)
    for_each_lane(lanes, [&](int i) CAROM_LAMBDA { apply_formulas(table, arrival, i, passage); });
  auto passes = lanes && abs(passage.sine) < Real(1) && arrival.random.x < passage.probability;
  if (!any(passes)) return;

  // The wall's faces lie four skins apart. Within a few skins of a corner there may be no room
  // beyond them, and the particle reflects.
  const Vec2<Real> beyond = fma(skin<Real>(-5), wall.normal, arrival.ray.origin);
  passes = passes && table.contains(select(passes, beyond, {Real(kNever), Real(kNever)}));
  rebound.ray = select_ray(passes, {beyond, direction_from(wall, passage.sine, -1)}, rebound.ray);
  rebound.bend = select(passes, passage.bend, rebound.bend);
  rebound.gain = select(passes, passage.gain, rebound.gain);
}

template <class Scalar, class Real>
CAROM_FN void diffuse(const Table<Scalar>& table, const Arrival<Real>& arrival,
                      const MaskOf<Real>& lanes, const Real& law, Rebound<Real>& rebound) {
  const auto forgets =
      lanes && arrival.random.x >= table.template get<Real>(Column::kLawValue, arrival.face);
  Real sine = fma(Real(2), arrival.random.y, Real(-1));
  if (const auto by_angle = law == code_of<Real>(Law::kUniformAngle); any(by_angle))
    sine = select(by_angle, direction_at(convert<Real>(kPi / 2) * sine).y, sine);
  rebound.ray.direction =
      select(forgets, direction_from(arrival.wall, sine, 1), rebound.ray.direction);
  rebound.gain = select(forgets, Real(0), rebound.gain);
}

template <class Scalar, class Real>
CAROM_FN void apply_own_law(const Table<Scalar>& table, const Arrival<Real>& arrival, int i,
                            Rebound<Real>& rebound) {
  const int record = row_at(table.template get<Scalar>(Column::kLawRecord, lane(arrival.face, i)));
  const Custom<Scalar>& shape = table.template records<Custom<Scalar>>(table.layout().laws)[record];
  const Contact<Scalar> wall{{lane(arrival.wall.normal, i)}, lane(arrival.wall.least_rebound, i)};
  const auto outgoing = [&](Scalar nudge) CAROM_LAMBDA {
    const Vec2<Scalar> direction = lane(arrival.ray.direction, i);
    return normalized(shape.reflect(
        {lane(arrival.ray.origin, i), normalized(fma(nudge, left_of(direction), direction)),
         wall.normal, lane(arrival.random, i)},
        table.oracle()));
  };
  constexpr auto kStep = static_cast<Scalar>(kDifference<Scalar>);
  Vec2<Scalar> direction = outgoing(0);
  // A law cannot send a particle into the wall.
  if (dot(direction, wall.normal) < wall.least_rebound)
    direction = direction_from(wall, sine_of_angle(direction, wall.normal), 1);
  set_lane(rebound.ray.direction, i, direction);
  set_lane(rebound.gain, i, cross(outgoing(-kStep), outgoing(kStep)) / (2 * kStep));
}

}  // namespace detail

/// Replaces the mirror's rebound in those `lanes` whose wall has another law.
template <class Scalar, class Real>
CAROM_APART Rebound<Real> scatter(const Table<Scalar>& table, const Arrival<Real>& arrival,
                                  MaskOf<Real> lanes, Rebound<Real> rebound) {
  const Real law = select(lanes, table.template get<Real>(Column::kLaw, arrival.face), Real(0));
  const auto refracts = law >= detail::code_of<Real>(Law::kRefractTm);
  const auto diffuses = law >= detail::code_of<Real>(Law::kCosine) && !refracts;
  if (any(refracts)) detail::refract(table, arrival, refracts, law, rebound);
  if (any(diffuses)) detail::diffuse(table, arrival, diffuses, law, rebound);
  if (table.layout().laws.count == 0) return rebound;
  for_each_lane(law == detail::code_of<Real>(Law::kOwn),
                [&](int i) CAROM_LAMBDA { detail::apply_own_law(table, arrival, i, rebound); });
  return rebound;
}

}  // namespace carom::billiard
