#pragma once

#include "carom/billiard/flight.hpp"
#include "carom/billiard/leg.hpp"
#include "carom/billiard/reflect.hpp"

// The hot loop, for any table and any observer. Every Scope gives the same bits.

namespace carom::billiard {

/// What, besides their number, can end a run of collisions.
struct Stops {
  bool at_doors = false;
  bool at_time = false;

  CAROM_FN bool any() const { return at_doors || at_time; }
};

/// How far each lane may go in this burst.
template <class Real>
struct Budget {
  int legs;
  CountOf<Real> collisions;
  Real path;
};

/// What surfaces need to know of a member.
template <class Double>
struct Identity {
  u64 seed;
  Double index, collisions;
  Double omega_per_bend;
};

template <template <class> class Path, class Real>
struct Burst {
  Path<Real> ray;
  Real flown;  ///< Since the last collision.
  Real clock{};
  Vec2<Real> cell{};
  CountOf<Real> collisions{};
  CountOf<Real> corners{};
  Real door{};  ///< The one that it has left by.
  MaskOf<Real> escaped{false};
  MaskOf<Real> out_of_time{false};
};

namespace detail {

/// Ends legs early, or before they begin, and gives their lengths.
template <Scope kScope, class Scalar, template <class> class Path, class Real>
CAROM_FN Real cut_short(const Table<Scalar>& table, const Stops& stops, const Real& path_budget,
                        Leg<Real>& leg, MaskOf<Real>& flying, Burst<Path, Real>& burst) {
  Real& parameter = leg.hit.time;
  if (kScope != Scope::kSimple && table.layout().is_open()) {
    const auto leaves = flying && !leg.meets_wall && has_left(table, burst.ray.after(parameter));
    burst.escaped = burst.escaped || leaves;
    flying = flying && !leaves;
  }
  parameter = zero_unless(flying, parameter);
  Real length = burst.ray.time_to(parameter);
  if (stops.at_time) {
    const Real room = not_negative(path_budget - burst.clock);
    const auto late = length > room;
    length = min(length, room);
    if constexpr (!Path<Real>::kBends) {
      parameter = length;
    } else if (any(late)) {
      parameter = select(late, burst.ray.parameter_after(room), parameter);
    }
    burst.out_of_time = burst.out_of_time || late;
    flying = flying && !late;
  }
  return length;
}

template <Scope kScope, class Scalar, template <class> class Path, class Real>
CAROM_FN Contact<Real> wall_ahead(const Table<Scalar>& table, const Path<Real>& end,
                                  const FreeHit<Real>& hit) {
  Contact<Real> wall = kScope == Scope::kGeneral ? contact_at(table, end.origin, hit)
                                                 : contact_at(table, end.origin, hit.face);
  if constexpr (Path<Real>::kBends)
    wall.least_rebound = wall.least_rebound + sqrt(abs(end.bend) * skin<Real>());
  return wall;
}

/// What walls do to the lanes that collide, where not all do. Those at a door stop `flying`.
template <Scope kScope, class Scalar, template <class> class Path, class Real>
CAROM_FN void meet_surfaces(const Table<Scalar>& table, const Stops& stops,
                            const Identity<DoubleOf<Real>>& who, Flight<Path, Real>& flight,
                            MaskOf<Real>& flying, Burst<Path, Real>& burst) {
  MaskOf<Real> reflects = flight.collides;
  if (stops.at_doors) {
    const Real door = table.door_at(flight.arrival.origin, flight.hit.face);
    reflects = reflects && door == Real(0);
    burst.door = burst.door + zero_unless(flight.collides, door);
    burst.escaped = burst.escaped || (flight.collides && !reflects);
    flying = flying && !burst.escaped;
  }
  flight.to.ray.direction = select(reflects, flight.to.ray.direction, flight.arrival.direction);
  if (kMayHave.scatters && kScope == Scope::kGeneral && table.layout().scatters && any(reflects)) {
    const auto number = who.collisions + convert<DoubleOf<Real>>(burst.collisions);
    const Vec2<Real> random = uniform_pair<Real>(who.seed, who.index, Purpose::kSurface, number);
    flight.to =
        scatter(table, {flight.arrival, flight.wall, flight.hit.face, random, who.omega_per_bend},
                reflects, flight.to);
  }
}

/// Moves a burst on to the end of a leg, and by `step` to the next cell.
template <Scope kScope, class Scalar, template <class> class Path, class Real>
CAROM_FN void complete(const Table<Scalar>& table, const Flight<Path, Real>& flight,
                       const Vec2<Real>& step, Burst<Path, Real>& burst) {
  using Count = CountOf<Real>;
  burst.ray.origin = flight.to.ray.origin;
  burst.ray.direction = flight.to.ray.direction;
  if constexpr (kScope == Scope::kGeneral && Path<Real>::kBends) burst.ray.bend = flight.to.bend;
  burst.clock = burst.clock + flight.length;
  burst.corners =
      burst.corners + zero_unless(flight.collides && flight.flown < skin<Real>(), Count(1));

  burst.flown = zero_unless(!flight.collides, flight.flown);
  burst.collisions = burst.collisions + zero_unless(flight.collides, Count(1));
  if (kScope != Scope::kSimple && table.layout().is_periodic()) {
    burst.ray.origin = table.lattice().moved(burst.ray.origin, step);
    burst.cell = burst.cell + step;
  }
}

}  // namespace detail

/// Takes each lane from leg to leg until its budget is spent or it finds a way out.
template <Scope kScope, class Scalar, template <class> class Path, class Real, class Observer>
CAROM_FN Burst<Path, Real> fly(const Table<Scalar>& table, const Stops& stops,
                               const Budget<Real>& budget, const Identity<DoubleOf<Real>>& who,
                               Burst<Path, Real> burst, Observer&& observe) {
  using Mask = MaskOf<Real>;
  using Count = CountOf<Real>;

  Mask flying = Count(0) < budget.collisions;
  for (int legs = 0; legs < budget.legs && any(flying); ++legs) {
    const Path<Real> from = burst.ray;
    Leg<Real> leg = next_leg<kScope>(table, from, flying);
    const Mask moves = flying;
    const Real length = detail::cut_short<kScope>(table, stops, budget.path, leg, flying, burst);
    const Mask collides = flying && leg.meets_wall;

    Path<Real> end = from.after(leg.hit.time);
    if constexpr (Path<Real>::kBends) end.direction = select(moves, end.direction, from.direction);
    leg.hit.face = table.face_at(end.origin, leg.hit.face);
    const Contact<Real> wall = detail::wall_ahead<kScope>(table, end, leg.hit);
    Flight<Path, Real> flight{from,
                              length,
                              collides,
                              leg.hit,
                              wall,
                              ray_of(end),
                              {{end.origin, reflect(end.direction, wall)}, bend_of(end)},
                              burst.flown + length,
                              burst.collisions,
                              burst.clock,
                              burst.cell};
    detail::meet_surfaces<kScope>(table, stops, who, flight, flying, burst);

    observe(flight);
    detail::complete<kScope>(table, flight, zero_unless(flying, leg.step), burst);
    flying = flying && burst.collisions < budget.collisions;
  }

  return burst;
}

}  // namespace carom::billiard
