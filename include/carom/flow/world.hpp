#pragma once

#include "carom/flow/faces.hpp"

namespace carom::flow {

/// The scene's formulas and walls, for one member at a time.
struct World {
  const Dynamics& dynamics;
  billiard::Table<double> table;
  const double* numbers;
  const u32* lists;
  double* values;  ///< Room for any routine's.

  CAROM_FN bool has_faces() const { return table.layout().faces != 0; }
  CAROM_FN bool is_perturbed() const { return dynamics.listing.coordinates > 2; }

  template <class Record>
  CAROM_FN const Record& record(u32 at, u32 index = 0) const {
    return reinterpret_cast<const Record*>(numbers + at)[index];
  }
  CAROM_FN const Watch& watch(u32 index) const {
    return reinterpret_cast<const Watch*>(lists + dynamics.watches.at)[index];
  }

  template <class Real>
  CAROM_FN Vec2<Real> moved(const Vec2<Real>& point, const Vec2<Real>& cells) const {
    const Lattice& lattice = dynamics.lattice;
    return fma(cells.x, convert<Real>(lattice.first),
               fma(cells.y, convert<Real>(lattice.second), point));
  }

  template <class Real>
  CAROM_FN Vec2<Real> cell_of(const Vec2<Real>& point) const {
    const Lattice& lattice = dynamics.lattice;
    const Vec2<Real> offset = point - convert<Real>(lattice.corner);
    return {floor(dot(offset, lattice.across_first)), floor(dot(offset, lattice.across_second))};
  }

  template <class Real>
  CAROM_FN void load(const Member<Real>& member, Real* variables) const {
    const auto put = [variables](int first, const Vec2<Real>& pair) CAROM_LAMBDA {
      variables[first] = pair.x;
      variables[first + 1] = pair.y;
    };
    put(series::kX, member.ray.origin);

    put(series::kVx, member.ray.direction);

    put(series::kOffsetX, moved(convert<Real>(dynamics.origin), member.cell));
    variables[series::kTime] = member.path;
    if (!is_perturbed()) return;
    put(series::kShiftX, member.perturbation.position);
    put(series::kShiftVx, member.perturbation.velocity);
  }

  /// The outputs of a routine, until the next is run.
  struct Outputs {
    const double* values;
    const u32* places;

    CAROM_FN double operator[](u32 i) const { return values[places[i]]; }
  };
  CAROM_FN Outputs run(const Routine& routine, const Member<double>& member) const;

  CAROM_FN double potential_of(const Member<double>& member) const {
    return run(dynamics.levels, member)[0];
  }
  static CAROM_FN double kinetic_energy_of(const Member<double>& member) {
    return dot(member.ray.direction, member.ray.direction) / 2;
  }
  CAROM_FN double energy_of(const Member<double>& member) const {
    return kinetic_energy_of(member) + potential_of(member);
  }

  CAROM_FN Vec2<double> acceleration_of(const Member<double>& member) const {
    const Outputs outputs = run(dynamics.acceleration, member);
    return {outputs[0], outputs[1]};
  }

  /// Scaled so that the gradient is the normal, out of the table, and the value a depth.
  static CAROM_FN Touch as_depth(Touch touch) {
    const double rough = sum_of_sizes(touch.gradient);
    const double factor = 1 / (rough * length(touch.gradient / rough));
    auto* all = reinterpret_cast<double*>(&touch);
    CAROM_UNROLL
    for (int i = 0; i < kTouchOutputs; ++i) all[i] *= factor;
    return touch;
  }

  CAROM_FN Touch touch(const Watch& wall, const Member<double>& member) const {
    const Outputs outputs = run(wall.probe, member);
    Touch touch{};
    CAROM_UNROLL
    for (int i = 0; i < kTouchOutputs; ++i) {
      if (i < kFirstOrderOutputs || is_perturbed())
        reinterpret_cast<double*>(&touch)[i] = outputs[i];
    }
    return as_depth(touch);
  }

  CAROM_FN double steepness(const Watch& wall, const Member<double>& member) const {
    const Outputs outputs = run(wall.probe, member);
    return abs(outputs[1]) + abs(outputs[2]) + abs(outputs[3]);
  }

  /// Whether it is strictly within every implicit wall, but for one that is to be skipped.
  CAROM_FN bool is_within_walls(const Member<double>& member, u32 skipped = ~u32{0}) const {
    const Outputs levels = run(dynamics.levels, member);
    bool is_within = true;
    CAROM_ROLLED
    for (u32 i = 0; i < dynamics.walls; ++i)
      is_within = is_within && (levels[i + 1] < 0 || first_wall() + i == skipped);
    return is_within;
  }

  CAROM_FN bool is_among_faces(const Vec2<double>& point) const {
    return !has_faces() || table.contains(point);
  }

  /// How far behind an implicit wall the tolerance, and a formula's own rounding, can put it.
  CAROM_FN double deepest(const Member<double>& member) const {
    const Vec2<double> offset = moved(dynamics.origin, member.cell);
    return max(size_at(member.ray.origin) * max(0x1p-32, 1024 * dynamics.tolerance),
               0x1p-44 * size_at(offset));
  }

  /// Whether it has not leaked. This makes no use of the search for collisions.
  CAROM_FN bool holds(const Member<double>& member) const {
    if (has_faces() && !table.holds(member.ray.origin)) return false;
    if (is_within_walls(member)) return true;
    CAROM_ROLLED
    for (u32 i = 0; i < dynamics.walls; ++i) {
      if (run(dynamics.levels, member)[i + 1] <= 0) continue;
      if (!(touch(watch(first_wall() + i), member).value <= deepest(member))) return false;
    }
    return true;
  }

  CAROM_FN u32 first_wall() const { return dynamics.watches.count - dynamics.walls; }
};

namespace detail {

CAROM_CALLED void run_steps(series::List steps, const u32* lists, const double* numbers,
                            const double* variables, double* values) {
  steps.for_each<series::Step>(lists, [&](const series::Step& step, u32 i) CAROM_LAMBDA {
    series::take(step, numbers, variables, values, i);
  });
}

}  // namespace detail

CAROM_FN World::Outputs World::run(const Routine& routine, const Member<double>& member) const {
  double variables[series::kVariables];
  load(member, variables);
  detail::run_steps(routine.steps, lists, numbers + dynamics.numbers_at, variables, values);
  return {values, lists + routine.outputs};
}

}  // namespace carom::flow
