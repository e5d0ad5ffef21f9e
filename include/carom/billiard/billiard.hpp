#pragma once

#include "carom/billiard/lockstep.hpp"
#include "carom/billiard/member.hpp"
#include "carom/billiard/observe/observers.hpp"
#include "carom/billiard/starts.hpp"
#include "carom/ensemble/system.hpp"

namespace carom::billiard {

/// Each member's time (x) and collisions (y).
CAROM_FN constexpr Moments lifetimes() { return {Counts::kBins}; }
constexpr u32 kBinsOfEveryRun = Counts::kBins + Moments::kBins;

/// Counts a member that has ended, whatever observes it.
template <class Counter>
CAROM_FN void account(const Particle<double>& member, bool is_periodic, Counter& counter) {
  Outcome outcome{.fate = fate_of(member.fate),
                  .events = static_cast<u64>(member.collisions),
                  .hash = stir(stir(0, member.index), member.fate)};
  // What is left of a failed member may be NaN, whose bits differ between devices.
  if (is_sound(outcome.fate)) {
    outcome.corners = static_cast<u64>(member.corners);
    const Ray<double>& ray = member.ray;
    outcome.hash = stir(stir(outcome.hash, ray.origin.x), ray.origin.y) +
                   stir(stir(stir(outcome.hash, ray.direction.x), ray.direction.y), member.path);
    if (is_periodic) outcome.hash = stir(stir(outcome.hash, member.cell.x), member.cell.y);
    lifetimes().add(counter, member.path / member.speed, member.collisions);
  }
  Counts::add(counter, outcome);
}

struct Structure {
  Layout layout;
  StartKind starts = StartKind::kUniform;
  Stops stops;
  observe::Selection observers;

  CAROM_FN bool has_way_out() const { return stops.at_doors || layout.is_open(); }
};

struct Settings {
  double max_collisions = 0;
  double max_time = 0;
  double max_flight = 0;      ///< Beyond it a flight counts as endless.
  double omega = 0;           ///< As the bend of the slowest member.
  double omega_per_bend = 0;  ///< For that member, in the scene's units.
  /// After so many legs the clock is added to a double, and members that have ended are replaced.
  int burst_length = 0;
  bool collisions_are_a_cap = false;  ///< A safeguard of a timed run, and not its length.
  StartSettings starts;
  observe::Settings observers;
};

namespace detail {

template <Scope kScope, template <class> class Path, class Real, class Physics, class SinkType>
CAROM_APART void advance(const Physics& system, Particle<DoubleOf<Real>>& member, SinkType& sink) {
  const observe::Context<ScalarOf<Real>> run = system.context();
  observe::Observers<kScope, Real, SinkType> observers(run, member, sink);
  const auto burst = system.template burst_of<kScope, Path, Real>(run.table, member, observers);
  observers.end();
  system.settle(member, burst);
}

template <Scope kScope, bool kIsEventful, class Real, class Physics>
CAROM_APART void advance_in_lockstep(const Physics& system, Particle<DoubleOf<Real>>& member,
                                     const Steps& steps) {
  const Table<ScalarOf<Real>> walls = system.table();
  const Burst<Ray, Real> start{convert_ray<Real>(member.ray), convert<Real>(member.flight)};

  system.settle(member, fly_in_lockstep<kScope, kIsEventful>(
                            walls, system.structure.stops, system.template budget_of<Real>(member),
                            steps, start));
}

}  // namespace detail

/// Point particles in a table, as a System.
template <class Scalar>
struct Billiard {
  template <class Real>
  using Member = Particle<DoubleOf<Real>>;
  using Number = Scalar;

  Structure structure;
  const Settings& settings;
  Inputs<Scalar> inputs;

  CAROM_FN int member_fields() const {
    if (structure.observers.transport || structure.observers.recurrence)
      return sizeof(Particle<double>) / sizeof(double);
    return kPlainFields +
           (structure.observers.lyapunov ? sizeof(Tangent<double>) / sizeof(double) : 0);
  }

  CAROM_FN Table<Scalar> table() const { return {structure.layout, inputs}; }
  CAROM_FN observe::Context<Scalar> context() const {
    return {structure.observers, settings.observers,   table(),
            inputs.numbers,      settings.starts.seed, is_on_the_boundary(structure.starts)};
  }

