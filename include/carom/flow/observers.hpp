#pragma once

#include "carom/billiard/observe/observers.hpp"
#include "carom/flow/rebound.hpp"
#include "carom/flow/stride.hpp"

// What observers see of a flow. They fill the same bins as in a billiard, and end in the same way.

namespace carom::flow {

/// Calls `visit` with the parameter, and the place along it, of each crossing of a gate.
template <class Visit>
CAROM_FN void for_each_crossing(const observe::Gate& gate, const Arc& arc, Visit visit) {
  const Track& path = arc.position;
  const Vec2<double> left = left_of(gate.along);
  const Range bow =
      bow_of([&](int j) CAROM_LAMBDA { return dot(left, path[j]); }, path.x.degree, arc.length);
  double sign = dot(left, path[0] - gate.point) < 0 ? 1 : -1;
  // Falling back counts only from a little below, so that no crossing is found twice.
  const auto f = [&](double s) CAROM_LAMBDA {
    const State<double> there = path.at(s);
    return Sloped{sign * dot(left, there.position - gate.point) - (sign < 0 ? 4 * kEpsilon : 0),
                  sign * dot(left, there.velocity)};
  };
  CAROM_ROLLED
  for (Approach found{0, Approach::kUndecided}; found.end != Approach::kClear;) {
    found = approach(f, sign > 0 ? bow.high : -bow.low, found.at, arc.length, kEpsilon);
    if (found.end != Approach::kReached) continue;
    const State<double> there = arc.at(found.at);
    const double place = dot(there.position - gate.point, gate.along);
    if (sign > 0 && place >= 0 && place < gate.length)
      visit(found.at, place, dot(there.velocity, gate.along) / length(there.velocity));
    sign = -sign;
  }
}

CAROM_FN double size_of(const State<double>& shift) {
  return sqrt(dot(shift.position, shift.position) + dot(shift.velocity, shift.velocity));
}

template <class Sink>
struct Observers {
  const World& world;
  const observe::Context<double>& run;
  Sink& sink;
  const observe::Settings& settings = run.settings;
  const Observed& observed = world.dynamics.observed;

  /// Before the members move.
  template <class Real>
  CAROM_FN void see(const Stride<Real>& stride, Member<Real>& members) const {
    if (observed.time_bin != 0) count_time(stride, members);
    const auto moves = stride.length > Real(0);
    if (run.on.lyapunov && !run.on.chaos) {
      const Real origin = (settings.lyapunov.transient_time - stride.time) / stride.unit;
      for_each_lane(
          moves && origin <= stride.length && members.tangent.origin_size_squared == Real(0),
          [&](int i) CAROM_LAMBDA {
            with_lane(members, i, [&](Member<double>& member) CAROM_LAMBDA {
              note_origin(member, stride.arc(i, series::kShiftX).at(lane(origin, i)),
                          settings.lyapunov.transient_time);
            });
          });
    }
    if (!run.on.section && !run.on.transport && observed.energy_times.rungs == 0) return;
    for_each_lane(moves, [&](int i) CAROM_LAMBDA {
      const Arc arc = stride.arc(i);
      if (run.on.section) count_crossings(arc);
      if (is_due(arc, settings.transport.times, lane(members.journey.samples, i)) ||
          is_due(arc, observed.energy_times, lane(members.energy_samples, i)))
        with_lane(members, i, [&](Member<double>& member) CAROM_LAMBDA { sample(arc, member); });
    });
  }

  CAROM_FN void see(const Impact& impact, Member<double>& member) const {
    if (run.on.boundary_map) count(settings.boundary, impact.place, impact.sine);
    if (run.on.flight_times && (member.collisions > 1 || run.starts_on_wall))
      count(settings.flight_times, impact.flight, 0);
    if (run.on.lyapunov && !run.on.chaos && member.tangent.origin_size_squared == 0 &&
        member.collisions >= settings.lyapunov.transient_collisions)
      note_origin(member, member.perturbation, member.path);
  }

  /// Powers of two rescale without rounding.
  template <class Real>
  CAROM_FN void rescale(Member<Real>& members) const {
    State<Real>& shift = members.perturbation;
    const Real size = sum_of_sizes(shift.position) + sum_of_sizes(shift.velocity);
    const auto has_grown = size > Real(observe::kRescaling);
    const auto has_shrunk = size < Real(0x1p-96) && size > Real(0);
    if (!any(has_grown || has_shrunk)) [[likely]]
      return;
    const Real factor = select(has_grown, Real(1 / observe::kRescaling),
                               select(has_shrunk, Real(observe::kRescaling), Real(1)));
    shift = {factor * shift.position, factor * shift.velocity};
    auto& tangent = members.tangent;
    tangent.rescalings =
        tangent.rescalings + zero_unless(has_grown, Real(1)) - zero_unless(has_shrunk, Real(1));
    const auto is_first = has_grown && tangent.onset.collisions == Real(0);
    tangent.onset = {select(is_first, members.path, tangent.onset.path),
                     select(is_first, max(members.collisions, Real(1)), tangent.onset.collisions)};
  }

