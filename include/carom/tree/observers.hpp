#pragma once

#include "carom/tree/member.hpp"

namespace carom::tree {

/// Looks at the tree in one lane, through its history alone.
template <class Real, class SinkType>
struct Observer {
  const Settings& settings;
  const double* numbers;
  Member<Real>& member;
  const Body<Real>& body;
  int own;  ///< The lane.
  SinkType& sink;

  /// Sees the step just taken, and gives the next one that it must see.
  CAROM_FN double see_step() const {
    const Watch& watch = settings.watch;
    Diary& diary = member.diaries[own];
    const double clock = lane(member.clock, own);
    if (clock > diary.warm_up) {
      draw(watch.of_steps, watch.marks_boxes,
           [&](int watched) CAROM_LAMBDA { return state_of(watched, 0); });
    }
    const double interval = watch.interval != 0 ? watch.interval : lane(member.wavelength, own);
    if (const double time = (diary.strobes + 1) * interval; time <= clock) {
      ++diary.strobes;
      see_strobe(time, clock - time);
    }
    const double next_sample = watch.of_steps.count != 0 || clock < diary.warm_up
                                   ? max(diary.warm_up, clock + 1)
                                   : settings.steps;
    return min(next_sample, (diary.strobes + 1) * interval);
  }

  CAROM_FN void see_end(bool has_blown_up) const {
    const Watch& watch = settings.watch;
    const Diary& diary = member.diaries[own];
    const double wavelength = lane(member.wavelength, own);
    const double measured = settings.steps - diary.warm_up;
    const double noise = floor(wavelength) == wavelength ? 0 : watch.dead_zone_noise;
    const int cycles = watch.finds_period ? diary.cycles.period(watch.period_tolerance + noise) : 0;
    const Motion motion = has_blown_up ? Motion::kBlownUp : motion_of(cycles, diary.growth);
    const auto keep = [&](int field, double value) CAROM_LAMBDA {
      if (field >= 0) sink.record_of(diary.index)[field] = value;
    };
    if (watch.wind_record >= 0) {
      keep(watch.wind_record, wavelength);
      keep(watch.wind_record + 1, diary.magnitude);
    }
    keep(watch.motion_record, static_cast<double>(motion));
    keep(watch.period_record, has_blown_up ? not_a_number() : cycles);
    keep(watch.exponent_record, has_blown_up ? not_a_number() : diary.growth / measured);
    if (watch.end_record >= 0) keep_states(watch.end_record, lane(member.clock, own), 0);
    if (has_blown_up) return;
    if (watch.finds_period) sink.count(watch.first_motion_bin + static_cast<u32>(motion), 1);
    if (cycles != 0) watch.periods.add(sink, cycles * wavelength, cycles);
    if (settings.structure.has_tangent()) watch.exponents.add(sink, diary.growth / measured, 0);
  }

 private:
  /// A perturbation of a regular motion swells and shrinks, but not a thousandfold.
  static constexpr double kChaoticGrowth = 7;

  static CAROM_FN Motion motion_of(int cycles, double growth) {
    if (cycles != 0) return cycles == 1 ? Motion::kPeriodic : Motion::kSubharmonic;
    return growth > kChaoticGrowth ? Motion::kChaotic : Motion::kUnsettled;
  }

  CAROM_FN Node<double> past(int column, int ago) const {
    return lane(body.row(member.newest + kHistory - ago)[column], own);
  }

  CAROM_FN Interpolated position_in(int column, double lag) const {
    return interpolate(lag, [&](int ago) CAROM_LAMBDA { return past(column, ago).position; });
  }

  /// In the scene's coordinates.
  CAROM_FN Node<double> state_of(int watched, double lag) const {
    const auto velocity = [&](int ago) CAROM_LAMBDA { return past(1 + watched, ago).velocity; };
    return {settings.root + position_in(1 + watched, lag).value, interpolate(lag, velocity).value};
  }

  CAROM_FN void keep_states(u64 field, double time, double lag) const {
    double* record = sink.record_of(member.diaries[own].index) + field;
    *record = time;
    CAROM_ROLLED
    for (int i = 0; i < settings.structure.watched; ++i)
      reinterpret_cast<Node<double>*>(record + 1)[i] = state_of(i, lag);
  }

  CAROM_FN void see_strobe(double time, double lag) const {
    const Watch& watch = settings.watch;
    Diary& diary = member.diaries[own];
    if (watch.finds_period) diary.cycles.add(position_in(0, lag));
    if (watch.interval == 0 && time <= diary.warm_up) return;
    if (watch.strobes_record >= 0) {
      const double before = diary.kept++ * (1 + 4 * settings.structure.watched);
      keep_states(static_cast<u64>(watch.strobes_record + before), time, lag);
    }
    draw(watch.of_strobes, false, [&](int watched) CAROM_LAMBDA { return state_of(watched, lag); });
  }

  /// The bin after a portrait's own counts the samples that lie outside it.
  template <class StateOf>
  CAROM_FN void draw(const Portraits& portraits, bool marks, StateOf state) const {
    const Diary& diary = member.diaries[own];
    CAROM_ROLLED
    for (u32 i = 0; i < portraits.count; ++i) {
      const Portrait& portrait = reinterpret_cast<const Portrait*>(numbers + portraits.first)[i];
      const Node<double> node = state(static_cast<int>(portrait.watched));
      const double x = part_of(node, portrait.column_quantity);
      const double y = part_of(node, portrait.row_quantity);
      const observe::Binner<double> columns(portrait.columns);
      const observe::Binner<double> rows(portrait.rows);
      const bool is_inside = x >= portrait.columns.low && x <= portrait.high.x &&
                             y >= portrait.rows.low && y <= portrait.high.y;
      if (marks) {
        sink.mark(is_inside, diary.index, rows(y), columns(x), portrait.columns.bins);
        continue;
      }
      const u32 bin = portrait.first_bin + (is_inside ? static_cast<u32>(columns(x, rows(y)))
                                                      : portrait.columns.bins * portrait.rows.bins);
      if (diary.takes_back) {
        sink.take_back(bin);
      } else {
        sink.count(bin, 1);
      }
    }
  }

  static CAROM_FN double part_of(const Node<double>& node, u32 quantity) {
    const Vec2<double> pair = quantity < 2 ? node.position : node.velocity;
    return quantity % 2 == 0 ? pair.x : pair.y;
  }
};

}  // namespace carom::tree
