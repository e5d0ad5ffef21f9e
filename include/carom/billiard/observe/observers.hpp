#pragma once

#include "carom/billiard/observe/boundary_map.hpp"
#include "carom/billiard/observe/chaos.hpp"
#include "carom/billiard/observe/density.hpp"
#include "carom/billiard/observe/escape.hpp"
#include "carom/billiard/observe/flight_times.hpp"
#include "carom/billiard/observe/loss.hpp"
#include "carom/billiard/observe/lyapunov.hpp"
#include "carom/billiard/observe/recurrence.hpp"
#include "carom/billiard/observe/section.hpp"
#include "carom/billiard/observe/transport.hpp"

// The observers of a run, at the start of a member, in each of its bursts, and at its end.

namespace carom::observe {

template <class Double>
CAROM_FN void prepare(const Selection& on, const Settings& settings,
                      billiard::Particle<Double>& member) {
  if (on.lyapunov) Lyapunov<Double>::prepare(settings.lyapunov, member);
  if (on.transport) member.journey = {member.ray, member.cell};
}

namespace detail {

/// Out of line, and on copies, these take few registers from the others. The simplest loop leaves
/// them out.
template <class Scalar, template <class> class Path, class Real, class Sink>
CAROM_APART Real follow_lanes(const Context<Scalar>& run, billiard::Flight<Path, Real> flight,
                              Real due, billiard::Particle<DoubleOf<Real>>& member, Sink& sink) {
  if (run.on.transport) Transport<Scalar, Sink>{run, sink}.follow(flight, due, member);
  if (run.on.recurrence) Recurrence<Scalar, Sink>{run, sink}.follow(flight, member);
  if (run.on.section)
    count_crossings(run.settings.section, run.numbers, flight.bent_path(), flight.hit.time, sink);
  return due;
}

}  // namespace detail

template <billiard::Scope kScope, class Real, class Sink>
class Observers {
 public:
  using Scalar = ScalarOf<Real>;
  using Member = billiard::Particle<DoubleOf<Real>>;

  CAROM_FN Observers(const Context<Scalar>& run, Member& member, Sink& sink)
      : on_(run.on),
        run_(run),
        member_(member),
        sink_(sink),
        boundary_(run.table, run.settings.boundary),
        density_(run.settings.density),
        flight_times_(run.settings.flight_times) {
    if (on_.density) density_.begin(member, run.seed);
    if (on_.flight_times) flight_times_.begin(member, run.starts_on_wall);
    if (on_.lyapunov) lyapunov_.begin(member, run.settings.lyapunov, on_.chaos);
    if (on_.transport) due_ = Transport<Scalar, Sink>{run, sink}.template due<Real>(member);
  }

  template <class Flight>
  CAROM_FN void operator()(const Flight& flight) {
    if (on_.boundary_map) boundary_.count(flight, sink_);
    if (on_.boundary_marks) boundary_.mark(flight, member_.index, sink_);
    if (on_.density) density_.count(flight, sink_);
    if (on_.flight_times) flight_times_.count(flight, sink_);
    if (on_.lyapunov) lyapunov_.follow(flight, scatters(), on_.chaos, member_);
    if constexpr (kScope == billiard::Scope::kSimple) return;
    if (on_.section || on_.recurrence || (on_.transport && any(flight.passes(due_)))) [[unlikely]]
      due_ = detail::follow_lanes(run_, flight, due_, member_, sink_);
  }

  CAROM_FN void end() {
    if (on_.lyapunov) lyapunov_.end(member_, scatters());
  }

 private:
  CAROM_FN bool scatters() const {
    return kScope == billiard::Scope::kGeneral && run_.table.layout().scatters;
  }

  Selection on_;
  const Context<Scalar>& run_;
  Member& member_;
  Sink& sink_;
  BoundaryMap<Real> boundary_;
  Density<Real> density_;
  FlightTimes<Real> flight_times_;
  Lyapunov<Real> lyapunov_;
  Real due_{};  ///< Transport's next sample.
};

CAROM_FN void write_record(const RecordSettings& places, const billiard::Particle<double>& member,
                           double exponent, double* record) {
  const bool sound = is_sound(fate_of(member.fate));
  if (places.lyapunov >= 0) record[places.lyapunov] = exponent;
  if (places.is_chaotic >= 0) record[places.is_chaotic] = sound && is_chaotic(member) ? 1 : 0;
  if (places.exit >= 0) record[places.exit] = exit_of(member);
  if (places.exit_angle >= 0) record[places.exit_angle] = exit_angle_of(member);
  if (places.lifetime >= 0)
    record[places.lifetime] = exit_of(member) >= 0 ? member.path / member.speed : not_a_number();
}

/// `flies_on` says that a member which has left an open table goes on as a billiard's does.
template <class Scalar, class Sink>
CAROM_FN void report(const Context<Scalar>& run, billiard::Particle<double>& member, Sink& sink,
                     bool flies_on = true) {
  const Selection& on = run.on;
  const Settings& settings = run.settings;
  const double exponent =
      on.lyapunov ? Lyapunov<double>::report(settings.lyapunov, member, sink) : 0;
  if (on.records) write_record(settings.records, member, exponent, sink.record_of(member.index));
  if (on.exits) sink.count(Exits{settings.exits}.bin_of(member.entrance, exit_of(member)), 1);

  const Fate fate = fate_of(member.fate);
  if (!is_sound(fate) && fate != Fate::kEndless) return;
  if (on.survival) Survival{settings.survival}.report(run.numbers, member, sink);
  if (fate == Fate::kEndless) return;
  if (on.loss) report_loss(settings.loss, run.numbers, member, sink);
  if (on.far_field) count_emission(settings.far_field, run.numbers, member, sink);
  if (on.chaos) count_chaos(settings.chaos, run.numbers, member, sink);
  if (on.transport) Transport<Scalar, Sink>{run, sink}.report(member);
  if (on.recurrence) Recurrence<Scalar, Sink>{run, sink}.report(member);
  if (on.section && run.table.layout().is_open() && flies_on) {
    const Farewell last = Farewell::of(member);
    count_crossings(settings.section, run.numbers, last.ray, last.limit, sink);
  }
}

}  // namespace carom::observe
