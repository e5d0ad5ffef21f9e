#pragma once

#include "carom/billiard/burst.hpp"
#include "carom/billiard/member.hpp"
#include "carom/billiard/starts.hpp"
#include "carom/ensemble/system.hpp"
#include "carom/observe/observers.hpp"

namespace carom::billiard {

/// The estimates that members contribute to, as indices of Outcome::samples.
enum Ratio : unsigned char { kTimePerCollision, kGrowthPerTime, kGrowthPerCollision };

struct Structure {
  Layout layout;
  StartKind starts = StartKind::kUniform;
  Stops stops;
  observe::Selection observers;

  CAROM_FN int ratios() const { return observers.lyapunov ? 3 : 1; }

  /// After each burst the clock is added to a double, which keeps float runs accurate to 4e-6.
  /// Bursts are short where members may leave at any moment, so that few lanes wait.
  CAROM_FN int burst_length() const { return stops.at_doors ? 32 : 256; }
};

struct Settings {
  double max_collisions = 0;
  double max_time = 0;
  bool collisions_are_a_cap = false;  ///< A safeguard of a timed run, and not its length.
  StartSettings starts;
  observe::Settings observers;
};

/// Point particles in a table, as a System.
template <class Scalar>
struct Billiard {
  template <class Real>
  using Member = Particle<DoubleOf<Real>>;
  using Number = Scalar;

  Structure structure;
  const Settings& settings;
  Inputs<Scalar> inputs;

  CAROM_FN Table<Scalar> table() const { return {structure.layout, inputs.table, inputs.hot}; }

  template <class Real>
  CAROM_FN Member<Real> start(const DoubleOf<Real>& index) const {
    using Double = DoubleOf<Real>;
    const Table<Scalar> walls = table();
    const Starter<Real> starter{walls, settings.starts, index};
    Member<Real> member{.index = index, .speed = Double(1)};
    member.tangent = observe::Lyapunov<Real>::initial();

    Ray<Real> ray;
    if (structure.starts == StartKind::kUniform) {
      ray = starter.uniform();
    } else if (structure.starts == StartKind::kBoundary) {
      ray = starter.boundary();
    } else if (structure.starts == StartKind::kGrid) {
      ray = starter.grid();
    } else {
      load_given(member);
      ray = convert_ray<Real>(member.ray);
      if (structure.starts == StartKind::kSingle) ray = starter.next_to(ray);
      // A start on a wall, heading out, begins with a flight of no length, which is no corner.
      const auto on_wall = walls.first_hit(ray).time < skin<Real>();
      member.corners = convert<Double>(select(on_wall, Real(-1), Real(0)));
    }
    member.ray = convert_ray<Double>(ray);
    return member;
  }

  template <class Real, Sink<Real> SinkType>
  CAROM_FN void advance(Member<Real>& member, SinkType& sink) const {
    const Table<Scalar> walls = table();
    const Budget<Real> budget = budget_of<Real>(member);
    const Ray<Real> ray = convert_ray<Real>(member.ray);
    const int steps = static_cast<int>(lane(budget.collisions, 0));

    Burst<Real> burst;
    if (!structure.stops.at_doors && !structure.stops.at_time && !structure.observers.any() &&
        all(budget.collisions == CountOf<Real>(steps))) {
      burst = fly<true>(walls, structure.stops, ray, budget, steps,
                        [](const Flight<Real>& /*flight*/) CAROM_LAMBDA {});
    } else {
      const bool on_wall =
          structure.starts == StartKind::kBoundary || structure.starts == StartKind::kGrid;
      observe::Observers<Real, SinkType> observers(structure.observers, settings.observers, walls,
                                                   settings.starts.seed, on_wall, member, sink);
      burst = fly<false>(walls, structure.stops, ray, budget, steps, observers);
      observers.end();
    }
    settle(member, burst);
  }

  /// Advances one member as `advance` does, and shows each flight to `observe`.
  template <class Observer>
  CAROM_FN void replay(Member<Scalar>& member, Observer&& observe) const {
    settle(member, fly<false>(table(), structure.stops, convert_ray<Scalar>(member.ray),
                              budget_of<Scalar>(member), 0, observe));
  }