  CAROM_FN void report(Member<double>& member) const {
    const Fate fate = fate_of(member.fate);
    auto& tangent = member.tangent;
    tangent.shift = size_of(member.perturbation);
    tangent.turn = 0;
    tangent.log_area = observe::kCollapsed;
    if (fate == Fate::kSettled || !is_moderate(tangent.shift) || tangent.shift == 0)
      tangent.origin_size_squared = 0;
    observe::report(run, member, sink, /*flies_on=*/false);
    // An orbit that meets no wall is as much a part of the phase space.
    if (fate == Fate::kEndless && run.on.chaos)
      observe::count_chaos(settings.chaos, world.numbers, member, sink);
    if (!is_sound(fate)) return;

    if (observed.drift.first_bin != 0 && size_at(member.ray.origin) < kFarOut) {
      const double drift = abs(world.energy_of(member) - member.first_energy) / member.energy_scale;
      const double kept = clamp(drift, double{DriftBins::kLeast}, double{DriftBins::kMost});
      const u64 bin = (bit_cast<u64>(kept) - bit_cast<u64>(double{DriftBins::kLeast})) >>
                      DriftBins::kDroppedBits;
      sink.count(observed.drift.first_bin + static_cast<u32>(bin), 1);
      observed.drift.mean.add(sink, min(drift, kept) / kEpsilon, 0);
    }
    // One that has settled keeps its energy. One that has left by a door counts no longer.
    if (fate == Fate::kEscaped) return;
    CAROM_ROLLED
    while (member.energy_samples < observed.energy_times.rungs) add_energy(member, member);
  }

 private:
  /// The energy of a member that has run away is the difference of two vast numbers.
  static constexpr double kFarOut = 0x1p10;

  CAROM_FN void count(const observe::Grid& grid, double column, double row) const {
    const double bin =
        observe::Binner<double>(grid.columns)(column, observe::Binner<double>(grid.rows)(row));
    sink.count(grid.first_bin + static_cast<u32>(bin), 1);
  }

  /// One point of each step stands for all of it.
  template <class Real>
  CAROM_FN void count_time(const Stride<Real>& stride, Member<Real>& members) const {
    const Real at = members.shares.x * stride.length;
    const Vec2<Real> point = stride.term(series::kX, 0) + stride.change(series::kX, at);
    const Real exact =
        min(stride.length * stride.unit * settings.density.ticks_per_time, Real(0x1p30));
    const Real ticks = zero_unless(stride.length > Real(0), floor(exact + members.shares.y));
    members.shares = observe::next_shares(members.shares);

    const auto add = [&](const observe::Grid& grid, const Real& column, const Real& row)
                         CAROM_LAMBDA {
                           const observe::Binner<Real> columns(grid.columns);
                           const observe::Binner<Real> rows(grid.rows);
                           sink.add(grid.first_bin, columns(column, rows(row)),
                                    zero_unless(columns.covers(column) && rows.covers(row), ticks));
                         };
    sink.add(observed.time_bin, Real(0), ticks);
    const Vec2<Real> folded =
        world.dynamics.is_periodic ? world.moved(point, -world.cell_of(point)) : point;
    if (run.on.density) add(settings.density.grid, folded.x, folded.y);
    if (observed.planes[0].first_bin == 0) return;
    const Vec2<Real> velocity = stride.term(series::kVx, 0) + stride.change(series::kVx, at);
    add(observed.planes[0], folded.x, velocity.x);
    add(observed.planes[1], folded.y, velocity.y);
  }

  CAROM_FN void count_crossings(const Arc& arc) const {
    CAROM_ROLLED
    for (u32 i = 0; i < settings.section.gates.count; ++i) {
      for_each_crossing(world.record<observe::Gate>(settings.section.gates.first, i), arc,
                        [&](double /*at*/, double place, double sine)
                            CAROM_LAMBDA { count(settings.section.grid, place, sine); });
    }
  }

  /// The sample at the end of the run is left to `report`.
  CAROM_FN bool is_due(const Arc& arc, const Ladder& times, double taken) const {
    return taken + 1 < times.rungs && time_of(times, taken) <= arc.time_at(arc.length);
  }
  CAROM_FN double time_of(const Ladder& times, double index) const {
    return world.numbers[times.first + static_cast<u32>(index)];
  }

  CAROM_FN void sample(const Arc& arc, Member<double>& member) const {
    Member<double> then = member;
    const auto go_to = [&](double time) CAROM_LAMBDA {
      const State<double> there = arc.at((time - arc.time) / arc.unit);
      then.ray = {there.position, there.velocity};
      then.path = time;
    };
    CAROM_ROLLED
    while (is_due(arc, settings.transport.times, member.journey.samples)) {
      go_to(time_of(settings.transport.times, member.journey.samples));
      const observe::Transport<double, Sink> transport{run, sink};
      transport.add_sample(member, 0,
                           transport.displacement(member.journey, then.ray.origin, member.cell),
                           transport.correlation(member, then.ray.direction));
    }
    CAROM_ROLLED
    while (is_due(arc, observed.energy_times, member.energy_samples)) {
      go_to(time_of(observed.energy_times, member.energy_samples));
      add_energy(member, then);
    }
  }

  CAROM_FN void add_energy(Member<double>& member, const Member<double>& then) const {
    const double energy = world.energy_of(then);
    if (is_moderate(energy))
      observed.energies[static_cast<u32>(member.energy_samples)].add(
          sink, energy, World::kinetic_energy_of(then));
    member.energy_samples += 1;
  }

  static CAROM_FN void note_origin(Member<double>& member, const State<double>& shift,
                                   double time) {
    member.tangent.origin_size_squared = size_of(shift) * size_of(shift);
    member.tangent.origin = {time, member.collisions};
    member.tangent.rescalings = 0;
  }
};

}  // namespace carom::flow