  template <class Real>
  CAROM_FN Member<Real> start(const DoubleOf<Real>& index) const {
    using Double = DoubleOf<Real>;
    const Table<Scalar> walls = table();
    const Starter<Real> starter{walls, settings.starts, index};
    Member<Real> member{.index = index, .speed = Double(1)};

    Ray<Real> ray;
    if (structure.starts == StartKind::kUniform) {
      ray = starter.uniform();
    } else if (structure.starts == StartKind::kBoundary) {
      ray = starter.boundary();
    } else if (structure.starts == StartKind::kGrid) {
      ray = starter.grid();
    } else if (structure.starts == StartKind::kDoor) {
      ray = starter.door(inputs.numbers, member.entrance);
    } else {
      load_given(member);
      ray = convert_ray<Real>(member.ray);
      if (structure.starts == StartKind::kSingle) ray = starter.next_to(ray);
      if (structure.starts == StartKind::kPoint) ray.direction = starter.any_direction();
      // A start on a wall, heading out, begins with a flight of no length, which is no corner.
      member.flight = Double(kSkin<Scalar>);
    }
    member.ray = convert_ray<Double>(ray);
    if (kMayHave.bends && structure.layout.bends) {
      const Real bend = convert<Real>(settings.omega / member.speed);
      member.bend = convert<Double>(bend);
      // Found now, a pinned orbit leaves no trace in any observer.
      const Real limit =
          select(abs(bend) * kLongestCircle > Real(2 * kPi), Real(2 * kLongestCircle), Real(0));
      const auto pinned = free_flight(walls, path_of<BentRay>(ray, bend), limit).is_pinned;
      member.fate =
          select(convert_mask<Double>(pinned), Double(code_of(Fate::kPinned)), member.fate);
    }
    observe::prepare(structure.observers, settings.observers, member);
    return member;
  }

  template <class Real, Sink<Real> SinkType>
  CAROM_FN void advance(Member<Real>& member, SinkType& sink) const {
    const Scope scope = structure.layout.scope();
    const Steps steps =
        can_keep_step() ? Steps::of(budget_of<Real>(member), structure.stops) : Steps{};
    // A single lane is always in step, so that a GPU's kernel needs just one loop.
    const bool keeps_step = Plain<Real> ? can_keep_step() : steps.most != 0;
    if (scope == Scope::kSimple && !structure.observers.follow_lanes()) {
      return keeps_step ? keep_step<Scope::kSimple, Real>(member, steps)
                        : detail::advance<Scope::kSimple, Ray, Real>(*this, member, sink);
    }
    // Further loops pay only on packs. A GPU's compiler knows the layout anyway.
    if constexpr (!Plain<Real>) {
      if (keeps_step) return keep_step<Scope::kGeneral, Real>(member, steps);
      if (scope != Scope::kGeneral) return advance_either<Scope::kRoaming, Real>(member, sink);
    }
    advance_either<Scope::kGeneral, Real>(member, sink);
  }

  template <class Real>
  CAROM_FN Budget<Real> budget_of(const Member<Real>& member) const {
    using Double = DoubleOf<Real>;
    const Double collisions =
        min(settings.max_collisions - member.collisions, Double(settings.burst_length));
    return {settings.burst_length,
            convert<CountOf<Real>>(
                select(member.fate == code_of(Fate::kRunning), collisions, Double(0))),
            convert<Real>(settings.max_time * member.speed - member.path)};
  }

  /// One burst, with each of its flights shown to `observe`.
  template <Scope kScope, template <class> class Path, class Real, class Observer>
  CAROM_FN Burst<Path, Real> burst_of(const Table<Scalar>& walls, const Member<Real>& member,
                                      Observer&& observe) const {
    const Identity<DoubleOf<Real>> who{settings.starts.seed, member.index, member.collisions,
                                       settings.omega_per_bend * member.speed};
    const Path<Real> ray = path_of<Path>(convert_ray<Real>(member.ray), convert<Real>(member.bend));
    return fly<kScope>(walls, structure.stops, budget_of<Real>(member), who,
                       Burst<Path, Real>{ray, convert<Real>(member.flight)}, observe);
  }

