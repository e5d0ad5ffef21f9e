#pragma once

#include "carom/observe/boundary_map.hpp"
#include "carom/observe/density.hpp"
#include "carom/observe/door_counts.hpp"
#include "carom/observe/flight_times.hpp"
#include "carom/observe/lyapunov.hpp"

namespace carom::observe {

/// Which observers are on. The GPU compiles the others away. On the CPU each costs a predicted
/// branch per pack, so that their combinations need no code of their own.
struct Selection {
  bool boundary_map = false;
  bool boundary_marks = false;
  bool density = false;
  bool flight_times = false;
  bool lyapunov = false;
  bool doors = false;
  bool unused[3]{};  ///< A structure travels as whole words.

  CAROM_FN bool any() const {
    return boundary_map || boundary_marks || density || flight_times || lyapunov || doors;
  }
};

struct Settings {
  Grid boundary;
  DensitySettings density;
  Grid flight_times;
  LyapunovSettings lyapunov;
  u32 first_door_bin = 0;
};

/// The observers of a run, for the length of one burst.
template <class Real, class Sink>
class Observers {
 public:
  using Member = billiard::Particle<DoubleOf<Real>>;

  CAROM_FN Observers(const Selection& on, const Settings& settings,
                     const billiard::Table<ScalarOf<Real>>& table, u64 seed, bool starts_on_wall,
                     Member& member, Sink& sink)
      : on_(on),
        table_(table),
        first_door_bin_(settings.first_door_bin),
        member_(member),
        sink_(sink),
        boundary_(table, settings.boundary),
        density_(settings.density),
        flight_times_(settings.flight_times) {
    if (on_.density) density_.begin(member, seed);
    if (on_.flight_times) flight_times_.begin(member, starts_on_wall);
    if (on_.lyapunov) lyapunov_.begin(member, settings.lyapunov);
  }

  template <class Flight>
  CAROM_FN void operator()(const Flight& flight) {
    if (on_.boundary_map) boundary_.count(flight, sink_);
    if (on_.boundary_marks) boundary_.mark(flight, member_.index, sink_);
    if (on_.density) density_.count(flight, sink_);
    if (on_.flight_times) flight_times_.count(flight, sink_);
    if (on_.lyapunov) lyapunov_.follow(flight, table_.layout().scatters, member_);
    if (on_.doors) count_doors(table_, first_door_bin_, flight, sink_);
  }

  CAROM_FN void end() {
    if (on_.lyapunov) lyapunov_.end(member_);
  }

 private:
  Selection on_;
  const billiard::Table<ScalarOf<Real>>& table_;
  u32 first_door_bin_;
  Member& member_;
  Sink& sink_;
  BoundaryMap<Real> boundary_;
  Density<Real> density_;
  FlightTimes<Real> flight_times_;
  Lyapunov<Real> lyapunov_;
};

}  // namespace carom::observe
