#pragma once

#include "carom/flow/stride.hpp"

namespace carom::flow {

/// Holds the end of a step against the formulas themselves, and halves it until they agree.
///
/// A series' last terms can be nothing while later ones are large, as for x^30 near x = 0, and a
/// root's series runs on through zero. No estimate from the terms can tell.
template <class Program, class Real>
struct Audit {
  using Mask = MaskOf<Real>;

  const World& world;
  const Program& program;
  const Member<Real>& members;
  Stride<Real>& stride;
  Real* values;  ///< Room for those of the audited steps.

  CAROM_FN void run(Mask lanes, Real* variables) const {
    constexpr int kMostCuts = 64;
    CAROM_ROLLED
    for (int cuts = 0; cuts < kMostCuts; ++cuts) {
      lanes = doubtful(lanes, variables);
      if (!any(lanes)) [[likely]]
        return;
      stride.cut(lanes, 0.5 * stride.length);
    }
  }

 private:
  /// Just short of the end, which may lie beyond a kink.
  static constexpr double kShare = 1 - 0x1p-12;

  CAROM_FN Mask doubtful(const Mask& lanes, Real* variables) const {
    const Dynamics& dynamics = world.dynamics;
    const series::Outline outline = program.outline();
    const Real at = kShare * stride.length;
    const Vec2<Real> way = stride.change(series::kX, at);
    const Vec2<Real> position = members.ray.origin + way;
    const Jet<Real> across = series::jet_at(stride.room[series::kVx], stride.order + 1, at);
    const Jet<Real> up = series::jet_at(stride.room[series::kVy], stride.order + 1, at);
    variables[series::kX] = position.x;
    variables[series::kY] = position.y;
    variables[series::kVx] = across.value;
    variables[series::kVy] = up.value;
    variables[series::kTime] = fma(at, stride.unit, stride.time);
    program.steps([&](const series::Step& step, u32 i) CAROM_LAMBDA {
      if (i < outline.audited)
        series::take(step, world.numbers + dynamics.numbers_at, variables, values, i);
    });

    // Accelerations are by the step's parameter, and NaN is left to the next step.
    const Vec2<Real> claimed{across.slope, up.slope};
    const Vec2<Real> found = stride.unit * Vec2<Real>{values[outline.accelerations[0]],
                                                      values[outline.accelerations[1]]};
    const Vec2<Real> first = stride.term(series::kVx, 1);
    const Real size =
        size_at(position + Vec2<Real>{variables[series::kOffsetX], variables[series::kOffsetY]});
    const Real noise = (16 * kEpsilon) * sum_of_sizes(claimed - first) *
                       fma(size, at / (sum_of_sizes(way) + 1e-300), stride.time / stride.unit);
    const double share = max(128 * dynamics.tolerance, 0x1p-45);
    const Real speed = sum_of_sizes(members.ray.direction) + sum_of_sizes(first) + kLeastSpeedScale;
    Mask doubts = lanes && at * sum_of_sizes(found - claimed) > fma(Real(share), speed, noise);

    CAROM_ROLLED
    for (u32 index = world.first_wall(); index < dynamics.watches.count; ++index) {
      const Watch& wall = world.watch(index);
      const Real before = stride.room.values[wall.value];
      const Real change = stride.room.values[wall.scale] *
                          series::change(stride.room[wall.series], stride.order, at);
      Real error = abs(before + change - values[wall.value]);
      const Mask is_off = lanes && !doubts && error > share * (abs(before) + abs(change));
      if (!any(is_off)) [[likely]]
        continue;
      // After a short step that may be rounding, which only the gradient can tell.
      for_each_lane(is_off, [&](int i) CAROM_LAMBDA {
        Member<double> member;
        copy_lane(members, i, member, 0);
        set_lane(error, i, lane(error, i) / world.steepness(wall, member));
      });
      doubts = doubts || (is_off && !(error <= 0x1p-44 * (size + stride.time)));
    }
    return doubts;
  }
};

}  // namespace carom::flow
