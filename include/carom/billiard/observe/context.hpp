#pragma once

#include "carom/billiard/member.hpp"
#include "carom/billiard/table.hpp"
#include "carom/ensemble/axis.hpp"
#include "carom/ensemble/objective.hpp"
#include "carom/math/ladder.hpp"

// What the host tells observers. Times are paths of the run's slowest member.

namespace carom::observe {

/// Which observers are on. The GPU compiles the others away. On the CPU each costs a predicted
/// branch per pack, so that their combinations need no code of their own.
struct Selection {
  bool boundary_map = false;
  bool boundary_marks = false;
  bool density = false;
  bool flight_times = false;
  bool lyapunov = false;
  bool transport = false;
  bool section = false;
  bool recurrence = false;

  // These see only how members end.
  bool chaos = false;  ///< It has `lyapunov` note an onset, in place of exponents.
  bool exits = false;
  bool survival = false;
  bool far_field = false;
  bool records = false;
  bool loss = false;

  CAROM_FN bool follow_lanes() const { return transport || section || recurrence; }
  CAROM_FN bool follow_flights() const {
    return boundary_map || boundary_marks || density || flight_times || lyapunov || follow_lanes();
  }
};

struct DensitySettings {
  Grid grid;
  double ticks_per_time = 0;  ///< Weights are whole ticks, so that their sums are exact.
};

/// A perturbation that outgrows this is scaled down by as much.
constexpr float kRescaling = 0x1p32F;

struct LyapunovSettings {
  /// The transient ends at whichever comes first. By then the perturbation has turned into the
  /// unstable direction.
  double transient_collisions = 0, transient_time = 0;
  double first_size = 1;
  Moments largest, other;  ///< Two of each: growth against time, and against collisions.
};

struct ChaosSettings {
  Ladder lengths;
  Moments weights;  ///< For each length, and then for the members that stay regular.
  bool is_timed = false;
  bool weighs_by_time = false;
};

/// Unequal bins: one up to each rung, and one beyond the last.
struct LadderBins {
  Ladder ladder;
  u32 first_bin = 0;
};

struct SurvivalSettings {
  LadderBins times, collisions;  ///< Each bin has the entries of Survival::Entry.
  int member_bits = 0;           ///< So many hold any member's index.
};

struct ExitSettings {
  u32 first_bin = 0;
  u32 doors = 0;
};

struct FarFieldSettings {
  BinAxis angles;
  LadderBins times;  ///< Each bin is a row of angles.
  Moments direction;
};

struct TransportSettings {
  Ladder times;  ///< The last is the end of the run.
  u32 quarter = 0, half = 0;
  Moments samples;             ///< For each time: the squared displacement, and v(0)·v(t).
  Moments slopes;              ///< As listed in Transport::Slope.
  Vec2<double> first, second;  ///< The lattice's vectors.
};

/// Some Gates among the run's numbers.
struct Gates {
  u32 first = 0, count = 0;
};

struct SectionSettings {
  Gates gates;
  Grid grid;
};

struct RecurrenceSettings {
  Gates gates;             ///< None for a region of the boundary map,
  Vec2<double> low, high;  ///< which is this box of arc length and sin φ.
  double window_collisions = 0, window_time = 0;
  LadderBins times, collisions;
  Moments means;  ///< Time against returns, and collisions against returns.
  u32 unfinished_bin = 0;
};

struct LossSettings {
  Objective objective;
  Vec2<double> origin;         ///< Of table units, in the scene.
  Vec2<double> first, second;  ///< The lattice's vectors.
  double length_unit = 1, speed_unit = 1, time_unit = 1;
};

/// The numbers that are kept of each member, as places in its record. Those not kept are negative.
struct RecordSettings {
  int lyapunov = -1, exit = -1, lifetime = -1, exit_angle = -1, is_chaotic = -1;
};

struct Settings {
  Grid boundary;
  DensitySettings density;
  Grid flight_times;
  LyapunovSettings lyapunov;
  TransportSettings transport;
  SectionSettings section;
  RecurrenceSettings recurrence;
  ChaosSettings chaos;
  ExitSettings exits;
  SurvivalSettings survival;
  FarFieldSettings far_field;
  RecordSettings records;
  LossSettings loss;
};

/// All that observers know of a run.
template <class Scalar>
struct Context {
  Selection on;
  const Settings& settings;
  billiard::Table<Scalar> table;
  const double* numbers;
  u64 seed;
  bool starts_on_wall;
};

}  // namespace carom::observe