  CAROM_FN Outcome outcome(const Particle<double>& member) const {
    Outcome outcome{.fate = static_cast<Fate>(static_cast<int>(member.fate)),
                    .events = static_cast<u64>(member.collisions)};
    if (outcome.fate == Fate::kRunning) return outcome;
    outcome.hash = stir(stir(0, member.index), member.fate);
    // What is left of a failed member may be NaN, whose bits differ between devices.
    if (outcome.fate == Fate::kLost || outcome.fate == Fate::kFrozen) return outcome;

    outcome.corners = static_cast<u64>(member.corners);
    const Ray<double>& ray = member.ray;
    outcome.hash = stir(stir(outcome.hash, ray.origin.x), ray.origin.y) +
                   stir(stir(stir(outcome.hash, ray.direction.x), ray.direction.y), member.path);
    outcome.samples[kTimePerCollision] = {member.path / member.speed, member.collisions};
    if (structure.observers.lyapunov && member.tangent.origin_size_squared > 0) {
      const Tangent<double>& tangent = member.tangent;
      const double growth = observe::Lyapunov<double>::log_growth(tangent);
      outcome.samples[kGrowthPerTime] = {growth,
                                         (member.path - tangent.origin_path) / member.speed};
      outcome.samples[kGrowthPerCollision] = {growth,
                                              member.collisions - tangent.origin_collisions};
    }
    return outcome;
  }

 private:
  /// A wedge that is not cut off holds a particle for at most 18 collisions.
  static constexpr double kFrozenAfter = 256;

  template <class Double>
  CAROM_FN void load_given(Particle<Double>& member) const {
    const auto* starts = reinterpret_cast<const GivenStart*>(inputs.starts);
    const bool listed = structure.starts == StartKind::kListed;
    for (int i = 0; i < Lanes<Double>::kCount; ++i) {
      const GivenStart& given = starts[listed ? static_cast<u64>(lane(member.index, i)) : 0];
      set_lane(member.ray.origin.x, i, given.ray.origin.x);
      set_lane(member.ray.origin.y, i, given.ray.origin.y);
      set_lane(member.ray.direction.x, i, given.ray.direction.x);
      set_lane(member.ray.direction.y, i, given.ray.direction.y);
      set_lane(member.speed, i, given.speed);
    }
  }

  template <class Real>
  CAROM_FN Budget<Real> budget_of(const Member<Real>& member) const {
    using Double = DoubleOf<Real>;
    const Double collisions =
        min(settings.max_collisions - member.collisions, Double(structure.burst_length()));
    return {convert<CountOf<Real>>(
                select(member.fate == code_of(Fate::kRunning), collisions, Double(0))),
            convert<Real>(settings.max_time * member.speed - member.path)};
  }

  /// Adds a burst to the members' accounts, and decides who has finished.
  template <class Real>
  CAROM_FN void settle(Member<Real>& member, const Burst<Real>& burst) const {
    using Double = DoubleOf<Real>;
    const auto out_of_time = convert_mask<Double>(burst.out_of_time);
    const Double clock = convert<Double>(burst.clock);
    const Double collisions = convert<Double>(burst.collisions);
    member.ray = convert_ray<Double>(burst.ray);
    member.path = select(out_of_time, settings.max_time * member.speed, member.path + clock);
    member.collisions = member.collisions + collisions;
    member.corners = member.corners + convert<Double>(burst.corners);
    member.idle_collisions =
        select(clock < kSkin<Scalar>, member.idle_collisions + collisions, Double(0));

    const Fate at_limit = structure.stops.at_doors ? Fate::kCapped : Fate::kCompleted;
    Double fate(code_of(Fate::kRunning));
    const auto ends = [&fate](const MaskOf<Double>& lanes, Fate as)
                          CAROM_LAMBDA { fate = select(lanes, Double(code_of(as)), fate); };
    ends(member.collisions >= settings.max_collisions,
         settings.collisions_are_a_cap ? Fate::kCapped : at_limit);
    ends(out_of_time, at_limit);
    ends(member.idle_collisions >= Double(kFrozenAfter), Fate::kFrozen);
    ends(convert_mask<Double>(burst.escaped), Fate::kEscaped);
    ends(convert_mask<Double>(!table().holds(burst.ray.origin)), Fate::kLost);
    member.fate = select(member.fate == code_of(Fate::kRunning), fate, member.fate);
  }
};

}  // namespace carom::billiard
