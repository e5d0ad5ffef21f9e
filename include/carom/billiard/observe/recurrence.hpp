#pragma once

#include "carom/billiard/boundary.hpp"
#include "carom/billiard/flight.hpp"
#include "carom/billiard/observe/gates.hpp"

namespace carom::observe {

/// Measures the intervals between a member's entries into a region.
///
/// Of all the intervals that fit into a run, the long ones are too few. So an interval counts if it
/// begins within a window at the start of the run, and has the rest of the run in which to end.
template <class Scalar, class Sink>
struct Recurrence {
  using Age = billiard::Age<double>;

  const Context<Scalar>& run;
  Sink& sink;
  const RecurrenceSettings& settings = run.settings.recurrence;

  template <template <class> class Path, class Real>
  CAROM_FN void follow(const billiard::Flight<Path, Real>& flight,
                       billiard::Particle<DoubleOf<Real>>& member) const {
    const auto enter = [&](const MaskOf<Real>& lanes, const Real& along, int more) CAROM_LAMBDA {
      for_each_lane(lanes, [&](int i) CAROM_LAMBDA {
        note_entry(member, i,
                   {lane(member.path, i) + lane(flight.clock + along, i),
                    lane(member.collisions, i) + lane(flight.collisions, i) + more});
      });
    };
    if (settings.gates.count == 0) {
      const Vec2<Real> at{
          billiard::arc_length_at(run.table, flight.hit, flight.arrival.origin, flight.wall),
          flight.sine(run.table.layout())};
      const Vec2<Real> low = convert<Real>(settings.low);
      const Vec2<Real> high = convert<Real>(settings.high);
      return enter(
          flight.collides && at.x >= low.x && at.x < high.x && at.y >= low.y && at.y < high.y,
          flight.length, 1);
    }
    for_each_crossing(settings.gates, run.numbers, flight.bent_path(), flight.hit.time,
                      [&](const Crossing<Real>& crossing) CAROM_LAMBDA {
                        enter(crossing.happens, flight.from.time_to(crossing.parameter), 0);
                      });
  }

  CAROM_FN void report(billiard::Particle<double>& member) const {
    if (run.table.layout().is_open()) {
      const Farewell last = Farewell::of(member);
      for_each_crossing(
          settings.gates, run.numbers, last.ray, last.limit,
          [&](const Crossing<double>& crossing) CAROM_LAMBDA {
            note_entry(member, 0,
                       {member.path + last.ray.time_to(crossing.parameter), member.collisions});
          });
    }
    const billiard::Visits<double>& visits = member.visits;
    if (visits.count == 0) return;
    // An interval that the run cuts short counts with its length so far. An escape ends none.
    const bool is_unfinished =
        is_in_window(visits.last, member.speed) && fate_of(member.fate) != Fate::kEscaped;
    const Age end = is_unfinished ? Age{member.path, member.collisions} : visits.last;
    const double intervals = visits.count - (is_unfinished ? 0 : 1);
    settings.means[0].add(sink, (end.path - visits.first.path) / member.speed, intervals);
    settings.means[1].add(sink, end.collisions - visits.first.collisions, intervals);
    sink.count(settings.unfinished_bin, is_unfinished ? 1 : 0);
  }

  CAROM_FN bool is_in_window(const Age& age, double speed) const {
    return age.collisions <= settings.window_collisions && age.path <= settings.window_time * speed;
  }

  template <class Double>
  CAROM_FN void note_entry(billiard::Particle<Double>& member, int i, const Age& now) const {
    billiard::Visits<Double>& visits = member.visits;
    const Age last{lane(visits.last.path, i), lane(visits.last.collisions, i)};
    const double speed = lane(member.speed, i);
    if (!is_in_window(last, speed)) return;
    if (lane(visits.count, i) == 0) {
      set_lane(visits.first.path, i, now.path);
      set_lane(visits.first.collisions, i, now.collisions);
    } else {
      count(settings.times, (now.path - last.path) / speed);
      count(settings.collisions, now.collisions - last.collisions);
    }
    set_lane(visits.count, i, lane(visits.count, i) + 1);
    set_lane(visits.last.path, i, now.path);
    set_lane(visits.last.collisions, i, now.collisions);
  }

  CAROM_FN void count(const LadderBins& bins, double interval) const {
    sink.count(bins.first_bin + bins.ladder.rungs_below(run.numbers, interval), 1);
  }
};

}  // namespace carom::observe