  /// Adds a burst to the members' accounts, and decides who has finished.
  template <template <class> class Path, class Real>
  CAROM_FN void settle(Member<Real>& member, const Burst<Path, Real>& burst) const {
    using Double = DoubleOf<Real>;
    const auto out_of_time = convert_mask<Double>(burst.out_of_time);
    const Double clock = convert<Double>(burst.clock);
    const Double collisions = convert<Double>(burst.collisions);
    member.ray = convert_ray<Double>(ray_of(burst.ray));
    member.bend = convert<Double>(bend_of(burst.ray));
    member.cell = member.cell + convert<Double>(burst.cell);
    member.flight = select(collisions > 0.0, convert<Double>(burst.flown), member.flight + clock);
    member.path = select(out_of_time, settings.max_time * member.speed, member.path + clock);
    member.collisions = member.collisions + collisions;
    member.corners = member.corners + convert<Double>(burst.corners);
    member.exit = member.exit + convert<Double>(burst.door);
    member.idle_collisions =
        select(clock < kSkin<Scalar>, member.idle_collisions + collisions, Double(0));

    const Fate at_limit = structure.has_way_out() ? Fate::kCapped : Fate::kCompleted;
    Double fate(code_of(Fate::kRunning));
    const auto ends = [&fate](const MaskOf<Double>& lanes, Fate as)
                          CAROM_LAMBDA { fate = select(lanes, Double(code_of(as)), fate); };
    ends(member.collisions >= settings.max_collisions,
         settings.collisions_are_a_cap ? Fate::kCapped : at_limit);
    ends(member.flight > settings.max_flight, Fate::kEndless);
    ends(out_of_time, at_limit);
    ends(member.flight * abs(member.bend) > 2.5 * kPi, Fate::kPinned);
    ends(member.idle_collisions >= Double(kFrozenAfter), Fate::kFrozen);
    ends(convert_mask<Double>(burst.escaped), Fate::kEscaped);
    ends(convert_mask<Double>(!table().holds(burst.ray.origin)), Fate::kLost);
    member.fate = select(member.fate == code_of(Fate::kRunning), fate, member.fate);
  }

  /// Advances one member as `advance` does, and shows each flight to `observe`.
  template <class Observer>
  CAROM_FN void replay(Member<Scalar>& member, Observer&& observe) const {
    if (structure.layout.bends) {
      settle(member, burst_of<Scope::kGeneral, BentRay, Scalar>(table(), member, observe));
    } else {
      settle(member, burst_of<Scope::kGeneral, Ray, Scalar>(table(), member, observe));
    }
  }

  template <class SinkType>
  CAROM_FN void finish(Particle<double>& member, SinkType& sink) const {
    account(member, structure.layout.is_periodic(), sink);
    observe::report(context(), member, sink);
  }

  static CAROM_FN u64 events_of(const Particle<double>& member) {
    return static_cast<u64>(member.collisions);
  }

 private:
  /// A wedge that is not cut off holds a particle for at most 18 collisions.
  static constexpr double kFrozenAfter = 256;
  /// A longer orbit is not followed round before the run, and is found pinned during it.
  static constexpr float kLongestCircle = 1e4;

  template <Scope kScope, class Real, class SinkType>
  CAROM_FN void advance_either(Member<Real>& member, SinkType& sink) const {
    if (!kMayHave.straight || (kMayHave.bends && structure.layout.bends)) {
      detail::advance<kScope, BentRay, Real>(*this, member, sink);
    } else {
      detail::advance<kScope, Ray, Real>(*this, member, sink);
    }
  }

  template <Scope kScope, class Real>
  CAROM_FN void keep_step(Member<Real>& member, const Steps& steps) const {
    if (structure.stops.any() || is_given(structure.starts)) {
      detail::advance_in_lockstep<kScope, true, Real>(*this, member, steps);
    } else {
      detail::advance_in_lockstep<kScope, false, Real>(*this, member, steps);
    }
  }

  CAROM_FN bool can_keep_step() const {
    return !structure.observers.follow_flights() && !structure.layout.scatters &&
           structure.layout.is_closed_and_straight();
  }

  template <class Double>
  CAROM_FN void load_given(Particle<Double>& member) const {
    const auto* starts = reinterpret_cast<const GivenStart*>(inputs.starts);
    const bool listed = structure.starts == StartKind::kListed;
    for (int i = 0; i < Lanes<Double>::kCount; ++i) {
      const GivenStart& given = starts[listed ? static_cast<u64>(lane(member.index, i)) : 0];
      set_lane(member.ray.origin, i, given.ray.origin);
      set_lane(member.ray.direction, i, given.ray.direction);
      set_lane(member.cell, i, given.cell);
      set_lane(member.speed, i, given.speed);
    }
  }
};

}  // namespace carom::billiard
